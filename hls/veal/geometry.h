/* The loop accelerator that a platform describes. */
#pragma once

#include "common/design.h"
#include "common/platform.h"
#include "runtime/veal/map.h"

VealGeometry geometry_of(const Platform *platform);

/* Its Verilog, which is the same for every program. */
Design *geometry_design(const Platform *platform);

/* Gives such a design, perhaps from an older bundle, the geometry of another platform. */
void geometry_apply(Design *design, const Platform *platform);
