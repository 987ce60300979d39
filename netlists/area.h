/* An amount of fabric. */
#pragma once

#include <jansson.h>
#include <stdint.h>

typedef struct {
    uint64_t luts; /* of four inputs; an ECP5's carry cell counts as two */
    uint64_t flip_flops, multipliers, block_rams;
    uint64_t lut_rams; /* of 16 x 4 bits; each takes the place of six more LUTs */
} Area;

/* Counts the ECP5 or iCE40 cells of a module in Yosys's JSON. */
Area area_of_module(const json_t *module);

/* Its LUTs, with those whose place its LUT RAMs take. */
uint64_t area_lut_places(Area area);

Area area_sum(Area a, Area b);

/* Adds the keys of summary.json to an object, and returns it. */
json_t *area_to_json(Area area, json_t *object);
