#include "hls/veal/geometry.h"

#include "common/array.h"

#include <string.h>

VealGeometry geometry_of(const Platform *platform)
{
    return (VealGeometry){.ccas = (uint8_t)platform->veal.ccas,
                          .integer_units = (uint8_t)platform->veal.integer_units,
                          .registers = (uint8_t)platform->veal.registers,
                          .max_interval = (uint8_t)platform->veal.max_interval,
                          .load_streams = (uint8_t)platform->veal.load_streams,
                          .load_generators = (uint8_t)platform->veal.load_generators,
                          .store_streams = (uint8_t)platform->veal.store_streams,
                          .store_generators = (uint8_t)platform->veal.store_generators,
                          .clock_divider = (uint8_t)platform->fabric.clock_divider};
}

static void set_parameter(DesignFile *top, const char *name, unsigned value)
{
    g_autofree char *pattern = g_strdup_printf("(?<=localparam int %s = )[0-9]+", name);
    g_autofree char *number = g_strdup_printf("%u", value);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *old = top->text;
    top->text = g_regex_replace_literal(regex, old, -1, 0, number, 0, NULL);
}

void geometry_apply(Design *design, const Platform *platform)
{
    VealGeometry geometry = geometry_of(platform);
    FOR_EACH (DesignFile, file, design->files) {
        if (strcmp(file->path, DESIGN_TOP_PATH) != 0)
            continue;
        set_parameter(file, "CCAS", geometry.ccas);
        set_parameter(file, "INTEGER_UNITS", geometry.integer_units);
        set_parameter(file, "REGISTERS", geometry.registers);
        set_parameter(file, "MAX_INTERVAL", geometry.max_interval);
        set_parameter(file, "LOAD_STREAMS", geometry.load_streams);
        set_parameter(file, "LOAD_GENERATORS", geometry.load_generators);
        set_parameter(file, "STORE_STREAMS", geometry.store_streams);
        set_parameter(file, "STORE_GENERATORS", geometry.store_generators);
        set_parameter(file, "CLOCK_DIVIDER", geometry.clock_divider);
    }
}

Design *geometry_design(const Platform *platform)
{
    static const char *const folders[] = {"rtl/dataflow", "rtl/shell", "rtl/stream", "rtl/veal"};
    g_autoptr(Design) library = design_new();
    for (unsigned i = 0; i < G_N_ELEMENTS(folders); i++)
        design_add_assets(library, folders[i]);
    Design *design = design_new();
    FOR_EACH (DesignFile, file, library->files)
        design_add(design,
                   strcmp(file->path, "rtl/veal/accelerator.sv") ? file->path : DESIGN_TOP_PATH,
                   file->text);
    geometry_apply(design, platform);
    return design;
}
