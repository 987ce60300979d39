/* Links the runtime into a program and redirects each region's entry to its stub. The result is a
 * pure function of the arguments. See docs/rewriting.md. Addresses are link-time. */
#pragma once

#include "common/platform.h"
#include "runtime/accelerator.h"
#include "translator/analysis/code.h"
#include "translator/rewrite/offload.h"
#include "translator/rewrite/replace.h"

typedef struct {
    bool given;
    uint32_t address;
} RewritePlace;

/* The loop accelerator's share of the runtime's data, as in runtime/veal/launch.h. */
typedef struct {
    unsigned entries; /* of the code cache; 0 for circuits */
    unsigned entry_starts[ACCELERATOR_MAX_REGIONS + 1], scratch_words;
} VealSizes;

typedef struct {
    uint32_t identity;        /* what ACCELERATOR_CLAIM answers */
    const Platform *platform; /* the accelerator's base, and where bare metal has memory */
    RewritePlace code, data;  /* --place and --place-data, for bare metal */
    const GArray *excluded;   /* Cut: code that stays as it is; or NULL */
    VealSizes veal;
    const Replacement *replacement; /* or NULL; only without offloads */
} RewriteOptions;

/* Points in the runtime at which a checker can watch the program's own state. */
typedef struct {
    /* Every entry passes here once, before anything live has changed. */
    CodeAddress stub;
    /* Where declined entries go on. If the region is a loop, so does each of its iterations. */
    CodeAddress software;
    /* CodeAddress, by exit number: sp and all that is live there are the program's again. Only an
     * offload that took this exit passes. 0 if the dependence test never accepts an entry. */
    GArray *exits;
} RewrittenRegion;

typedef struct {
    GBytes *elf;
    GArray *regions; /* RewrittenRegion, in the order of the offloads */
    uint32_t code_address, code_bytes;
    uint32_t data_address, data_bytes;
    CodeAddress mapping_start, mapping_end; /* around each run of the mapper; or 0 */
} Rewritten;

/* offloads holds Offload, in the order of the accelerator's registers. With none and no
 * replacement, the file comes back unchanged. */
Rewritten *rewrite_program(Code *code, const GArray *offloads, const RewriteOptions *options,
                           GError **error);
void rewritten_free(Rewritten *rewritten);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rewritten, rewritten_free)

/* NULL if a region can begin here, else why not: "it lies inside an IT block". Runs no tool. */
const char *rewrite_obstacle(Code *code, CodeAddress entry);
