/* Where paths join inside a hyperblock, their states merge through multiplexers. The joining
 * paths are taken apart along the dominator tree, so that each multiplexer is selected by the
 * branch that parted its inputs, and a path predicate loses the conditions that no longer matter.
 */
#pragma once

#include "translator/ir/graph.h"

/* A basic block's place in its hyperblock. The root stands before all the ways in. */
typedef struct Point {
    const struct Point *dominator; /* NULL for the root */
    unsigned depth;
    NodeId reached; /* given that the dominator is */
    NodeId choice;  /* the dominator's branch that alone leads here, or NO_NODE */
} Point;

/* A path, as it leaves a block. */
typedef struct {
    const Point *from;
    NodeId taken;  /* given that `from` is reached */
    NodeId choice; /* true on this way out of `from`, and false on its others */
    NodeId *state;
} Path;

/* The one path, out of the nearest common dominator, that stands for all of them (Path). It has a
 * state of its own, and a choice only if it is one path that already left that block. */
Path merge_paths(Graph *graph, const GArray *paths, unsigned variable_count);

/* The predicate that a point is reached in this iteration. */
NodeId merge_reached(Graph *graph, const Point *point);
