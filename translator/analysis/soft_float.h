/* Recognises soft-float routines such as __aeabi_fadd, __aeabi_dcmplt and __aeabi_f2iz.
 *
 * A routine is run on the operands of float_trials.h, and on the constants that it holds. It has to
 * give a unit's results bit for bit, or for a comparison one number for each of the four relations.
 * Two kinds of difference leave it recognised, but hand some operands to the CPU:
 *
 * - Libraries make their own NaNs. The CPU then gets all that is not finite.
 * - A sum of doubles may be misrounded at one alignment if the greater is next to a power of two,
 * as libgcc's is when their exponents are 33 apart. The CPU then gets those.
 *
 * Runs cannot find every special case, so a wrapper round such a routine is inlined, and the call
 * inside it is recognised instead. Only a wrapper round a comparison passes, and only if it does
 * nothing with the operands but hand them on. */
#pragma once

#include "translator/analysis/substitute.h"

/* NULL if the routine is anything else. */
Meaning *soft_float_recognise(Code *code, CodeAddress entry);
