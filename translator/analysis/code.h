/* The program's code, found by following control flow: functions, their blocks and their loops.
 * What this misses or gets wrong costs speed, never correctness: a circuit checks every computed
 * jump, and leaves to the CPU whatever it has not seen. */
#pragma once

#include "common/profile.h"
#include "translator/arm/instruction.h"
#include "translator/elf/image.h"

typedef struct Code Code;

/* A strongly connected part of a function. An irreducible one has further ways in. */
typedef struct CodeLoop {
    CodeAddress header;
    const struct CodeFunction *function;
    const struct CodeLoop *parent;
    GPtrArray *children;  /* CodeLoop */
    GArray *instructions; /* CodeAddress, sorted; those of inner loops too */
} CodeLoop;

typedef struct CodeFunction {
    CodeAddress entry;
    GArray *instructions; /* CodeAddress, sorted; tail calls are not followed */
    GPtrArray *loops;     /* CodeLoop, parents first */
} CodeFunction;

/* A profile, which may be NULL, adds the code and the jump targets that a run has reached. */
Code *code_discover(const Image *image, const Profile *profile);
void code_free(Code *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Code, code_free)

const Image *code_image(const Code *code);
const GPtrArray *code_functions(const Code *code); /* sorted by entry */
const CodeFunction *code_function_at(const Code *code,
                                     CodeAddress address); /* around it, or NULL */

/* Decodes on first use; the result lasts as long as the Code. Decoding an IT instruction also
 * decodes those that it covers. Outside code, the result is a FLOW_TRAP. */
const Instruction *code_instruction(Code *code, CodeAddress address);

/* The distinct known targets (CodeAddress, sorted) of an indirect jump or call; may be empty. */
const GArray *code_jump_targets(Code *code, CodeAddress address);

/* False for a call known never to come back, after which there may be data. */
bool code_call_returns(Code *code, const Instruction *call);
