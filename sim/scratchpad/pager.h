/* Runs the page-fault handler of runtime/spm/handler.h as privileged ARM code. It has a timed core
 * and an address space of its own, which stand for the banked registers of the abort mode and for
 * the system's memory. The program's core waits for as long as this one runs. */
#pragma once

#include "sim/scratchpad/controller.h"

typedef struct Pager Pager;

/* Sets scratchpad->system. */
Pager *pager_new(Scratchpad *scratchpad, const Image *handler, GError **error);
void pager_free(Pager *pager);

/* These return the cycles that they took. */
uint32_t pager_start(Pager *pager, uint32_t bias, uint32_t sp);
uint32_t pager_fault(Pager *pager);

/* What its own core has read and written in external memory. */
const Cache *pager_traffic(const Pager *pager, bool of_data);
