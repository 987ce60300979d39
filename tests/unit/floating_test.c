/* The model of floating-point arithmetic against the real instructions on Unicorn. */
#include "tests/unit/support/float_cases.h"
#include "tests/unit/support/testing.h"

enum { RANDOM_CASES = 30000 };

static void check_model(const FloatCase *cases, unsigned count, void *context)
{
    unsigned *exceptions_seen = context;
    for (const FloatCase *sample = cases; sample < cases + count; sample++) {
        const uint64_t *in = sample->operands;
        assert_true(
            float_case_holds(sample, float_evaluate(sample->operation, in[0], in[1], in[2])));
        *exceptions_seen |= sample->expected.exceptions;
    }
}

static void check_format(bool is_double)
{
    unsigned exceptions_seen = 0;
    for (FloatKind kind = 0; kind < FLOAT_KINDS; kind++)
        float_cases_check(kind, is_double, RANDOM_CASES, check_model, &exceptions_seen);
    assert_int_equal(exceptions_seen, FLOAT_EXCEPTIONS);
}

static void singles_match_unicorn(G_GNUC_UNUSED void **state)
{
    check_format(false);
}

static void doubles_match_unicorn(G_GNUC_UNUSED void **state)
{
    check_format(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(singles_match_unicorn),
        cmocka_unit_test(doubles_match_unicorn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
