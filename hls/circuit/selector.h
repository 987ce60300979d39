/* A one-hot multiplexer under construction. A value that is offered several times is one input. */
#pragma once

#include "hls/circuit/signals.h"

typedef struct {
    unsigned bits;
    GArray *inputs;
} Selector;

Selector selector_new(unsigned bits);
void selector_clear(Selector *selector);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Selector, selector_clear)

/* Only the low `bits` of the value matter. Selects are texts of signals.h, and exclude each other.
 */
void selector_offer(Selector *selector, Signals *signals, const char *select, Signal value,
                    unsigned bits);

const char *selector_any(const Selector *selector, Signals *signals); /* that some select is high */

/* The chosen value, or 0 if there is none. */
const char *selector_value(const Selector *selector, Signals *signals, const char *indent);

/* The same, but anything if there is none, which is smaller. */
const char *selector_value_if_any(const Selector *selector, Signals *signals, const char *indent);

unsigned selector_luts(const Selector *selector, bool zero_if_none);
