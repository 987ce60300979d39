/* What circuits take of the fabric, by estimate. */
#pragma once

#include "common/platform.h"

/* Of what Yosys will count. */
typedef struct {
    unsigned luts, flip_flops, multipliers;
} AreaEstimate;

/* What is left for regions beside the shell, with a margin for the estimate's error. */
AreaEstimate area_room(const Platform *platform);

void area_add(AreaEstimate *sum, AreaEstimate area);

/* The share of the room that an area takes, by the resource of which it takes most. */
double area_share(AreaEstimate area, AreaEstimate room);
