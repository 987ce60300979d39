/* The stack of bare-metal programs. A DMA engine cannot see the scratchpad, so it may hold only
 * frames that are known to be private.
 *
 * A *root* is a function whose whole call tree runs on a stack there: a wrapper switches sp at its
 * entry, and back when it returns. Roots take turns in one room, and one that finds the room taken
 * stays on the stack that it was called on. A root's depth is proved to fit, with all interrupts on
 * top. */
#pragma once

#include "translator/spm/stack.h"

/* A new array of SpmStackChoice, each larger and better than the last, up to `most_bytes`. */
GArray *spm_root_choices(const SpmProgram *program, uint32_t most_bytes, uint32_t origin);

/* Emits the room, and a root's wrapper, which goes on to `body`. */
void spm_root_emit_room(Assembly *assembly, uint32_t bytes);
void spm_root_emit_wrapper(Assembly *assembly, CodeAddress root, Target body);
Target spm_root_wrapper(CodeAddress root);
