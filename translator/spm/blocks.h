/* The code that the training runs executed, as blocks that can move, and the rest with the reason
 * why it cannot. Code that never ran is in neither, and stays where it is. */
#pragma once

#include "translator/rewrite/patch.h"
#include "translator/rewrite/rewrite.h"

/* What the patch at an A32 program's first instruction may cover. */
enum { SPM_STARTUP_BYTES = 16 };

/* Straight code that is entered only at its start, as far as the profile knows. A call ends it. */
typedef struct {
    CodeAddress start, last, end;
    const CodeFunction *function;
    uint64_t count, fetches, literal_reads;
    uint64_t falls;       /* the times that it ran on into the next block, but for after a call */
    uint64_t by_original; /* arrivals that can only come by way of its original address */
} SpmBlock;

typedef struct {
    unsigned from, to; /* blocks */
    uint64_t count;
} SpmBranch;

typedef struct {
    CodeAddress address, last;
    uint64_t fetches;
    const char *reason;
} SpmStay;

/* What a fetch and a word of data wait for in external memory, and what a jump takes, in cycles. */
typedef struct {
    double fetch, word, jump;
} SpmCosts;

typedef struct {
    /* The caller sets these, and keeps what they point to. */
    Code *code;
    const Profile *profile; /* traced */
    const Platform *platform;
    bool keeps_cache;
    RewritePlace place;
    const GArray *watched; /* CodeAddress, sorted: no patch may cover these */
    PlatformRange stubs;   /* where paging would be taken for a stub's own work */

    SpmCosts costs;
    GArray *blocks;   /* SpmBlock, by address */
    GArray *branches; /* SpmBranch: the direct jumps and the cases of tables that were taken */
    GArray *stays;    /* SpmStay, by address */
    uint64_t fetches; /* of the whole program */
} SpmProgram;

void spm_find_blocks(SpmProgram *program);
void spm_program_clear(SpmProgram *program);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpmProgram, spm_program_clear)

/* The first block that ends after an address; the number of blocks if there is none. */
unsigned spm_block_from(const SpmProgram *program, CodeAddress address);
bool spm_block_at(const SpmProgram *program, CodeAddress start, unsigned *index);

/* Appends its instructions (CodeAddress). */
void spm_block_instructions(const SpmProgram *program, const SpmBlock *block, GArray *addresses);

/* Whether a block ends in a call that a copy makes, and whether that has to leave its original
 * return address. */
bool spm_block_calls(const SpmProgram *program, const SpmBlock *block);
bool spm_returns_to_original(const SpmProgram *program, const SpmBlock *block);

/* Whether a patch there reaches into the next block, as it does after Thumb's cbz. */
bool spm_block_is_short(const SpmProgram *program, const SpmBlock *block);

/* A jump at the block's original address to the added code at `origin`, if one fits there. It
 * covers only that block, and the next if this one is short: they must have copies. */
bool spm_block_patch(const SpmProgram *program, const SpmBlock *block, uint32_t origin,
                     Patch *patch);
