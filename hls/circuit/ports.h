/* Gives each access one of the ports that are free in its step. A port's multiplexer has one input
 * for each different address or datum, so accesses that share one go to the same port. */
#pragma once

#include "hls/circuit/timetable.h"

/* By node. Streams take the highest ports. */
uint8_t *ports_assign(const Timetable *timetable);
