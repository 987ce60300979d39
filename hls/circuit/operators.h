/* What each operator costs on an ECP5 of speed grade 6. Delays are in tenths of a nanosecond. They
 * are those of nextpnr for the operator alone, with a margin for routing on a full chip. */
#pragma once

#include "hls/circuit/widths.h"

enum {
    DELAY_REGISTER = 30,   /* clock to output, setup, and a wire that is longer than most */
    DELAY_REQUEST = 85,    /* from an address to memory: the port's multiplexer and adder */
    DELAY_DATA = 65,       /* from store data or operands, to the shell or a shared multiplier */
    DELAY_RESPONSE = 55,   /* from memory to a loaded value */
    DELAY_STALL = 100,     /* from memory's answer, through the shell, to all of a region */
    DELAY_RELAY = 25,      /* from the relay's register, across the chip */
    DELAY_ETA = 20,        /* the multiplexer before a mu */
    DELAY_CONTROL = 65,    /* from a predicate to all that it enables */
    DELAY_MULTIPLIER = 70, /* one of the chip's, with the wires to it and back */
    DELAY_FLOAT_OPERAND = 160, /* a unit's first stage leaves time only for its multiplexer */
    DELAY_FLOAT_RESULT = 10,
};

enum { SHELL_PORTS = 4, LOAD_LATENCY = 2, DIVIDE_LATENCY = 1, MULTIPLIER_BITS = 18 };

typedef struct {
    unsigned delay;
    double luts; /* less than one, where it shares a LUT with its neighbours */
    unsigned multipliers;
} OperatorCost;

/* Of a pure node. A division is the shell's work, and costs nothing here. */
OperatorCost operator_cost(const Graph *graph, const Width *widths, NodeId id);

/* The bits of a product's operand that matter, as a signed number. */
unsigned factor_bits(const Graph *graph, const Width *widths, NodeId product, unsigned operand);
OperatorCost multiplier_cost(unsigned a_bits, unsigned b_bits, unsigned result_bits);

/* A wide product takes a second step if one period is too short for it. */
typedef struct {
    unsigned first, second; /* `second` is 0 if there is no such step */
} OperatorDelay;

OperatorDelay operator_delay(OperatorCost cost, unsigned period);

/* The steps that rtl/shell/shell_relay.sv adds to a load or a division; 0 if there is no relay. */
static inline unsigned relay_latency(unsigned period)
{
    return period < DELAY_STALL ? 2 : 0;
}

static inline bool operator_multiplies(Op op)
{
    return op == OP_MUL || op == OP_UMULH || op == OP_SMULH;
}

static inline bool operator_divides(Op op)
{
    return op == OP_UDIV || op == OP_SDIV;
}
