/* Turns a design into a shared object that exports a Bridge, by way of a cache. */
#pragma once

#include "common/design.h"
#include "sim/accelerator/bridge.h"

/* Returns the object's path. With `traced`, it can write waves, and must. */
char *compile_design(const Design *design, bool traced, GError **error);

/* The same, and loads it. */
const Bridge *compile_and_load(const Design *design, bool traced, GError **error);
