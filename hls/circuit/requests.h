/* A region's side of the contract with the shell: all its outputs, gathered from its hyperblocks.
 */
#pragma once

#include "hls/circuit/signals.h"

typedef struct {
    unsigned luts;
    unsigned stream_ports; /* a set */
    bool divides;
} Requests;

Requests requests_print(Signals *signals, const Timetable *timetable, GString *out);
