#include "translator/rewrite/float_registers.h"

typedef struct {
    const Context *context;
    int32_t entry_sp;
    Location scratch;
    Assembly *assembly;
    bool saves;
} Mover;

static void access_stack(const Mover *mover, const char *prefix, char bank, unsigned number,
                         Location word)
{
    assembly_emit(mover->assembly, "%s%s %c%u, [sp, #%d]", prefix, mover->saves ? "str" : "ldr",
                  bank, number, mover->entry_sp + context_offset(mover->context, word));
}

/* Moves the first word, or the first two if they make a double. Returns how many. */
static unsigned move_first(const Mover *mover, LocationSet words)
{
    Location first = locations_first(words);
    unsigned word = first - LOC_S0;
    if (word % 2 == 0 && words & LOCATION_BIT(first + 1)) {
        access_stack(mover, "v", 'd', word / 2, first);
        return 2;
    }
    if (word < 32) {
        access_stack(mover, "v", 's', word, first);
    } else if (mover->saves) { /* Half of a register that has no singles goes through the core. */
        assembly_emit(mover->assembly, "vmov.32 r%d, d%u[%u]", mover->scratch, word / 2, word % 2);
        access_stack(mover, "", 'r', mover->scratch, first);
    } else {
        access_stack(mover, "", 'r', mover->scratch, first);
        assembly_emit(mover->assembly, "vmov.32 d%u[%u], r%d", word / 2, word % 2, mover->scratch);
    }
    return 1;
}

static void move_all(const Mover *mover, LocationSet words)
{
    while (words)
        for (unsigned moved = move_first(mover, words); moved > 0; moved--)
            words &= words - 1;
}

/* FPSCR waits in the scratch register for the moves that do not need that, which hides a stall. */
static void move(const Mover *mover, LocationSet set)
{
    LocationSet words = context_words(set & LOCATIONS_FLOAT);
    LocationSet singles = words & (LOCATION_BIT(LOC_S0 + 32) - LOCATION_BIT(LOC_S0));
    bool has_status = words & LOCATION_BIT(LOC_FPSCR);
    if (!words)
        return;
    assembly_note(mover->assembly, "    .fpu vfpv3");
    if (has_status && mover->saves)
        assembly_emit(mover->assembly, "vmrs r%d, fpscr", mover->scratch);
    else if (has_status)
        access_stack(mover, "", 'r', mover->scratch, LOC_FPSCR);
    move_all(mover, singles);
    if (has_status && mover->saves)
        access_stack(mover, "", 'r', mover->scratch, LOC_FPSCR);
    else if (has_status)
        assembly_emit(mover->assembly, "vmsr fpscr, r%d", mover->scratch);
    move_all(mover, words & ~singles & ~LOCATION_BIT(LOC_FPSCR));
}

void float_registers_save(const Context *context, int32_t entry_sp, Location scratch,
                          Assembly *assembly)
{
    move(&(Mover){context, entry_sp, scratch, assembly, true}, context->inputs);
}

void float_registers_restore(const Context *context, LocationSet set, int32_t entry_sp,
                             Location scratch, Assembly *assembly)
{
    move(&(Mover){context, entry_sp, scratch, assembly, false}, set);
}
