/* Interleaves the iterations of an outer loop, where a floating-point recurrence leaves most steps
 * of its inner loop idle. Nothing is reassociated.
 *
 * The inner loop gets further *lanes*. While the first runs as before, lane k works on the inner
 * loop of the k-th next outer iteration, and stops short of its last trip. When that iteration
 * comes, its inner loop starts from where the lane got to. A store to any address between the least
 * and the greatest that a lane's load has read makes the lane's work void.
 *
 * Needs:   a simplified graph without tokens. A nest qualifies if its inner loop only loads, its
 *          addresses and length do not depend on what it loads, and all that it starts from can be
 *          worked out for later outer iterations without memory.
 * Ensures: a simplified graph, which loads only what the program would come to load.
 * Returns true if the graph changed. */
#pragma once

#include "hls/circuit/float_plan.h"
#include "translator/analysis/analysis.h"

bool interleave_nests(Graph *graph, const Analysis *analysis, FloatPlan floats);
