/* Runs a small routine on given arguments, by interpreting its transfers. Its only memory is a
 * little stack of its own, and the program's constants. */
#pragma once

#include "translator/analysis/code.h"

enum { ROUTINE_STACK_BYTES = 64 };

typedef struct {
    Code *code;
    CodeAddress entry;
    bool is_wrapper;       /* some run has made a call, or met a divide instruction */
    unsigned tail_calls;   /* the most that any run has made */
    LocationSet changed;   /* by any run that returned */
    GHashTable *visited;   /* the set of instructions (CodeAddress) that any run has met */
    GHashTable *constants; /* the set of values that any run has made from constants alone */
} Routine;

Routine routine_new(Code *code, CodeAddress entry);
void routine_clear(Routine *routine);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Routine, routine_clear)

/* `values` has r0 and r1 before and after; other registers and the flags start out at random.
 * Returns false unless the routine comes back with sp as it was, and neither its path nor its
 * results depend on those others.
 *
 * Runs cannot find every special case, so a wrapper must have no room for one. It delegates once,
 * and may compare r1 on its own. Apart from that, its path is fixed and its results are made by
 * adding, subtracting and multiplying. The same goes for all that comes before a tail call, and for
 * every path that returns without it. */
bool routine_run(Routine *routine, uint32_t values[2], GRand *random);
