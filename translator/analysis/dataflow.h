/* Builds a region's dataflow graph by executing each hyperblock symbolically.
 *
 * Every hyperblock starts with a mu for every variable, and simplification removes those that are
 * not needed: no liveness or dominance frontiers are computed.
 *
 * A guard that fails leaves by a checkpoint: the first statement since the last store to memory.
 * The CPU can run again from there, so all the guards that follow a checkpoint share one exit.
 *
 * Ensures: a simplified graph, not yet lowered, whose accesses are in program order but have no
 *          tokens. */
#pragma once

#include "translator/analysis/analysis.h"

/* `groups` is from grouping.h. An analysis that has no guards yet gives a graph that is only good
 * for analysing. If `exits` is not NULL, it receives a new array of RegionExit. */
Graph *dataflow_build(const Analysis *analysis, const unsigned *groups, GArray **exits);

/* The same, with loops unrolled. `doublings` tells by header how often to double the iterations in
 * a pass. It applies to a hyperblock that branches to itself and has no other way in. Every
 * iteration keeps its exits. */
Graph *dataflow_build_unrolled(const Analysis *analysis, const unsigned *groups,
                               const unsigned *doublings, GArray **exits);

/* The same for a region that is one innermost loop, but with a single exit: an iteration that would
 * not go round again is left to the CPU, from the header on. Its accesses are still in the graph.
 */
Graph *dataflow_build_iterations(const Analysis *analysis, const unsigned *groups, GArray **exits);
