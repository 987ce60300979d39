/* All of the runtime's data. It starts as zeros, and zeros are a valid state at any time, so
 * start-up code that clears memory does no harm. */
#pragma once

#include <stdint.h>

typedef struct {
    int32_t skips; /* entries still to be declined unseen */
    int32_t
        credit; /* plus the patience: cycles that may still be lost, or minus the last back-off */
    uint32_t edges; /* the netlist cache: a key for the mask last written */
} RegionState;

enum { WINDOW_UNTRIED = 0, WINDOW_ABSENT = 1 };

/* No status of the accelerator has this value. */
enum { NOT_STARTED = 1 };

typedef struct {
    uint32_t window;       /* Linux: where the accelerator's registers are mapped */
    RegionState regions[]; /* and after them, the memories of the dependence tests */
} RuntimeState;
