/* Turns a design into a shared object that exports a Bridge, by way of a cache. */
#pragma once

#include "common/design.h"

/* Returns the object's path. With `traced`, it can write waves, and must. */
char *compile_design(const Design *design, bool traced, GError **error);
