/* From the bottom of the block up: the locations' words in their order, then the bias and the slack
 * words, each only if the region has it. */
#include "translator/ir/context.h"

#include "translator/ir/floating.h"

enum { WORD = 4 };

#define FPSCR_PARTS (LOCATION_BIT(LOC_FLOAT_FLAGS) | LOCATION_BIT(LOC_EXCEPTIONS))

ContextField context_field(Location location)
{
    if (LOCATION_BIT(location) & LOCATIONS_FLAGS)
        return (ContextField){
            LOC_N, location >= LOC_GE0 ? 16 + (location - LOC_GE0) : 31 - (location - LOC_N), 1};
    if (location == LOC_FLOAT_FLAGS)
        return (ContextField){LOC_FPSCR, 28, 0xf};
    if (location == LOC_EXCEPTIONS)
        return (ContextField){LOC_FPSCR, 0, FLOAT_EXCEPTIONS};
    if (location == LOC_FPSCR)
        return (ContextField){LOC_FPSCR, 0,
                              UINT32_MAX >> 4 & ~(FPSCR_MODE_BITS | FLOAT_EXCEPTIONS)};
    return (ContextField){location, 0, UINT32_MAX};
}

LocationSet context_words(LocationSet set)
{
    return (set & ~LOCATIONS_FLAGS & ~FPSCR_PARTS) |
           (set & LOCATIONS_FLAGS ? LOCATION_BIT(LOC_N) : 0) |
           (set & FPSCR_PARTS ? LOCATION_BIT(LOC_FPSCR) : 0);
}

static LocationSet present(const Context *context)
{
    return context_words(context->inputs | context->outputs);
}

static unsigned words_below(const Context *context, Location location)
{
    return locations_count(present(context) & (LOCATION_BIT(location) - 1));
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
    Location word = context_field(location).word;
    g_assert(present(context) & LOCATION_BIT(word));
    return word_offset(context, words_below(context, word));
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
