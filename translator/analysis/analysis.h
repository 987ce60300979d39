/* All that is known of a region before its hyperblocks are chosen. The parts depend on each other:
 * a lost sp or a polling loop changes the region, and an array found on the stack changes which
 * slots are promoted, so they are worked out again until they agree. */
#pragma once

#include "translator/analysis/guards.h"

typedef struct {
    Region *region;
    Stack *stack;
    Ranges *ranges;
    Guards *guards;
} Analysis;

Analysis *analysis_new(Code *code, const RegionRequest *request, const Platform *platform,
                       GError **error);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)
