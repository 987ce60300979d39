#include "hls/veal/geometry.h"

#include "common/array.h"
#include "hls/float_units.h"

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
                          .clock_divider = (uint8_t)platform->fabric.clock_divider,
                          .float_units = (uint8_t)platform->veal.float_units,
                          .float_registers = (uint8_t)platform->veal.float_registers};
}

void geometry_apply(Design *design, const Platform *platform)
{
    VealGeometry geometry = geometry_of(platform);
    design_set_parameter(design, "CCAS", geometry.ccas);
    design_set_parameter(design, "INTEGER_UNITS", geometry.integer_units);
    design_set_parameter(design, "REGISTERS", geometry.registers);
    design_set_parameter(design, "MAX_INTERVAL", geometry.max_interval);
    design_set_parameter(design, "LOAD_STREAMS", geometry.load_streams);
    design_set_parameter(design, "LOAD_GENERATORS", geometry.load_generators);
    design_set_parameter(design, "STORE_STREAMS", geometry.store_streams);
    design_set_parameter(design, "STORE_GENERATORS", geometry.store_generators);
    design_set_parameter(design, "CLOCK_DIVIDER", geometry.clock_divider);
    design_set_parameter(design, "FLOAT_UNITS", geometry.float_units);
    design_set_parameter(design, "FLOAT_REGISTERS", geometry.float_registers);
}

Design *geometry_design(const Platform *platform)
{
    static const char *const folders[] = {"rtl/dataflow", FLOAT_UNITS_FOLDER, "rtl/shell",
                                          "rtl/stream", "rtl/veal"};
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
