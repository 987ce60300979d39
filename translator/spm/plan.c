#include "translator/spm/plan.h"

SpmPlan *spm_plan_new(SpmMode mode, const SpmUnits *units)
{
    SpmPlan *plan = g_new(SpmPlan, 1);
    *plan = (SpmPlan){.mode = mode,
                      .units = units,
                      .places = g_new0(uint8_t, units->units->len + 1),
                      .roots = ARRAY_OF(CodeAddress),
                      .order = ARRAY_OF(unsigned),
                      .uncached = ARRAY_OF(PlatformRange)};
    return plan;
}

void spm_plan_free(SpmPlan *plan)
{
    g_free(plan->places);
    g_array_unref(plan->roots);
    g_array_unref(plan->order);
    g_array_unref(plan->uncached);
    g_free(plan);
}

const char *spm_plan_place_name(const SpmPlan *plan, SpmPlace place)
{
    static const char *const names[] = {"external", "pinned", "paged"};
    return place == SPM_EXTERNAL && plan->mode == SPM_MODE_MMU ? "cached" : names[place];
}
