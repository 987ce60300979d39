/* Runs VFP instructions on Unicorn, over many operands at a time. */
#pragma once

#include "tests/unit/support/float_cases.h"

enum { FLOAT_BATCH = 1024 };

typedef struct FloatUnicorn FloatUnicorn;

FloatUnicorn *float_unicorn_new(FloatKind kind, bool is_double);
void float_unicorn_free(FloatUnicorn *unicorn);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FloatUnicorn, float_unicorn_free)

/* The most fraction bits that an instruction of this kind can have. */
unsigned float_most_fraction_bits(FloatKind kind);

/* Fills in what is expected of at most FLOAT_BATCH cases. */
void float_unicorn_run(FloatUnicorn *unicorn, FloatCase *cases, unsigned count);
