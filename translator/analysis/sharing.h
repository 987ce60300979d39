/* Interrupt and signal handlers run beside the hardware, and programs share static variables with
 * them: flags, a ring buffer's ends, sequence counters. A binary has no `volatile`, so any static
 * variable that is used like one keeps its place among the accesses that it may be guarding.
 *
 *     a load that decides something     comes before all later loads
 *     a load that repeats another       also comes after all earlier loads
 *     a store                           comes after all earlier accesses, and before later stores
 */
#pragma once

#include "translator/analysis/alias.h"
#include "translator/ir/tokens.h"

/* Whether an access's address is fixed by the program's file. */
bool sharing_is_static(Graph *graph, const Analysis *analysis, NodeId access);

/* A new array of the orders (Order) that a hyperblock needs. None leads from a store to a load. */
GArray *sharing_orders(Graph *graph, const Analysis *analysis, unsigned hyperblock);
