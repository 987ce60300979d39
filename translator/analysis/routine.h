/* Runs a small routine on given arguments, by interpreting its transfers. Its only memory is a
 * little stack of its own, and the program's constants. */
#pragma once

#include "translator/analysis/code.h"

enum { ROUTINE_STACK_BYTES = 128, ROUTINE_WORDS = 4 };

/* What one run has shown, beside its results. */
typedef struct {
    uint32_t r1;
    bool passes_result_on; /* r0 is as the last call left it */

    /* Of the routine's `callee`: */
    unsigned entries;
    CodeAddress entered_at;
    uint32_t handed[ROUTINE_WORDS];
    bool writes_r1_after;
    uint32_t digest; /* of all the operands that other instructions do more with than to copy */
} RoutineRun;

typedef struct {
    Code *code;
    CodeAddress entry;
    unsigned arguments, results; /* how many words, from r0 on */
    unsigned most_instructions;  /* in one run */
    bool restricts_wrappers;     /* see below */

    /* What the runs so far have shown. The sets hold CodeAddress, or values. */
    bool is_wrapper;       /* some run has made a call, or met a divide instruction */
    unsigned tail_calls;   /* the most that any run has made */
    LocationSet changed;   /* by any run that returned */
    GHashTable *visited;   /* instructions */
    GHashTable *targets;   /* of jumps, calls and returns */
    GHashTable *constants; /* the values that were made from constants alone */

    GHashTable *callee; /* instructions whose use the runs are to watch, or NULL */
    RoutineRun last;
} Routine;

Routine routine_new(Code *code, CodeAddress entry, unsigned arguments, unsigned results);
void routine_clear(Routine *routine);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Routine, routine_clear)

/* `values` has the arguments before, and the results after; other registers and the flags start out
 * at random. Returns false unless the routine comes back with sp and the registers that a callee
 * keeps as they were, and neither its path nor its results depend on those others.
 *
 * Runs cannot find every special case, so a restricted wrapper must have no room for one. It
 * delegates once, and may compare r1 on its own. Apart from that, its path is fixed and its results
 * are made by adding, subtracting and multiplying. The same goes for all that comes before a tail
 * call, and for every path that returns without it. */
bool routine_run(Routine *routine, uint32_t values[ROUTINE_WORDS], GRand *random);

/* The members of one of those sets (uint32_t), in ascending order. */
GArray *routine_sorted(GHashTable *set);
