/* From a region's analysis to everything that a bundle needs of its circuit. */
#pragma once

#include "hls/circuit/circuit.h"

/* An error says why the region has to stay in software. */
bool circuit_build(Circuit *circuit, const HardwareOptions *options, GError **error);
