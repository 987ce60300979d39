/* Calls to the run-time library that one of our operators can stand for. A routine is known by what
 * it does when it is run, since a stripped program does not name it.
 *
 * The routine's scratch registers keep their old values, as the ABI allows. Operands for which the
 * operator is not known to match are left to the CPU. */
#pragma once

#include "translator/analysis/routine.h"
#include "translator/arm/lifter.h"

typedef enum { MEANS_DIVISION, MEANS_FLOAT } MeaningKind;

/* What a routine has been shown to do. */
typedef struct {
    MeaningKind kind;
    FloatOperation operation; /* for MEANS_FLOAT */
    Lifter lifter;            /* holds its transfers */
    LocationSet changed;
    GArray *code; /* CodeAddress: its instructions */
} Meaning;

/* For a recogniser, which goes on to emit the transfers. */
Meaning *meaning_new(const Routine *routine, MeaningKind kind);

const Meaning *meaning_of(Code *code, CodeAddress entry); /* or NULL */

typedef struct {
    Instruction instruction; /* stands for the call */
    const Meaning *meaning;
    LocationSet junk; /* what the routine leaves changed, and the instruction does not */
} Substitute;

/* NULL if the call is to anything else, or if the code after it reads the routine's junk. */
const Substitute *substitute_for_call(Code *code, const Instruction *call);
