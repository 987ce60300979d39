/* Finds the pipelines that leave ports idle, and could therefore pass one iteration in each cycle
 * by doing several of the program's iterations in one of their own. */
#pragma once

#include "hls/circuit/timetable.h"
#include "translator/analysis/region.h"

/* Whether it is worth a try to double the iterations in the pipeline of an innermost loop. */
bool unrolling_may_gain(const Timetable *timetable, const Region *region, unsigned header);
