/* What a bundle keeps of `spm`, in its folder spm/:
 *
 *     placement.json    where each unit is and why, for people and for `run`
 *     handler.elf       the page-fault handler of the mmu mode
 *     rtl/              the controller at this size
 */
#pragma once

#include "common/design.h"
#include "sim/machine.h"
#include "translator/spm/link.h"

#define SPM_PLACEMENT_PATH "spm/placement.json"

const char *spm_mode_name(SpmMode mode);

void spm_record_add(Bundle *bundle, const SpmProgram *program, const SpmLinked *linked);

/* All that a run needs. */
typedef struct {
    MachineScratchpad machine;
    GArray *aliases; /* SpmAlias */
    Image *handler;
    Design *design;
} SpmRecord;

bool spm_record_exists(const Bundle *bundle); /* which may be NULL */

/* With `checked`, the run holds the controller's Verilog to the model. */
SpmRecord *spm_record_read(const Bundle *bundle, const Platform *platform, bool checked,
                           GError **error);
void spm_record_free(SpmRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpmRecord, spm_record_free)

/* What `synth` and `program` work on. That is a copy of the bundle if it has circuits or no
 * scratchpad. Else it holds only the controller, in the place of an accelerator: for a board behind
 * registers that the link reaches, and otherwise with its own ports. */
Bundle *spm_record_hardware(const Bundle *bundle, bool for_board);
