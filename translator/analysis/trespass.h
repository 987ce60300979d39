/* The predicates that an access trespasses: that it touches a stack slot which lives in a register,
 * or, on bare metal, anything but plain memory. All of them err on the side of saying so. */
#pragma once

#include "translator/analysis/overlap.h"
#include "translator/analysis/stack.h"

/* A guard covers the whole of a table that is indexed by no more than this. */
enum { TRESPASS_SMALL_INDEX = 4095 };

/* What tells where a region's accesses may go. */
typedef struct {
    const Stack *stack;
    const Platform *map; /* NULL under Linux, where the program can reach no device */
} Territory;

/* A load may touch a slot that the region never writes, and may read ROM. */
NodeId trespass_on_slots(const Territory *territory, Graph *graph, const Range *range, bool stores);
NodeId trespass_outside_memory(const Territory *territory, Graph *graph, const Range *range,
                               bool stores);

/* For the entry test: either of those, or, unless the base is sp, that it touches the region's own
 * frames at all. */
NodeId trespass_at_entry(const Territory *territory, Graph *graph, const Range *range, bool stores);

/* What a circuit has to check of one access. */
typedef struct {
    bool checks_slots, checks_memory;
    bool for_stores;
    int32_t from, to; /* the bytes to check, around the access's own address */
} Guard;

NodeId trespass_in_circuit(const Territory *territory, Graph *graph, const Guard *guard,
                           NodeId address);
