/* A region: the control flow that goes to hardware, with one entry and any number of exits.
 *
 * Direct callees are inlined, once for each call or once for several. A computed jump, call or
 * return becomes a chain of comparisons with the targets that we know, and an exit for any other.
 * Whatever cannot or should not be in hardware is an exit too, so later passes see only blocks with
 * at most two successors. */
#pragma once

#include "common/array.h"
#include "translator/analysis/code.h"
#include "translator/analysis/statement.h"
#include "translator/ir/shape.h"

enum { REGION_MAX_INSTRUCTIONS = 8192, REGION_MAX_CALL_DEPTH = 8, REGION_MAX_NESTING = 64 };
enum { REGION_MAX_ACCESSES = 1024 }; /* not counting stack slots */

typedef enum {
#define STOP(id, ...) STOP_##id,
#include "translator/analysis/stop.def"
#undef STOP
} Stop;

typedef enum {
    BLOCK_GOTO,
    BLOCK_IF_GUARD,  /* to next[0] if the condition of the last instruction held */
    BLOCK_IF_TARGET, /* to next[0] if the latest probe would have jumped to `target` */
    BLOCK_EXIT,      /* has no steps; the CPU goes on at `address` */
} BlockEnd;

typedef struct {
    CodeAddress address;
    GArray *steps; /* Step */
    BlockEnd end;
    CodeAddress target;
    Stop stop; /* of an exit */
    unsigned next[2];
    double weight, next_weight[2]; /* how often it runs, and goes each way */
    double cycles;                 /* that all those runs take on the CPU, data misses apart */
} Block;

/* Code that is to be an exit. */
typedef struct {
    uint32_t start, end;
    Stop stop;
} Cut;

typedef struct {
    CodeAddress entry;
    const CodeLoop *loop;   /* what the entry is the header of; NULL for a whole function */
    const Profile *profile; /* or NULL, and then weights are guesses and nothing is cold */
    uint64_t cold_below;    /* a path that ran less often than this is an exit */
    const GArray *cuts;     /* Cut, or NULL */
    bool unrolls;           /* make one loop of a nest, if unroll.h can */
    bool shares_callees;    /* calls that shared_calls.h finds go to one copy of their callee */
} RegionRequest;

typedef struct {
    Code *code;
    CodeAddress entry;
    bool is_loop, is_profiled, is_unrolled, shares_callees;
    GArray *blocks; /* Block, in reverse postorder. The first is empty, and only leads in */
    Shape *shape;
    unsigned site_count;
    unsigned instruction_count;
    GPtrArray *substitutes; /* Substitute: the calls that operators stand for */
} Region;

/* Fails if no way leads round the loop, or through the function, and names what is in the way. */
Region *region_build(Code *code, const RegionRequest *request, GError **error);
void region_free(Region *region);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Region, region_free)

/* Only whether a way leads round a loop, which costs less. *reason is a new string, or NULL if one
 * does. */
bool region_survey(Code *code, const CodeLoop *loop, char **reason);
/* Quicker still, since it looks no further than one way, and so knows nothing of the limits. */
bool region_has_way_round(Code *code, const CodeLoop *loop);

static inline Block *region_block(const Region *region, unsigned index)
{
    return AT(region->blocks, Block, index);
}

static inline unsigned block_successor_count(const Block *block)
{
    if (block->end == BLOCK_EXIT)
        return 0;
    return block->end == BLOCK_GOTO ? 1 : 2;
}

/* Whether an exit is where the loop or the function ends. */
static inline bool block_ends_work(const Block *exit)
{
    return exit->stop == STOP_LEAVES || exit->stop == STOP_RETURNS;
}

/* By the weights: the cycles and instructions that the CPU takes for all that the region runs, and
 * how often it runs the statement at an address, or stands for the routine there. */
double region_cycles(const Region *region);
double region_instructions_run(const Region *region);
double region_runs_of(const Region *region, CodeAddress address);

/* What any of its steps reads, and what any may write. */
LocationSet region_reads(const Region *region);
LocationSet region_writes(const Region *region);

/* Sets *error to "[polling] 0x8400: `ldr r0, [r1]` begins a loop that ...". Returns false. */
bool region_refuse(Code *code, CodeAddress address, Stop stop, GError **error);

/* The transfers of every block, indented by the loop tree. */
char *region_print(const Region *region);
