/* Runs a function symbolically, to find what its registers and stack hold on the way into one of
 * its loops. It takes calls to follow the convention and pointers to keep off the stack, so the
 * results are hints and nothing more. */
#pragma once

#include "translator/analysis/code.h"
#include "translator/analysis/linear.h"

typedef struct Prelude Prelude;

Prelude *prelude_new(Code *code, CodeAddress header);
void prelude_free(Prelude *prelude);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prelude, prelude_free)

/* A register, or the word at an offset from sp, as the loop finds it. */
Linear prelude_value(Prelude *prelude, bool is_slot, int32_t number);

/* The atom that stands for the load bias in those forms. */
NodeId prelude_bias(const Prelude *prelude);
