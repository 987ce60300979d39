#include "translator/spm/stack.h"

enum { DEEPEST_BYTES = 1 << 20 };

typedef struct {
    uint32_t depth; /* of its lowest address */
    uint64_t accesses;
} Stretch;

/* A new array of uint64_t: for each number of steps, the accesses that went no deeper. Steps are
 * aligned, and the first holds the word below the first sp. */
static GArray *accesses_within(const Profile *profile, uint32_t step)
{
    GArray *within = g_array_new(FALSE, TRUE, sizeof(uint64_t));
    g_array_set_size(within, 1);
    for (unsigned i = 0; i < profile->contexts->len; i++) {
        const ProfileContext *context = profile->contexts->pdata[i];
        const ProfileContext *outermost = context;
        while (outermost->parent)
            outermost = outermost->parent;
        FOR_EACH (ProfileStackUse, use, context->stack_uses) {
            uint32_t steps = (outermost->sp + step - 1) / step - use->address / step;
            if (steps > DEEPEST_BYTES / step)
                continue;
            g_array_set_size(within, MAX(within->len, steps + 1));
            *AT(within, uint64_t, steps) += use->count;
        }
    }
    for (unsigned i = 1; i < within->len; i++)
        *AT(within, uint64_t, i) += *AT(within, uint64_t, i - 1);
    return within;
}

static Stretch busiest(const GArray *within, uint32_t step, uint32_t bytes)
{
    Stretch best = {0};
    unsigned steps = bytes / step;
    for (unsigned first = 0; first == 0 || first + steps < within->len; first++) {
        uint64_t accesses = *AT(within, uint64_t, MIN(first + steps, within->len - 1)) -
                            *AT(within, uint64_t, first);
        if (accesses > best.accesses)
            best = (Stretch){(first + steps) * step, accesses};
    }
    return best;
}

/* Other arguments shift the stack against the granules, so the top of a range cannot be counted on.
 */
GArray *spm_stack_ranges(const SpmProgram *program, uint32_t most_bytes)
{
    enum { UNCERTAIN_BYTES = SPM_GRANULE_BYTES - PROFILE_STACK_STEP };
    g_autoptr(GArray) within = accesses_within(program->profile, PROFILE_STACK_STEP);
    GArray *choices = ARRAY_OF(SpmStackChoice);
    double best = 0;
    for (uint32_t bytes = SPM_GRANULE_BYTES; bytes <= most_bytes; bytes += SPM_GRANULE_BYTES) {
        Stretch stretch = busiest(within, PROFILE_STACK_STEP, bytes - UNCERTAIN_BYTES);
        double saving = (double)stretch.accesses * program->costs.word;
        if (saving > best)
            APPEND(choices, SpmStackChoice, {bytes, saving, stretch.depth, NULL});
        best = MAX(best, saving);
    }
    return choices;
}

void spm_stack_choose_pages(const SpmProgram *program, SpmPlan *plan, unsigned most_pages)
{
    const double nearly_all = 0.995;
    g_autoptr(GArray) within = accesses_within(program->profile, SPM_PAGE_BYTES);
    uint64_t most = busiest(within, SPM_PAGE_BYTES, most_pages * SPM_PAGE_BYTES).accesses;
    for (uint32_t bytes = most_pages * SPM_PAGE_BYTES; most && bytes; bytes -= SPM_PAGE_BYTES) {
        Stretch stretch = busiest(within, SPM_PAGE_BYTES, bytes);
        if ((double)stretch.accesses < nearly_all * (double)most)
            return;
        plan->stack_depth = stretch.depth;
        plan->stack_bytes = bytes;
    }
}
