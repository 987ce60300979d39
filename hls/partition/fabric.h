/* What circuits take of the fabric, by estimate. */
#pragma once

#include "common/platform.h"
#include "hls/circuit/template.h"

/* What is left for regions beside the shell, with a margin for the estimate's error. */
AreaEstimate fabric_room(const Platform *platform);

void fabric_add(AreaEstimate *sum, AreaEstimate area);

/* The share of the room that an area takes, by the resource of which it takes most. */
double fabric_share(AreaEstimate area, AreaEstimate room);
