#pragma once

#include "hls/circuit/signals.h"

/* Appends the wire that computes a pure node, other than a division, in its step. */
void expression_print(Signals *signals, const Timetable *timetable, NodeId id, GString *out);
