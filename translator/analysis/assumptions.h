/* What the code just before a loop tells about the values that it starts with.
 *
 * Compilers keep `p + 4`, a table's address or an end pointer in registers of their own, and to the
 * loop alone these are unrelated inputs. Knowing how they are related joins clusters, bounds ranges
 * and finds constant tables. Each relation is only assumed: the entry test checks it. */
#pragma once

#include "translator/analysis/region.h"
#include "translator/ir/graph.h"

/* A register, or a word of the stack. */
typedef struct {
    bool is_slot;
    int32_t number; /* a Location, or an offset from sp */
} Input;

typedef enum { BASE_ZERO, BASE_BIAS, BASE_INPUT } AssumedBase;

/* input == base + offset. No input that is a base is assumed itself. */
typedef struct {
    Input input;
    AssumedBase base;
    Input other;
    uint32_t offset;
} Assumption;

/* For the inputs that addresses come from in `graph`, which was built without any. */
GArray *assumptions_find(const Region *region, Graph *graph);

/* An input's node, or what it is assumed to be. `assumptions` may be NULL. */
NodeId assumptions_apply(const GArray *assumptions, Graph *graph, NodeId input);

/* The predicate that they all hold. */
NodeId assumptions_hold(const GArray *assumptions, Graph *graph);
