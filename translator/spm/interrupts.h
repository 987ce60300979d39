/* What interrupts ask of the scratchpad on bare metal. A Linux program has its signals told apart
 * at run time. */
#pragma once

#include "translator/analysis/code.h"

typedef struct {
    const char *obstacle; /* why no code may be evicted and no stack switched; or NULL */
    /* What all handlers together may add to the stack. FRAMES_UNBOUNDED also if one of them could
     * tell which stack it is on. */
    uint32_t depth;
} Interrupts;

Interrupts interrupts_of(Code *code);
