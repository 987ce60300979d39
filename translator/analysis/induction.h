/* Run-time constants and induction variables (Oh and Kim, sections 4.1 and 4.2).
 *
 * A mu that grows by an invariant step in each iteration of its loop is its first value plus the
 * step times the iteration count. With that, an address becomes a linear form over run-time
 * constants, iteration counts and whatever else is opaque. The analysis may add nodes. */
#pragma once

#include "translator/analysis/linear.h"

typedef struct Induction Induction;

Induction *induction_new(Graph *graph);
void induction_free(Induction *induction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Induction, induction_free)

Graph *induction_graph(const Induction *induction);
const Shape *induction_shape(const Induction *induction);

/* Whether a value stays the same throughout a loop. For the loop NO_VERTEX, whether it is a
 * run-time constant: a function of the state at the region's entry that the stub can compute. A
 * floating-point result is never one, even if no loop changes it. */
bool induction_is_invariant(Induction *induction, NodeId id, unsigned loop);

/* From now on, forms expand only the mus of loops inside this one. At first it is NO_VERTEX. */
void induction_set_scope(Induction *induction, unsigned loop);

/* A value as hyperblock `viewer` sees it, after any loops that have ended by then. */
Linear induction_form(Induction *induction, NodeId id, unsigned viewer);
Linear induction_address(Induction *induction, const Node *access);

/* The predicates (NodeId) that hold whenever the loop goes round again. */
GArray *induction_back_conditions(Induction *induction, unsigned loop);

/* Splits a form into its value in a loop's first iteration and a constant stride. Fails if it
 * changes in the loop in any other way. */
bool induction_split(Induction *induction, const Linear *form, unsigned loop, Linear *first,
                     int32_t *stride);
