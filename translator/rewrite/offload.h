/* What the rewriter needs to know of a region in order to send it to the accelerator. */
#pragma once

#include "common/address.h"
#include "translator/ir/context.h"

typedef struct {
    CodeAddress entry;
    Context context;
    GArray *exits;       /* RegionExit, by the number that the circuit reports; likeliest first */
    unsigned edge_count; /* switchable token edges, at most 32; bit n of a mask is edge n */

    /* Freestanding C that includes only <stdint.h> and defines, for an entry at 0x8400,
     *
     *     static inline int entry_pays_8400(uint32_t sp)
     *     static inline int dependence_test_8400(uint32_t sp, uint32_t *edges)
     *
     * They are called with the entry's sp once the context block holds the inputs, and return 0
     * if this entry has to stay in software. Otherwise the second sets *edges to those that have
     * to be on, and fills in their slack words. */
    char *dependence_test;

    bool has_no_test; /* both always return 1, and there are no edges */

    /* int32_t, or NULL: the offsets from sp of all the words that the two read. They are then
     * skipped if those words and sp are as when they last passed. */
    const GArray *remembered;

    /* For the loop accelerator, else NULL: C that defines `Launch launch_8400(void)`, as in
     * runtime/veal/launch.h. */
    const char *launch;

    /* For a region whose length the test cannot foresee: an offload that reports fewer cycles
     * than this did not pay, and the runtime backs off while that goes on. 0: never back off. */
    unsigned paying_cycles;
    /* The cycles that short offloads may lose before that. An entry that is skipped stays in
     * software to its end, which for a long-running region costs far more. */
    unsigned patience;
} Offload;
