/* The instruction relocator: a copy of any set of instructions that behaves as the original does.
 * Whatever an instruction derives from pc is still the original's address, so literals, tables and
 * pointers stay where they are. Jumps between copied instructions stay in the copy. */
#pragma once

#include "translator/analysis/code.h"
#include "translator/rewrite/assembly.h"

typedef struct {
    Code *code;
    /* CodeAddress -> Target: where to go instead of an instruction that a patch has covered. */
    GHashTable *moved;
    /* A set of CodeAddress: entries that a copy does not bypass, unless it is their own. */
    GHashTable *entries;
    /* uint32_t: words of the program that are being edited, and so are not constants. */
    const GArray *edited_words;
    /* NULL, or CodeAddress -> Target: the return address that each of these calls leaves. The
     * others then return to the copy, and all of them go to where their callee has moved. */
    GHashTable *returns;
} Relocator;

/* Whether the instruction, or the whole block of an IT instruction, can run elsewhere. A copy
 * jumps back to the original of one that cannot. */
bool relocate_is_possible(Code *code, const Instruction *instruction);

/* Whether a call can do with another return address than its own, unwinding apart. */
bool relocate_may_return_elsewhere(Code *code, const Instruction *call);

/* The label of an instruction in the copy that is known by the address `head`. */
Target relocate_label(CodeAddress head, CodeAddress address);

/* Where control really has to go to reach an address of the program. */
Target relocate_resolve(const Relocator *relocator, CodeAddress address);

/* Emits instructions (CodeAddress, sorted, in one instruction set, with whole IT blocks). */
void relocate_copy(const Relocator *relocator, Assembly *assembly, CodeAddress head,
                   const GArray *instructions);
