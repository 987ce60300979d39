/* The accelerator's registers, as byte offsets from its base. The runtime and the simulator
 * include this file, and the RTL's package is generated from it. A write has an effect only
 * between a successful claim and the doorbell. */
#pragma once

/* Read. If the accelerator is free, the reader now owns it and gets its identity, a hash of the
 * hardware that is never 0. Otherwise 0. This one read is both the lock and the presence test. */
#define ACCELERATOR_CLAIM 0x000

/* Read. Waits up to ACCELERATOR_STATUS_WAIT cycles for the region to end. Any answer but 0, which
 * means busy, also frees the accelerator. */
#define ACCELERATOR_STATUS 0x004
#define ACCELERATOR_STATUS_WAIT 256
#define ACCELERATOR_STATUS_EXIT_MASK 0xff  /* the number of the exit taken */
#define ACCELERATOR_STATUS_DONE 0x100      /* set in every final answer */
#define ACCELERATOR_STATUS_FAULT 0x200     /* the region made an access that memory refused */
#define ACCELERATOR_STATUS_CYCLES_SHIFT 16 /* cycles run, stalls apart, up to the most */
#define ACCELERATOR_STATUS_MOST_CYCLES 0x8000

/* Write. Frees the accelerator without running anything. */
#define ACCELERATOR_RELEASE 0x008

/* Read. The size of a loop accelerator, as runtime/veal/control.h lays it out. 0 for circuits. */
#define ACCELERATOR_GEOMETRY 0x010
#define ACCELERATOR_GEOMETRY_WORDS 3

/* Write, one word for each region. The doorbell: takes sp at the region's entry. */
#define ACCELERATOR_START 0x400

/* Write, one word for each region. Bit n switches token edge n on. All are on out of reset. */
#define ACCELERATOR_EDGES 0x800

#define ACCELERATOR_MAX_REGIONS 256
#define ACCELERATOR_WINDOW_BYTES 0x1000
