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

/* The function around an address, or NULL. */
const CodeFunction *code_function_at(const Code *code, CodeAddress address);

/* Decodes on first use; the result lasts as long as the Code. Decoding an IT instruction also
 * decodes those that it covers. Outside code, the result is a FLOW_TRAP.
 *
 * The flow is what the instruction is used for: a bl that only reaches far is a FLOW_JUMP, a jump
 * after `mov lr, pc` an indirect call, and a bx to a register just popped a return. */
const Instruction *code_instruction(Code *code, CodeAddress address);

/* The instruction that control falls through to. Its IT state comes from the one before it, and so
 * owes nothing to what discovery has guessed. */
const Instruction *code_next_instruction(Code *code, const Instruction *instruction);

/* The distinct known targets (CodeAddress, sorted) of an indirect jump or call; may be empty.
 * For a call to one of Thumb-1's switch helpers, they are the cases that the helper goes on to. */
const GArray *code_jump_targets(Code *code, CodeAddress address);

/* CodeAddress, sorted: where all the direct jumps and calls that have been found go. */
const GArray *code_branch_targets(Code *code);

/* False for a call known never to come back, after which there may be data. */
bool code_call_returns(Code *code, const Instruction *call);

/* Whether an address is in a sorted array of CodeAddress, such as the instructions of a loop.
 * Unless `index` is NULL, it receives the place where the address is, or would go. */
bool code_find(const GArray *addresses, CodeAddress address, unsigned *index);

/* A table, by CodeAddress, in which the analysis of this name keeps what it has worked out. */
GHashTable *code_memo(Code *code, const char *name, GDestroyNotify free_value);
