/* An accelerator made of the hand-written regions in tests/regions/. */
#pragma once

#include "common/design.h"

enum { SAMPLE_VECTOR, SAMPLE_DIVIDE, SAMPLE_REGION_COUNT };

/* With `lean`, it has only the first region, and so no divider. */
Design *sample_design(bool lean, uint32_t *identity);
