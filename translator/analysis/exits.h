/* The ways out of a region. They all lead to one last hyperblock, which hands over the registers
 * and flags that have changed, and writes back the stack slots that were stored to. */
#pragma once

#include "translator/analysis/stack.h"
#include "translator/ir/context.h"
#include "translator/ir/graph.h"

typedef struct {
    Graph *graph;
    const Region *region;
    const Stack *stack;
    LocationSet written; /* by the region, but for sp and pc */
    unsigned hyperblock;
    NodeId number;
    NodeId *mus;  /* by variable; NO_NODE for one that the region leaves alone */
    GArray *list; /* RegionExit, by number */
} Exits;

/* Adds the last hyperblock to the graph. */
Exits *exits_new(Graph *graph, const Region *region, const Stack *stack);
void exits_free(Exits *exits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Exits, exits_free)

/* Numbers the exits at which the region's work ends, the likeliest first. Others get their numbers
 * as they come. */
void exits_number_by_weight(Exits *exits);

/* Adds a branch that lets the CPU go on at an address, in a state as execute.h lays it out. */
void exits_add_branch(Exits *exits, unsigned from, NodeId predicate, double weight,
                      CodeAddress address, const NodeId *state);
