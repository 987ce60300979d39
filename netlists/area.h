/* An amount of fabric. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t luts; /* of four inputs; an ECP5's carry cell counts as two */
    uint64_t flip_flops, multipliers, block_rams;
    uint64_t lut_rams; /* of 16 x 4 bits; each takes the place of six more LUTs */
} Area;
