/* The assembly text of a plan:
 *
 *     the window      the stack's room, pinned code, the manager with its gates, the buffer
 *     behind it       the page table and the paged code, wrappers, the start-up, landings
 *
 * In the mmu mode there is no window, and the text begins with the paged code. */
#pragma once

#include "translator/spm/plan.h"

/* A word of the page table has the size of its unit, in words, in its lowest bits. */
enum { SPM_GATE_BYTES = 8, SPM_ENTRY_WORD_BITS = 12 };

/* Emits the text, and returns the new array of the Patches that lead into it. The label
 * `spm_used` ends the window, `spm_start` is the start-up if a pointer leads there,
 * `alias_ADDRESS` is the copy of a watched instruction, and `bytes_NUMBER` the size of a unit that
 * has moved. */
GArray *spm_emit(const SpmProgram *program, const SpmPlan *plan, Assembly *assembly,
                 GError **error);

/* Emits every unit for itself in one form, and at `spm_sizes` a word for each with its size. */
void spm_emit_for_sizes(const SpmProgram *program, const SpmUnits *units, SpmPlace place,
                        Assembly *assembly);
