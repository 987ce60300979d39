#include "translator/analysis/division.h"

#include "common/array.h"
#include "translator/analysis/liveness.h"
#include "translator/analysis/routine.h"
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

enum { PATTERNS = 4, MAX_CONSTANTS = 96, MAX_TRANSFERS = 8 };

#define CALLER_SAVED (0xf | LOCATION_BIT(12) | LOCATION_BIT(LOC_LR) | LOCATIONS_FLAGS)

typedef struct {
    unsigned kind; /* 0 if it is no division */
    LocationSet changed;
    GArray *code; /* CodeAddress */
} Verdict;

typedef struct {
    Division division;
    Transfer transfers[MAX_TRANSFERS];
} Substitute;

static unsigned kinds_that_fit(Routine *routine, uint32_t dividend, uint32_t divisor, GRand *random)
{
    uint32_t results[2] = {dividend, divisor};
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

static int compare_words(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static GArray *sorted_keys(GHashTable *set)
{
    GArray *keys = ARRAY_OF(uint32_t);
    GHashTableIter members;
    void *key = NULL;
    g_hash_table_iter_init(&members, set);
    while (g_hash_table_iter_next(&members, &key, NULL))
        APPEND(keys, uint32_t, GPOINTER_TO_UINT(key));
    g_array_sort(keys, compare_words);
    return keys;
}

/* Goes on for as long as that brings new constants to light. */
static unsigned try_constants(Routine *routine, GRand *random)
{
    unsigned kinds = ANY_KIND;
    for (unsigned tried = 0; kinds && tried < g_hash_table_size(routine->constants);) {
        g_autoptr(GArray) constants = sorted_keys(routine->constants);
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

static Verdict examine(Code *code, CodeAddress entry)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(Routine) routine = routine_new(code, entry);
    unsigned kinds = kinds_that_fit(&routine, 1000003, 97, random);
    if (kinds)
        kinds &= kinds_that_fit(&routine, 1U << 31, UINT32_MAX, random);
    for (unsigned divisor_bits = 1; kinds && divisor_bits <= 32; divisor_bits++)
        for (unsigned dividend_bits = 0; kinds && dividend_bits <= 32; dividend_bits++)
            kinds &= try_lengths(&routine, dividend_bits, divisor_bits, random);
    if (kinds)
        kinds &= try_constants(&routine, random);
    return (Verdict){
        routine.changed & ~CALLER_SAVED || !(kinds & (IS_UNSIGNED | IS_SIGNED)) ? 0 : kinds,
        routine.changed, sorted_keys(routine.visited)};
}

static void free_verdict(void *verdict)
{
    g_array_unref(((Verdict *)verdict)->code);
    g_free(verdict);
}

static Verdict verdict_on(Code *code, CodeAddress entry)
{
    GHashTable *memo = code_memo(code, "division routines", free_verdict);
    Verdict *verdict = g_hash_table_lookup(memo, GUINT_TO_POINTER(entry));
    if (!verdict) {
        verdict = g_new(Verdict, 1);
        *verdict = examine(code, entry);
        g_hash_table_insert(memo, GUINT_TO_POINTER(entry), verdict);
    }
    return *verdict;
}

static Operand at(Location location)
{
    return (Operand){OPERAND_LOCATION, location};
}

static void add_transfer(TransferList *list, Location result, Op op, Operand a, Operand b)
{
    list->items[list->count++] = (Transfer){op, (uint16_t)result, 0, {a, b}};
    list->writes |= result < LOC_TEMPORARY ? LOCATION_BIT(result) : 0;
}

static Substitute *substitute_for(const Instruction *call, Verdict verdict)
{
    const Location dividend = LOC_R0;
    const Location divisor = LOC_R0 + 1;
    const Location scratch = LOC_TEMPORARY;
    const Location quotient = LOC_TEMPORARY + 1;
    const Operand zero = {OPERAND_CONSTANT, 0};
    Substitute *substitute = g_new0(Substitute, 1);
    Instruction *instruction = &substitute->division.instruction;
    *instruction = *call;
    instruction->flow = FLOW_NEXT;
    instruction->conditional = true;

    TransferList *list = &instruction->transfers;
    *list = (TransferList){.items = substitute->transfers,
                           .guard_count = 1,
                           .guard = at(scratch),
                           .location_count = quotient + 2,
                           .reads = LOCATION_BIT(dividend) | LOCATION_BIT(divisor)};
    add_transfer(list, scratch, OP_ULT, zero, at(divisor));
    add_transfer(list, quotient, verdict.kind & IS_SIGNED ? OP_SDIV : OP_UDIV, at(dividend),
                 at(divisor));
    if (verdict.kind & (UNSIGNED_REMAINDER | SIGNED_REMAINDER)) {
        add_transfer(list, quotient + 1, OP_MUL, at(quotient), at(divisor));
        add_transfer(list, divisor, OP_SUB, at(dividend), at(quotient + 1));
    } else if (verdict.kind & DIVISOR_MAGNITUDE) {
        add_transfer(list, quotient + 1, OP_SAR, at(divisor), (Operand){OPERAND_CONSTANT, 31});
        add_transfer(list, divisor, OP_XOR, at(divisor), at(quotient + 1));
        add_transfer(list, divisor, OP_SUB, at(divisor), at(quotient + 1));
    }
    add_transfer(list, dividend, OP_COPY, at(quotient), zero);
    substitute->division.code = verdict.code;
    substitute->division.junk = (verdict.changed | LOCATION_BIT(LOC_LR)) & ~list->writes;
    return substitute;
}

const Division *division_for_call(Code *code, const Instruction *call)
{
    if (call->flow != FLOW_CALL || call->conditional || call->in_it_block)
        return NULL;
    Verdict verdict = verdict_on(code, call->target);
    if (!verdict.kind)
        return NULL;
    GHashTable *memo = code_memo(code, "division calls", g_free);
    Substitute *substitute = g_hash_table_lookup(memo, GUINT_TO_POINTER(call->address));
    if (!substitute) {
        substitute = substitute_for(call, verdict);
        g_hash_table_insert(memo, GUINT_TO_POINTER(call->address), substitute);
    }
    /* The ABI lets r1 carry the upper half of a result to wherever the search loses track. */
    CodeAddress after = call->address + call->size;
    LocationSet read =
        liveness_seen_reads(code, after) | (liveness_at(code, after) & LOCATION_BIT(LOC_R0 + 1));
    return read & substitute->division.junk ? NULL : &substitute->division;
}
