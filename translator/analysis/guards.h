/* Plans how each access is kept from the two things that no token edge can put right (trespass.h):
 * a stack slot that lives in a register, and, on bare metal, anything but plain memory.
 *
 * If the access's range is known, the entry test rules both out, or declines the entry. If not, a
 * guard in the circuit compares the address, and leaves for the CPU before the access. */
#pragma once

#include "common/platform.h"
#include "translator/analysis/ranges.h"
#include "translator/analysis/stack.h"

/* Where an access is sure to lie, once the entry test has passed. */
typedef enum {
    ZONE_ANYWHERE,
    ZONE_CONSTANT, /* in memory that nothing writes */
    ZONE_FRAMES,   /* in the region's own frames, below its entry's sp */
    ZONE_NOT_FRAMES,
} Zone;

typedef struct Guards Guards;

Guards *guards_plan(const Region *region, const Stack *stack, Ranges *ranges,
                    const Platform *platform);
void guards_free(Guards *guards);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Guards, guards_free)

/* In the graph of the ranges: the predicate that an entry may run in hardware. */
NodeId guards_entry_condition(const Guards *guards);

Zone guards_zone(const Guards *guards, unsigned site);

/* The predicate that an access to this address has to be left to the CPU. Accesses at constant
 * distances from each other get the same node. */
NodeId guards_violation(const Guards *guards, Graph *graph, unsigned site, NodeId address);
