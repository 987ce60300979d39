/* From a plan to a program: finds the added code its place, builds it, and edits the file. */
#pragma once

#include "translator/spm/plan.h"

typedef struct {
    CodeAddress original, copy;
} SpmAlias;

typedef struct {
    SpmPlan *plan;
    GBytes *elf;
    GBytes *handler;        /* the mmu mode's, as an ELF file; else NULL */
    PlatformRange added;    /* begins with the window, or with the paged code of the mmu mode */
    uint32_t used_bytes;    /* of those two */
    uint32_t largest_paged; /* the bytes that the execution buffer needs at least */
    uint32_t *unit_bytes;   /* for each unit, its share of its copy; else what it was measured at */
    GArray *aliases;        /* SpmAlias: the watched instructions that have a copy */
} SpmLinked;

/* Takes the plan. A window that is larger than the scratchpad is the caller's to find. */
SpmLinked *spm_link(const SpmProgram *program, SpmPlan *plan, GError **error);
void spm_linked_free(SpmLinked *linked);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpmLinked, spm_linked_free)

/* Where the added code will most likely begin. */
bool spm_origin(const SpmProgram *program, uint32_t *origin, GError **error);

/* Sets the sizes of the units' copies by assembling them: pinned, and perhaps paged. */
bool spm_measure(const SpmProgram *program, SpmUnits *units, bool paged_too, GError **error);
