/* Recognises soft-float routines such as __aeabi_fadd, __aeabi_dcmplt and __aeabi_f2iz.
 *
 * A routine is run on the operands of float_trials.h, and on the constants that it holds. It has to
 * give a unit's results bit for bit, or for a comparison one number for each of the four relations.
 * Two kinds of difference leave it recognised, with a guard that hands those operands to the CPU:
 *
 * - Libraries make their own NaNs. The guard then wants a finite result, or a finite operand.
 * - A sum may be misrounded at one alignment, as libgcc's is for doubles whose exponents are 33
 *   apart. The guard then wants any other.
 *
 * Runs cannot find every special case, so a wrapper round such a routine is inlined, and the call
 * inside it is recognised instead. Only a wrapper round a comparison passes, and only if it does
 * nothing with the operands but hand them on. */
#pragma once

#include "translator/analysis/substitute.h"

/* NULL if the routine is anything else. */
Meaning *soft_float_recognise(Code *code, CodeAddress entry);
