#include "translator/analysis/division.h"

#include "common/array.h"
#include "translator/ir/bits.h"

/* What a routine may still turn out to be. */
enum {
    IS_UNSIGNED = 1,
    IS_SIGNED = 2,
    UNSIGNED_REMAINDER = 4,
    SIGNED_REMAINDER = 8,
    DIVISOR_MAGNITUDE = 16, /* is left in r1 */
    ANY_KIND = 31
};

enum { PATTERNS = 4, MAX_CONSTANTS = 96, MAX_INSTRUCTIONS = 600 };

static unsigned kinds_that_fit(Routine *routine, uint32_t dividend, uint32_t divisor, GRand *random)
{
    uint32_t results[ROUTINE_WORDS] = {dividend, divisor};
    if (divisor == 0)
        return ANY_KIND;
    if (!routine_run(routine, results, random))
        return 0;
    bool has_remainder = results[1] == dividend - results[0] * divisor;
    unsigned kinds = 0;
    if (results[0] == op_evaluate(OP_UDIV, dividend, divisor, 0))
        kinds |= IS_UNSIGNED | (has_remainder ? UNSIGNED_REMAINDER : 0);
    if (results[0] == op_evaluate(OP_SDIV, dividend, divisor, 0))
        kinds |= IS_SIGNED | (has_remainder ? SIGNED_REMAINDER : 0);
    if (kinds && results[1] == ((int32_t)divisor < 0 ? -divisor : divisor))
        kinds |= DIVISOR_MAGNITUDE;
    return kinds;
}

/* A number of so many bits: the least, the greatest, or one at random. */
static uint32_t operand_of(unsigned length, unsigned pattern, GRand *random)
{
    uint32_t mask = bits_low_mask(length);
    uint32_t top = mask ^ mask >> 1;
    if (pattern < 2)
        return pattern ? mask : top;
    return top | (g_rand_int(random) & mask);
}

static unsigned try_lengths(Routine *routine, unsigned dividend_bits, unsigned divisor_bits,
                            GRand *random)
{
    unsigned kinds = ANY_KIND;
    for (unsigned patterns = 0; kinds && patterns < PATTERNS * PATTERNS; patterns++) {
        uint32_t dividend = operand_of(dividend_bits, patterns % PATTERNS, random);
        uint32_t divisor = operand_of(divisor_bits, patterns / PATTERNS, random);
        kinds &= kinds_that_fit(routine, dividend, divisor, random);
        kinds &= kinds_that_fit(routine, patterns & 1 ? -dividend : dividend,
                                patterns & 2 ? divisor : -divisor, random);
    }
    return kinds;
}

/* Goes on for as long as that brings new constants to light. */
static unsigned try_constants(Routine *routine, GRand *random)
{
    unsigned kinds = ANY_KIND;
    for (unsigned tried = 0; kinds && tried < g_hash_table_size(routine->constants);) {
        g_autoptr(GArray) constants = routine_sorted(routine->constants);
        tried = constants->len;
        if (tried > MAX_CONSTANTS)
            return 0;
        for (unsigned i = 0; i < tried; i++)
            APPEND(constants, uint32_t, -*AT(constants, uint32_t, i));
        APPEND(constants, uint32_t, g_rand_int(random));
        FOR_EACH (uint32_t, dividend, constants)
            FOR_EACH (uint32_t, divisor, constants)
                kinds &= kinds_that_fit(routine, *dividend, *divisor, random);
    }
    return kinds;
}

static unsigned find_kinds(Routine *routine)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned kinds = kinds_that_fit(routine, 1000003, 97, random);
    if (kinds)
        kinds &= kinds_that_fit(routine, 1U << 31, UINT32_MAX, random);
    for (unsigned divisor_bits = 1; kinds && divisor_bits <= 32; divisor_bits++)
        for (unsigned dividend_bits = 0; kinds && dividend_bits <= 32; dividend_bits++)
            kinds &= try_lengths(routine, dividend_bits, divisor_bits, random);
    return kinds ? kinds & try_constants(routine, random) : 0;
}

static void lift_division(Lifter *lifter, unsigned kinds)
{
    const Operand dividend = location(LOC_R0);
    const Operand divisor = location(LOC_R0 + 1);
    emit_doubt(lifter, emit_constant(lifter, OP_EQ, divisor, 0));
    Operand quotient = emit(lifter, kinds & IS_SIGNED ? OP_SDIV : OP_UDIV, dividend, divisor);
    emit_write(lifter, LOC_R0, quotient);
    if (kinds & (UNSIGNED_REMAINDER | SIGNED_REMAINDER)) {
        Operand product = emit(lifter, OP_MUL, quotient, divisor);
        emit_write(lifter, LOC_R0 + 1, emit(lifter, OP_SUB, dividend, product));
    } else if (kinds & DIVISOR_MAGNITUDE) {
        Operand sign = emit_constant(lifter, OP_SAR, divisor, 31);
        emit_write(lifter, LOC_R0 + 1,
                   emit(lifter, OP_SUB, emit(lifter, OP_XOR, divisor, sign), sign));
    }
}

Meaning *division_recognise(Code *code, CodeAddress entry)
{
    g_auto(Routine) routine = routine_new(code, entry, 2, 2);
    routine.most_instructions = MAX_INSTRUCTIONS;
    routine.restricts_wrappers = true;
    unsigned kinds = find_kinds(&routine);
    if (!(kinds & (IS_UNSIGNED | IS_SIGNED)))
        return NULL;
    Meaning *meaning = meaning_new(&routine, MEANS_DIVISION);
    lift_division(&meaning->lifter, kinds);
    return meaning;
}
