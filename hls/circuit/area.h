/* What circuits take of the fabric, by estimate. */
#pragma once

#include "common/platform.h"

/* Of what Yosys will count. */
typedef struct {
    unsigned luts, flip_flops, multipliers;
    uint32_t shared_units; /* FloatKinds: these come on top, once for all regions that use them */
} AreaEstimate;

/* What is left for regions beside the shell, with a margin for the estimate's error. */
AreaEstimate area_room(const Platform *platform);

void area_add(AreaEstimate *sum, AreaEstimate area);

/* Of the shared units alone, and with them. Neither result has any left to add. */
AreaEstimate area_of_shared(uint32_t shared_units);
AreaEstimate area_with_shared(AreaEstimate area);

/* The share of the room that an area takes, by the resource of which it takes most, without
 * shared units. */
double area_share(AreaEstimate area, AreaEstimate room);
