/* The Verilog of an integer product. At a clock for which one step is too short, it is staged: each
 * of the chip's multipliers fills a register with a partial product, and the next step adds those.
 */
#pragma once

#include "hls/circuit/signals.h"

typedef struct {
    Op op;
    Signal in[2];
    unsigned bits;
    bool is_staged;
    const char *name; /* from which those of its registers are made */
} Product;

/* Prints the first stage, if there are two, and returns the expression of the result. */
const char *product_print(Signals *signals, const Product *product, GString *out);
