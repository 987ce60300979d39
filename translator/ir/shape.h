/* The shape of a control-flow graph: its order, dominators and loops. Vertex 0 is the entry.
 * Basic blocks and hyperblocks both use it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define NO_VERTEX G_MAXUINT

typedef struct {
    GArray *successors, *predecessors; /* unsigned; predecessors that can be reached */
    unsigned rank;                     /* in reverse postorder; NO_VERTEX if unreachable */
    unsigned dominator;                /* immediate */
    /* A loop is named by its header: the target of an edge that goes back in the order. */
    unsigned loop;    /* the innermost one that holds this vertex, or NO_VERTEX */
    unsigned outer;   /* of a header: the loop around its own */
    bool irreducible; /* of a header: its loop has another way in */
} Vertex;

typedef struct {
    unsigned count;
    Vertex *vertices;
    GArray *order; /* unsigned: the reachable vertices, by rank */
} Shape;

/* Create, add the edges, then analyse. */
Shape *shape_new(unsigned count);
void shape_add_edge(Shape *shape, unsigned from, unsigned to);
void shape_analyse(Shape *shape);
void shape_free(Shape *shape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shape, shape_free)

bool shape_dominates(const Shape *shape, unsigned above, unsigned below);
bool shape_goes_back(const Shape *shape, unsigned from, unsigned to);
bool shape_is_header(const Shape *shape, unsigned vertex);
unsigned shape_loop_depth(const Shape *shape, unsigned vertex); /* 0 outside all loops */

/* `a` may be NO_VERTEX, which stands for none so far. */
unsigned shape_common_dominator(const Shape *shape, unsigned a, unsigned b);

/* The loop NO_VERTEX is the whole graph. The vertex NO_VERTEX is in no other. */
bool shape_loop_holds(const Shape *shape, unsigned loop, unsigned vertex);
