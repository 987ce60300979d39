/* How many bits of each value the circuit keeps: those that can differ, as far as any user looks.
 */
#pragma once

#include "translator/ir/graph.h"

typedef struct {
    uint8_t bits;   /* 1 to 32 */
    bool is_signed; /* the bits above copy the top one; otherwise they are 0 */
} Width;

/* By node, for a simplified graph. */
Width *widths_find(const Graph *graph);

/* The bits that it takes to hold both values, and to compare them. */
unsigned widths_common(Width a, Width b);

/* The bits of a value as a signed operand of a multiplier. */
static inline unsigned width_as_signed(Width width)
{
    return MIN(32U, width.bits + !width.is_signed);
}
