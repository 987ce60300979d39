#include "translator/analysis/soft_float.h"

#include "translator/analysis/float_trials.h"

enum { MAX_INSTRUCTIONS = 3000, HIGH_FRACTION = 0xfffff };

/* What a routine may be, and where it has turned out to differ from that. */
typedef struct {
    FloatOperation operation;
    Routine routine;
    GRand *random;
    uint32_t answers[FLOAT_LESS + 1]; /* of a comparison, by FloatRelation */
    bool has_own_specials;            /* infinities or NaNs */
    bool r1_is_junk;                  /* and not the upper half of an integer */
    bool has_bad_gap;
    int bad_gap; /* between the exponents of two addends */
} Guess;

static unsigned operand_words(FloatOperation operation)
{
    return float_op_takes_double(operation) ? 2 : 1;
}

static unsigned operand_count(FloatOperation operation)
{
    return op_arity(float_op_for(operation.kind)) / 2;
}

static bool run_on(Guess *guess, FloatTrial trial, uint64_t *result)
{
    uint32_t words[ROUTINE_WORDS] = {(uint32_t)trial.a, (uint32_t)trial.b};
    if (float_op_takes_double(guess->operation))
        memcpy(words,
               (uint32_t[]){(uint32_t)trial.a, trial.a >> 32, (uint32_t)trial.b, trial.b >> 32},
               sizeof words);
    if (!routine_run(&guess->routine, words, guess->random))
        return false;
    uint32_t r1 = guess->routine.last.r1;
    guess->r1_is_junk |= r1 != 0 && r1 != -(words[0] >> 31);
    *result = words[0] | (guess->routine.results == 2 ? (uint64_t)words[1] << 32 : 0);
    return true;
}

static uint64_t unit_gives(const Guess *guess, FloatTrial trial)
{
    return float_evaluate(guess->operation, trial.a, trial.b, 0).value;
}

static bool matches(Guess *guess, FloatTrial trial)
{
    uint64_t expected = unit_gives(guess, trial);
    uint64_t result = 0;
    return run_on(guess, trial, &result) &&
           result == (guess->operation.kind == FLOAT_COMPARE ? guess->answers[expected] : expected);
}

static bool yields_integer(const Guess *guess)
{
    return guess->operation.kind >= FLOAT_TRUNCATE_SIGNED;
}

static bool watches_double(const Guess *guess)
{
    return yields_integer(guess) ? guess->operation.is_double
                                 : float_op_yields_double(guess->operation);
}

/* Whether the result is an infinity or a NaN, or is an integer made from one. */
static bool is_special(const Guess *guess, FloatTrial trial)
{
    if (guess->operation.kind == FLOAT_COMPARE)
        return false;
    FloatFormat format = float_format(watches_double(guess));
    return float_exponent(format, yields_integer(guess) ? trial.a : unit_gives(guess, trial)) ==
           format.top_exponent;
}

/* A subnormal number is aligned like the smallest normal one. */
static int alignment_of(uint64_t addend)
{
    return MAX(float_exponent(float_format(true), addend), 1);
}

/* Only a sum that falls below a power of two needs one more bit of the lesser addend. */
static bool note_bad_gap(Guess *guess, FloatTrial trial)
{
    int lead = alignment_of(trial.a) - alignment_of(trial.b);
    int gap = ABS(lead);
    if (guess->operation.kind > FLOAT_SUBTRACT || !guess->operation.is_double ||
        (lead > 0 ? trial.a : trial.b) >> 32 & HIGH_FRACTION ||
        (guess->has_bad_gap && gap != guess->bad_gap))
        return false;
    guess->has_bad_gap = true;
    guess->bad_gap = gap;
    return true;
}

static bool matches_ordinary(Guess *guess, const GArray *trials)
{
    FOR_EACH (FloatTrial, trial, trials)
        if (!is_special(guess, *trial) && !matches(guess, *trial) && !note_bad_gap(guess, *trial))
            return false;
    return true;
}

static uint64_t bits_of(const Guess *guess, double value)
{
    float single = (float)value;
    uint64_t bits = 0;
    if (guess->operation.is_double)
        memcpy(&bits, &value, sizeof value);
    else
        memcpy(&bits, &single, sizeof single);
    return bits;
}

/* Two unlike pairs of operands for each relation. */
static FloatTrial related(const Guess *guess, FloatRelation relation, bool is_second)
{
    double low = is_second ? -7.3e11 : 1.1;
    double high = is_second ? -2.9e-7 : 2.7;
    if (relation == FLOAT_UNORDERED)
        low = __builtin_nan("");
    if (relation == FLOAT_EQUAL)
        low = high;
    bool swaps = relation == FLOAT_GREATER || (relation == FLOAT_UNORDERED && is_second);
    return (FloatTrial){bits_of(guess, swaps ? high : low), bits_of(guess, swaps ? low : high)};
}

static const FloatRelation relations[] = {FLOAT_LESS, FLOAT_EQUAL, FLOAT_GREATER, FLOAT_UNORDERED};

static bool learn_answers(Guess *guess)
{
    bool differ = false;
    for (size_t i = 0; i < G_N_ELEMENTS(relations); i++) {
        uint64_t answer = 0;
        if (!run_on(guess, related(guess, relations[i], false), &answer))
            return false;
        guess->answers[relations[i]] = (uint32_t)answer;
        differ |= answer != guess->answers[FLOAT_LESS];
        if (!matches(guess, related(guess, relations[i], true)))
            return false;
    }
    return differ;
}

/* Most routines fail here, at the cost of one run. */
static bool passes_first_look(Guess *guess)
{
    if (guess->operation.kind == FLOAT_COMPARE)
        return learn_answers(guess);
    FloatTrial trial = {bits_of(guess, 12345.678), bits_of(guess, 3.3)};
    if (!float_op_takes_double(guess->operation))
        trial.a = (uint32_t)trial.a;
    return matches(guess, trial) && !guess->routine.last.passes_result_on;
}

/* Those on the usual path, where a test for a special case would be. */
static bool matches_on_constants(Guess *guess)
{
    g_autoptr(GArray) constants = routine_sorted(guess->routine.constants);
    g_autoptr(GArray) trials = ARRAY_OF(FloatTrial);
    uint64_t other = bits_of(guess, 1.7);
    FOR_EACH (uint32_t, word, constants) {
        uint64_t value = float_op_takes_double(guess->operation) ? (uint64_t)*word << 32 : *word;
        APPEND(trials, FloatTrial, {value, other});
        if (operand_count(guess->operation) == 2) {
            APPEND(trials, FloatTrial, {other, value});
            APPEND(trials, FloatTrial, {value, value});
        }
    }
    return matches_ordinary(guess, trials);
}

/* The instructions of the other soft-float routines that the runs have entered. */
static GHashTable *find_wrapped(const Routine *routine)
{
    GHashTable *wrapped = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) targets = routine_sorted(routine->targets);
    FOR_EACH (CodeAddress, target, targets) {
        const Meaning *meaning = meaning_of(routine->code, *target);
        for (unsigned i = 0; meaning && meaning->kind == MEANS_FLOAT && i < meaning->code->len; i++)
            g_hash_table_add(wrapped, GUINT_TO_POINTER(*AT(meaning->code, CodeAddress, i)));
    }
    return wrapped;
}

static bool hands_on(Guess *guess, FloatTrial trial)
{
    const RoutineRun *run = &guess->routine.last;
    if (!matches(guess, trial) || run->entries != 1 || run->writes_r1_after)
        return false;
    const Meaning *callee = meaning_of(guess->routine.code, run->entered_at);
    FloatTrial handed = {run->handed[0], run->handed[1]};
    if (guess->operation.is_double)
        handed = (FloatTrial){run->handed[0] | (uint64_t)run->handed[1] << 32,
                              run->handed[2] | (uint64_t)run->handed[3] << 32};
    return callee && callee->kind == MEANS_FLOAT && callee->operation.kind == FLOAT_COMPARE &&
           callee->operation.is_double == guess->operation.is_double &&
           ((handed.a == trial.a && handed.b == trial.b) ||
            (handed.a == trial.b && handed.b == trial.a));
}

/* It gives its operands to one comparison, and all else that it does depends on the answer alone.
 */
static bool only_hands_on(Guess *guess)
{
    for (size_t i = 0; i < G_N_ELEMENTS(relations); i++) {
        if (!hands_on(guess, related(guess, relations[i], false)))
            return false;
        uint32_t digest = guess->routine.last.digest;
        if (!hands_on(guess, related(guess, relations[i], true)) ||
            guess->routine.last.digest != digest)
            return false;
    }
    return true;
}

static bool has_no_hiding_place(Guess *guess)
{
    g_autoptr(GHashTable) wrapped = find_wrapped(&guess->routine);
    guess->routine.callee = wrapped;
    bool is_plain = g_hash_table_size(wrapped) == 0 ||
                    (guess->operation.kind == FLOAT_COMPARE && only_hands_on(guess));
    guess->routine.callee = NULL;
    return is_plain;
}

static bool holds(Guess *guess)
{
    if (!passes_first_look(guess) || !matches_on_constants(guess))
        return false;
    g_autoptr(GArray) trials = float_trials(guess->operation, guess->random);
    if (!matches_ordinary(guess, trials) || !has_no_hiding_place(guess))
        return false;
    if ((yields_integer(guess) || guess->operation.kind == FLOAT_COMPARE) && !guess->r1_is_junk)
        return false;
    FOR_EACH (FloatTrial, trial, trials)
        if (is_special(guess, *trial))
            guess->has_own_specials |= !matches(guess, *trial);
    guess->has_own_specials |= !has_no_hiding_place(guess);
    return true;
}

/* ---- The transfers ---- */

static Operand emit_exponent(Lifter *lifter, Wide value, bool is_double)
{
    return is_double ? emit_bit_field(lifter, value.high, 20, 11, false)
                     : emit_bit_field(lifter, value.low, 23, 8, false);
}

static Operand emit_alignment(Lifter *lifter, Wide addend)
{
    Operand exponent = emit_exponent(lifter, addend, true);
    return emit(lifter, OP_OR, exponent, emit_constant(lifter, OP_EQ, exponent, 0));
}

static Operand emit_may_differ(Lifter *lifter, const Guess *guess, const Wide operands[2],
                               Wide result)
{
    Operand differs = constant(0);
    if (guess->has_own_specials) {
        bool is_double = watches_double(guess);
        Wide watched = yields_integer(guess) ? operands[0] : result;
        differs = emit_constant(lifter, OP_EQ, emit_exponent(lifter, watched, is_double),
                                (uint32_t)float_format(is_double).top_exponent);
    }
    for (unsigned i = 0; guess->has_bad_gap && i < 2; i++) {
        Operand first = emit_alignment(lifter, operands[0]);
        Operand lead = emit(lifter, OP_SUB, first, emit_alignment(lifter, operands[1]));
        Operand leads =
            emit_constant(lifter, OP_EQ, lead, (uint32_t)(i ? -guess->bad_gap : guess->bad_gap));
        Operand fraction = emit_constant(lifter, OP_AND, operands[i].high, HIGH_FRACTION);
        Operand is_at_risk = emit(lifter, OP_AND, leads, emit_constant(lifter, OP_EQ, fraction, 0));
        differs = emit(lifter, OP_OR, differs, is_at_risk);
    }
    return differs;
}

static Operand emit_answer(Lifter *lifter, const Guess *guess, Operand relation)
{
    /* Each of these has a flag that no other relation sets. */
    static const struct {
        unsigned relation, bit;
    } tests[] = {{FLOAT_LESS, 3}, {FLOAT_EQUAL, 2}, {FLOAT_UNORDERED, 0}};
    Operand answer = constant(guess->answers[FLOAT_GREATER]);
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
        if (guess->answers[tests[i].relation] != guess->answers[FLOAT_GREATER])
            answer = emit_mux(lifter, emit_bit_field(lifter, relation, tests[i].bit, 1, false),
                              constant(guess->answers[tests[i].relation]), answer);
    return answer;
}

static void lift_guess(Lifter *lifter, const Guess *guess)
{
    unsigned words = operand_words(guess->operation);
    Wide operands[2];
    for (unsigned i = 0; i < 2; i++)
        operands[i] = (Wide){location(i * words), words == 2 ? location(2 * i + 1) : constant(0)};
    Wide result = emit_float(lifter, guess->operation, operands);
    if (guess->operation.kind == FLOAT_COMPARE)
        result.low = emit_answer(lifter, guess, result.low);
    emit_doubt(lifter, emit_may_differ(lifter, guess, operands, result));
    emit_write(lifter, LOC_R0, result.low);
    if (float_op_yields_double(guess->operation))
        emit_write(lifter, LOC_R0 + 1, result.high);
}

static Meaning *try_operation(Code *code, CodeAddress entry, FloatOperation operation)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Guess guess = {.operation = operation,
                   .routine =
                       routine_new(code, entry, operand_count(operation) * operand_words(operation),
                                   float_op_yields_double(operation) ? 2 : 1),
                   .random = random};
    guess.routine.most_instructions = MAX_INSTRUCTIONS;
    Meaning *meaning = holds(&guess) ? meaning_new(&guess.routine, MEANS_FLOAT) : NULL;
    if (meaning) {
        meaning->operation = operation;
        lift_guess(&meaning->lifter, &guess);
    }
    routine_clear(&guess.routine);
    return meaning;
}

Meaning *soft_float_recognise(Code *code, CodeAddress entry)
{
    static const FloatKind kinds[] = {
        FLOAT_ADD,
        FLOAT_SUBTRACT,
        FLOAT_MULTIPLY,
        FLOAT_DIVIDE,
        FLOAT_COMPARE,
        FLOAT_RESIZE,
        FLOAT_FROM_SIGNED,
        FLOAT_FROM_UNSIGNED,
        FLOAT_TRUNCATE_SIGNED,
        FLOAT_TRUNCATE_UNSIGNED,
    };
    Meaning *meaning = NULL;
    for (size_t i = 0; !meaning && i < 2 * G_N_ELEMENTS(kinds); i++)
        meaning =
            try_operation(code, entry, (FloatOperation){.kind = kinds[i / 2], .is_double = i % 2});
    return meaning;
}
