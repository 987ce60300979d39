#include "netlists/area.h"

#include <glib.h>

/* An iCE40's carry logic lies beside a LUT that is counted already. */
static const struct {
    const char *types;
    Area area;
} CELLS[] = {
    {"LUT4", {.luts = 1}},
    {"TRELLIS_FF", {.flip_flops = 1}},
    {"CCU2C", {.luts = 2}},
    {"MULT18X18D", {.multipliers = 1}},
    {"*DP*16KD", {.block_rams = 1}},
    {"TRELLIS_DPR16X4", {.lut_rams = 1}},
    {"SB_LUT4", {.luts = 1}},
    {"SB_DFF*", {.flip_flops = 1}},
    {"SB_RAM40_4K*", {.block_rams = 1}},
};

Area area_of_module(const json_t *module)
{
    Area total = {0};
    const char *name;
    json_t *cell;
    json_object_foreach (json_object_get(module, "cells"), name, cell) {
        const char *type = json_string_value(json_object_get(cell, "type"));
        for (unsigned i = 0; type && i < G_N_ELEMENTS(CELLS); i++)
            if (g_pattern_match_simple(CELLS[i].types, type))
                total = area_sum(total, CELLS[i].area);
    }
    return total;
}

uint64_t area_lut_places(Area area)
{
    enum { LUTS_IN_RAM = 6 };
    return area.luts + LUTS_IN_RAM * area.lut_rams;
}

Area area_sum(Area a, Area b)
{
    return (Area){a.luts + b.luts, a.flip_flops + b.flip_flops, a.multipliers + b.multipliers,
                  a.block_rams + b.block_rams, a.lut_rams + b.lut_rams};
}

json_t *area_to_json(Area area, json_t *object)
{
    json_object_set_new(object, "luts", json_integer((json_int_t)area.luts));
    json_object_set_new(object, "flip_flops", json_integer((json_int_t)area.flip_flops));
    json_object_set_new(object, "multipliers", json_integer((json_int_t)area.multipliers));
    json_object_set_new(object, "block_rams", json_integer((json_int_t)area.block_rams));
    json_object_set_new(object, "lut_rams", json_integer((json_int_t)area.lut_rams));
    return object;
}
