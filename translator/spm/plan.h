/* A placement: where each unit goes, and what the stack gets. See docs/scratchpad.md. */
#pragma once

#include "runtime/spm/controller.h"
#include "translator/spm/solver.h"
#include "translator/spm/units.h"

typedef enum { SPM_MODE_STATIC, SPM_MODE_PAGED, SPM_MODE_MMU } SpmMode;

typedef struct {
    SpmMode mode;
    const SpmUnits *units;
    uint8_t *places; /* SpmPlace, for each unit */
    uint32_t buffer_bytes, stack_bytes;
    uint32_t stack_depth; /* from the first sp down to those bytes, if they keep their addresses */
    GArray *roots;        /* CodeAddress, sorted: else, the functions that switch to them */

    /* In the mmu mode, external code is cached unless it is in one of these ranges. */
    GArray *order;    /* unsigned: the paged units, as they are to lie in pages */
    GArray *uncached; /* PlatformRange */
} SpmPlan;

SpmPlan *spm_plan_new(SpmMode mode, const SpmUnits *units); /* with all external */
void spm_plan_free(SpmPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpmPlan, spm_plan_free)

const char *spm_plan_place_name(const SpmPlan *plan, SpmPlace place);
