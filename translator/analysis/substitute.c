#include "translator/analysis/substitute.h"

#include "common/array.h"
#include "translator/analysis/division.h"
#include "translator/analysis/liveness.h"
#include "translator/analysis/soft_float.h"

/* The instructions that the runs have met, and the rare paths that branch off from them. */
static GArray *find_code(const Routine *routine)
{
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) work = routine_sorted(routine->visited);
    for (unsigned i = 0; i < work->len; i++) {
        const Instruction *instruction = code_instruction(routine->code, *AT(work, CodeAddress, i));
        if (!instruction->lifted ||
            !g_hash_table_add(found, GUINT_TO_POINTER(instruction->address)))
            continue;
        if (instruction->flow == FLOW_JUMP)
            g_array_append_val(work, instruction->target);
        if (instruction->flow == FLOW_NEXT || instruction->conditional ||
            (instruction->flow == FLOW_CALL && code_call_returns(routine->code, instruction)))
            APPEND(work, CodeAddress, instruction_end(instruction));
    }
    return routine_sorted(found);
}

Meaning *meaning_new(const Routine *routine, MeaningKind kind)
{
    Meaning *meaning = g_new(Meaning, 1);
    *meaning = (Meaning){.kind = kind,
                         .lifter.instruction.condition = CONDITION_ALWAYS,
                         .changed = routine->changed | LOCATION_BIT(LOC_LR),
                         .code = find_code(routine)};
    lifter_begin(&meaning->lifter);
    return meaning;
}

static void free_meaning(void *meaning)
{
    if (meaning)
        g_array_unref(((Meaning *)meaning)->code);
    g_free(meaning);
}

const Meaning *meaning_of(Code *code, CodeAddress entry)
{
    GHashTable *memo = code_memo(code, "meanings", free_meaning);
    Meaning *meaning = NULL;
    if (g_hash_table_lookup_extended(memo, GUINT_TO_POINTER(entry), NULL, (void **)&meaning))
        return meaning;
    /* A recogniser asks about what the routine jumps to, which may be its own entry. */
    g_hash_table_insert(memo, GUINT_TO_POINTER(entry), NULL);
    meaning = division_recognise(code, entry);
    meaning = meaning ? meaning : soft_float_recognise(code, entry);
    if (meaning)
        lifter_finish(&meaning->lifter);
    g_hash_table_insert(memo, GUINT_TO_POINTER(entry), meaning);
    return meaning;
}

static Substitute *substitute_new(const Instruction *call, const Meaning *meaning)
{
    const Instruction *lifted = &meaning->lifter.instruction;
    Substitute *substitute = g_new(Substitute, 1);
    *substitute = (Substitute){*call, meaning, meaning->changed & ~lifted->transfers.writes};
    substitute->instruction.flow = FLOW_NEXT;
    substitute->instruction.transfers = lifted->transfers;
    return substitute;
}

const Substitute *substitute_for_call(Code *code, const Instruction *call)
{
    if (call->flow != FLOW_CALL || call->conditional || call->in_it_block)
        return NULL;
    const Meaning *meaning = meaning_of(code, call->target);
    if (!meaning)
        return NULL;
    GHashTable *memo = code_memo(code, "substitutes", g_free);
    Substitute *substitute = g_hash_table_lookup(memo, GUINT_TO_POINTER(call->address));
    if (!substitute) {
        substitute = substitute_new(call, meaning);
        g_hash_table_insert(memo, GUINT_TO_POINTER(call->address), substitute);
    }
    CodeAddress after = instruction_end(call);
    LocationSet read = liveness_seen_reads(code, after);
    /* The ABI lets r1 carry the upper half of an integer to wherever the search loses track. */
    if (meaning->kind == MEANS_DIVISION)
        read |= liveness_at(code, after) & LOCATION_BIT(LOC_R0 + 1);
    return read & substitute->junk ? NULL : substitute;
}
