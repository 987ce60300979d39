/* What a function and its callees do with the stack, on every path and not only the profiled ones.
 * It follows sp, and what is computed from it, through the registers. It takes frames to be laid
 * out as the procedure call standard has them: saved registers on top, stack arguments above. */
#pragma once

#include "translator/analysis/code.h"

#define FRAMES_UNBOUNDED UINT32_MAX

/* What gates, wrappers and moved code may push for a moment, on top of any frame. */
enum { FRAMES_ADDED_BYTES = 16 };

#define FRAMES_END UINT32_MAX

typedef struct {
    CodeAddress from, to; /* to FRAMES_END, after a return or a call that never comes back */
    bool is_skipped;      /* the instruction's condition has failed */
} FramesEdge;

typedef struct {
    /* Of the function itself, and those that it ends by jumping to. */
    bool is_self_contained; /* it returns with sp as it was, and reaches nothing above that */
    bool can_unwind;
    bool returns;
    bool may_return_twice;          /* as setjmp does */
    GArray *instructions, *callees; /* CodeAddress; whole if the depth is bounded */
    GArray *edges;                  /* FramesEdge, likewise */

    /* Of its callees too. */
    uint32_t depth; /* in bytes; unbounded with recursion, alloca or a call through a pointer */
    bool switches_stack; /* as far as direct calls lead */
} Frames;

/* The result lasts as long as the Code. */
const Frames *frames_of(Code *code, CodeAddress function);
