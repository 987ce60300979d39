/* Patches: jumps, written over the program's instructions, that lead to the added code.
 *
 * A patch covers whole instructions and whole IT blocks, all of which can be relocated, and none
 * but the first of which control can land on. Where that leaves too little room for the jump, a
 * short branch leads to a veneer, and room for the veneer is made by a second patch nearby. */
#pragma once

#include "translator/analysis/code.h"
#include "translator/rewrite/assembly.h"
#include "translator/rewrite/jump.h"

typedef struct {
    CodeAddress address;
    GArray *displaced;    /* CodeAddress, in order: what no longer runs in its place */
    JumpForm form;        /* of the jump to the added code */
    CodeAddress veneer;   /* where that jump is, if not at the address; else 0 */
    JumpForm veneer_form; /* of the branch to the veneer */
} Patch;

void patch_clear(void *patch);

/* A new array of Patch: one for each entry (CodeAddress), in order, and then those that only make
 * room. `origin` is where the added code will begin. No patch touches what is in `excluded` (Cut),
 * which may be NULL. On failure *obstacle says why *stuck cannot be patched. */
GArray *patches_plan(Code *code, uint32_t origin, const GArray *entries, const GArray *excluded,
                     CodeAddress *stuck, const char **obstacle);

/* A patch with no veneer that covers nothing from `end` on. False if there is none; else the caller
 * clears it. */
bool patch_plan_within(Code *code, uint32_t origin, CodeAddress entry, CodeAddress end,
                       Patch *patch);

/* The label that the jump goes to. */
Target patch_landing(const Patch *patch);

/* Emits that label, and code that undoes what the jump did, in the patch's instruction set. */
void patch_emit_landing(const Patch *patch, Code *code, Assembly *assembly);

/* Writes the jump and its veneer into `file`, a copy of the image's bytes. */
void patch_apply(const Patch *patch, const Image *image, uint32_t landing, uint8_t *file);

/* The loop that control enters at this address, the outermost if there are several; or NULL. */
const CodeLoop *patch_loop_entered_at(Code *code, CodeAddress entry);
