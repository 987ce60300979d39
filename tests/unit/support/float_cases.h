/* Operands that are hard for floating-point operations, and what Unicorn makes of them. */
#pragma once

#include "translator/ir/floating.h"

#include <glib.h>

typedef struct {
    FloatOperation operation;
    uint64_t operands[3];
    FloatResult expected;
} FloatCase;

typedef void FloatChecker(const FloatCase *cases, unsigned count, void *context);

/* Hands over, in batches, every combination of edge values and then some random cases. Kinds that
 * take fraction bits get those too. Returns the number of cases. */
uint64_t float_cases_check(FloatKind kind, bool is_double, uint64_t random_cases,
                           FloatChecker *checker, void *context);

/* Says on standard error how they differ, if they do. */
bool float_case_holds(const FloatCase *sample, FloatResult result);
