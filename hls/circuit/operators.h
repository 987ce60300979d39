/* What each operator costs on an ECP5 of speed grade 6. Delays are in tenths of a nanosecond. They
 * are those of nextpnr for the operator alone, with a margin for routing on a full chip. */
#pragma once

#include "hls/circuit/widths.h"

enum {
    DELAY_REGISTER = 30,       /* clock to output, setup, and a wire that is longer than most */
    DELAY_REQUEST = 85,        /* from an address to memory: the port's multiplexer and adder */
    DELAY_DATA = 65,           /* from store data, or a division's operands, to the shell */
    DELAY_RESPONSE = 55,       /* from memory to a loaded value */
    DELAY_ETA = 20,            /* the multiplexer before a mu */
    DELAY_CONTROL = 65,        /* from a predicate to all that it enables */
    DELAY_FLOAT_OPERAND = 160, /* a unit's first stage leaves time only for its multiplexer */
    DELAY_FLOAT_RESULT = 10,
};

enum { SHELL_PORTS = 4, LOAD_LATENCY = 2, DIVIDE_LATENCY = 1 };

typedef struct {
    unsigned delay;
    double luts; /* less than one, where it shares a LUT with its neighbours */
    unsigned multipliers;
} OperatorCost;

/* Of a pure node. A division is the shell's work, and costs nothing here. */
OperatorCost operator_cost(const Graph *graph, const Width *widths, NodeId id);

static inline bool operator_divides(Op op)
{
    return op == OP_UDIV || op == OP_SDIV;
}
