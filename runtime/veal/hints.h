/* All that can be said about mapping a phase without knowing the geometry. It is either read from
 * the table, or worked out by the passes of hinter.h. */
#pragma once

#include "runtime/veal/table.h"

typedef struct Hinter Hinter;

typedef struct {
    const VealGroup *groups;
    unsigned group_count;
    const VealTask *agenda, *end;
    Hinter *hinter; /* NULL if they are static */
} Hints;

/* 0 for static hints. */
unsigned hints_workspace_bytes(const VealPhase *phase);

/* Returns the rest of the workspace. */
void *hints_get(Hints *hints, const VealPhase *phase, void *workspace);

/* RecMII, if the first so many groups run on a CCA. */
unsigned hints_recurrence(const Hints *hints, unsigned groups_used);
