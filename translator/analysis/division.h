/* Recognises the run-time library's 32-bit division routines, such as __aeabi_idivmod.
 *
 * A routine is run on operands of every pair of lengths and signs, and on every pair of the
 * constants that it holds, among which any special case would be. It has to give a divider's
 * results, read no other argument, touch no memory but its own stack, and keep the registers that a
 * callee keeps. A divisor of 0 is left to the routine itself.
 *
 * A wrapper round a division passes only if it has no room for a special case, as routine.h says.
 * Any other is inlined like ordinary code, and the division inside it is recognised instead. */
#pragma once

#include "translator/analysis/substitute.h"

/* NULL if the routine is anything else. */
Meaning *division_recognise(Code *code, CodeAddress entry);
