/* Turns a design into a shared object that exports a Bridge, by way of a cache. */
#pragma once

#include "common/design.h"
#include "sim/accelerator/bridge.h"

/* With `traced`, the model can write waves, and must. */
const Bridge *compile_and_load(const Design *design, bool traced, GError **error);
