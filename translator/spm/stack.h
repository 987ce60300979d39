/* The busiest part of the stack, for the controller to show where it is. No address changes, so
 * this is right for any program, and frames above and below are merely slower. Depths count down
 * from the program's first sp. */
#pragma once

#include "translator/spm/plan.h"

/* One way to give the stack room: a range of it, or the call trees of some roots (roots.h). */
typedef struct {
    uint32_t bytes;
    double saving;  /* in cycles */
    uint32_t depth; /* of a range: it begins there, rounded down to a granule */
    GArray *roots;  /* CodeAddress, sorted; NULL for a range */
} SpmStackChoice;

/* A new array of SpmStackChoice, each larger and better than the last, up to `most_bytes`. */
GArray *spm_stack_ranges(const SpmProgram *program, uint32_t most_bytes);

/* For the mmu mode. Sets the shortest run of at most so many pages that has nearly all the accesses
 * that any has. */
void spm_stack_choose_pages(const SpmProgram *program, SpmPlan *plan, unsigned most_pages);
