/* From the bottom of the block up: the registers by number, then the flags, the thread pointer,
 * the bias and the slack words, each only if the region has it. */
#include "translator/ir/context.h"

enum { WORD = 4 };

static LocationSet present(const Context *context)
{
    return context->inputs | context->outputs;
}

static unsigned words_below(const Context *context, Location location)
{
    LocationSet below = present(context) & (LOCATION_BIT(location) - 1);
    return __builtin_popcount(below & ~LOCATIONS_FLAGS) + ((below & LOCATIONS_FLAGS) != 0);
}

uint32_t context_depth(const Context *context)
{
    unsigned words =
        words_below(context, LOC_TEMPORARY) + context->needs_bias + context->slack_count;
    return (context->frame_bytes + WORD - 1) / WORD * WORD + words * WORD;
}

static int32_t word_offset(const Context *context, unsigned index)
{
    return (int32_t)(index * WORD - context_depth(context));
}

int32_t context_offset(const Context *context, Location location)
{
    bool is_flag = LOCATION_BIT(location) & LOCATIONS_FLAGS;
    g_assert(present(context) & (is_flag ? LOCATIONS_FLAGS : LOCATION_BIT(location)));
    return word_offset(context, words_below(context, is_flag ? LOC_N : location));
}

int32_t context_bias_offset(const Context *context)
{
    g_assert(context->needs_bias);
    return word_offset(context, words_below(context, LOC_TEMPORARY));
}

int32_t context_slack_offset(const Context *context, unsigned index)
{
    g_assert(index < context->slack_count);
    return word_offset(context, words_below(context, LOC_TEMPORARY) + context->needs_bias + index);
}

unsigned context_flag_bit(Location flag)
{
    return flag >= LOC_GE0 ? 16 + (flag - LOC_GE0) : 31 - (flag - LOC_N);
}
