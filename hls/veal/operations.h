/* Turns the loop of a graph into the accelerator's operations, for an iteration that goes round.
 *
 * Needs:   a graph from dataflow_build_iterations, with one loop.
 * Ensures: a body without orders, whose accesses are in program order. A result never feeds a load
 *          or the decision, not even a later iteration's, since it has to wait for them. */
#pragma once

#include "hls/veal/pace.h"

/* `conditions` (NodeId) are those for going round that the counter does not cover.
 * `regroups` shortens the recurrences of sticky flags, after which the body no longer rolls up. */
Body *operations_select(Induction *induction, const GArray *conditions, bool regroups,
                        GError **error);
