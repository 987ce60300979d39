#include "translator/rewrite/float_registers.h"

/* In the instructions, %0 is a scratch register and %1 the block. Returns the words moved. */
static unsigned append_move(LocationSet words, uint32_t offset, bool saves, GString *out)
{
    Location first = locations_first(words);
    const char *access = saves ? "str" : "ldr";
    unsigned word = first - LOC_S0;
    if (first != LOC_FPSCR && word % 2 == 0 && words & LOCATION_BIT(first + 1)) {
        g_string_append_printf(out, "\\n\\tv%s d%u, [%%1, #%u]", access, word / 2, offset);
        return 2;
    }
    if (first != LOC_FPSCR && word < 32) {
        g_string_append_printf(out, "\\n\\tv%s s%u, [%%1, #%u]", access, word, offset);
        return 1;
    }
    /* FPSCR, and half of a register that has no singles, go through the core. */
    g_autofree char *name =
        first == LOC_FPSCR ? g_strdup("fpscr") : g_strdup_printf("d%u[%u]", word / 2, word % 2);
    if (saves)
        g_string_append_printf(out, "\\n\\t%s %%0, %s\\n\\tstr %%0, [%%1, #%u]",
                               first == LOC_FPSCR ? "vmrs" : "vmov.32", name, offset);
    else
        g_string_append_printf(out, "\\n\\tldr %%0, [%%1, #%u]\\n\\t%s %s, %%0", offset,
                               first == LOC_FPSCR ? "vmsr" : "vmov.32", name);
    return 1;
}

static void append_moves(const Context *context, LocationSet set, bool saves, GString *source)
{
    LocationSet words = context_words(set & LOCATIONS_FLOAT);
    if (!words)
        return;
    g_string_append(source, "    { uint32_t scratch; __asm__ volatile(\".fpu vfpv3");
    while (words) {
        uint32_t offset = context_depth(context) + context_offset(context, locations_first(words));
        for (unsigned moved = append_move(words, offset, saves, source); moved > 0; moved--)
            words &= words - 1;
    }
    g_string_append(source, "\" : \"=&r\"(scratch) : \"r\"(block) : \"memory\"); }\n");
}

void float_registers_save(const Context *context, GString *source)
{
    append_moves(context, context->inputs, true, source);
}

void float_registers_restore(const Context *context, LocationSet live, GString *source)
{
    append_moves(context, context->outputs & live, false, source);
}
