/* The stack in the scratchpad. A *root* is a function whose whole call tree runs on a stack there:
 * a wrapper switches sp at its entry, and back when it returns. Roots take turns in one room, and
 * one that finds the room taken stays on the stack that it was called on.
 *
 * On bare metal a root's depth has to be proved to fit, with all interrupts on top. On Linux the
 * room has a reserve of ordinary memory right below it, as large as the stack itself, so there a
 * tree of any depth fits: it just grows on into slower memory. */
#pragma once

#include "translator/spm/blocks.h"

enum { SPM_STACK_RESERVE_BYTES = 8 << 20 };

typedef struct {
    uint32_t bytes;
    double saving; /* in cycles */
    GArray *roots; /* CodeAddress, sorted */
} SpmStackChoice;

/* A new array of SpmStackChoice, each larger and better than the last, up to `most_bytes`. */
GArray *spm_stack_choices(const SpmProgram *program, uint32_t most_bytes, uint32_t origin);

/* Emits the room, and a root's wrapper, which goes on to `body`. */
void spm_stack_emit_room(Assembly *assembly, uint32_t bytes);
void spm_stack_emit_wrapper(Assembly *assembly, CodeAddress root, Target body);
Target spm_stack_wrapper(CodeAddress root);
