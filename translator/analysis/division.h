/* Recognises the run-time library's 32-bit division routines, such as __aeabi_idivmod, by what they
 * do, since a stripped program does not name them.
 *
 * A routine is run on operands of every pair of lengths and signs, and on every pair of the
 * constants that it holds, among which any special case would be. It has to give a divider's
 * results, read no other argument, touch no memory but its own stack, and keep the registers that a
 * callee keeps. A divisor of 0 is left to the routine itself.
 *
 * A wrapper round a division passes only if it has no room for a special case, as routine.h says.
 * Any other is inlined like ordinary code, and the division inside it is recognised instead. */
#pragma once

#include "translator/analysis/code.h"

typedef struct {
    /* Stands for the call. Its guard fails, and it then does nothing, if the divisor is 0. */
    Instruction instruction;
    LocationSet junk;   /* what the routine leaves changed, and the instruction does not */
    const GArray *code; /* CodeAddress: the routine's instructions */
} Division;

/* NULL if the call is to anything else, or if the code after it reads the routine's junk. */
const Division *division_for_call(Code *code, const Instruction *call);
