/* What a function and its callees do with the stack, on every path and not only the profiled ones.
 * It follows sp, and what is computed from it, through the registers. It takes frames to be laid
 * out as the procedure call standard has them: saved registers on top, stack arguments above. */
#pragma once

#include "translator/analysis/code.h"

#define FRAMES_UNBOUNDED UINT32_MAX

/* What gates, wrappers and moved code may push for a moment, on top of any frame. */
enum { FRAMES_ADDED_BYTES = 16 };

typedef struct {
    /* Of the function itself, and those that it ends by jumping to. */
    bool is_self_contained; /* it returns with sp as it was, and reaches nothing above that */
    bool can_unwind;
    bool returns;
    bool may_return_twice;          /* as setjmp does */
    GArray *instructions, *callees; /* CodeAddress; whole if the depth is bounded */

    /* Of its callees too. */
    uint32_t depth;   /* in bytes; unbounded with recursion, alloca or a call through a pointer */
    bool compares_sp; /* as an sbrk does, to see whether the heap has reached the stack */
    bool switches_stack;       /* as far as direct calls lead */
    uint32_t stored_arguments; /* on bare metal: bit n if it may store what it makes from rn */
    bool stores_frame_address; /* as it would to give a DMA engine a buffer */
} Frames;

/* The result lasts as long as the Code. */
const Frames *frames_of(Code *code, CodeAddress function);

/* What interrupts ask of the scratchpad on bare metal. A Linux program has its signals told apart
 * at run time. */
typedef struct {
    const char *obstacle; /* why no code may be evicted and no stack switched; or NULL */
    uint32_t depth;       /* that all handlers together may add to the stack */
} Interrupts;

Interrupts frames_of_interrupts(Code *code);
