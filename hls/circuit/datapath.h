/* The area of a region's operators together, which is less than the sum of their costs. */
#pragma once

#include "hls/circuit/area.h"
#include "hls/circuit/timetable.h"

/* Without registers and shared units, and without the multiplexers of mus and ports. */
AreaEstimate datapath_area(const Timetable *timetable);
