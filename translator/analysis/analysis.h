/* All that is known of a region before its hyperblocks are chosen. The parts depend on each other:
 * a lost sp or a polling loop changes the region, and an array found on the stack changes which
 * slots are promoted, so they are worked out again until they agree. */
#pragma once

#include "translator/analysis/assumptions.h"
#include "translator/analysis/guards.h"

typedef struct {
    Region *region;
    GArray *assumptions; /* Assumption */
    Stack *stack;
    Ranges *ranges;
    Guards *guards;
} Analysis;

Analysis *analysis_new(Code *code, const RegionRequest *request, const Platform *platform,
                       GError **error);

/* In the graph of the ranges: the predicate that an entry may run in hardware. */
NodeId analysis_entry_condition(const Analysis *analysis);

void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)
