/* The Verilog of a whole accelerator, as it lies in a bundle. It needs no other file, so a bundle
 * outlives the binhls that made it.
 *
 *     rtl/accelerator.sv               the top module
 *     rtl/shell/, rtl/stream/, ...     a copy of the library
 *     regions/0x8400/template.sv       module region_8400
 *     regions/0x8400/partial/c0_c2.sv  module region_8400_c0_c2
 */
#pragma once

#include "common/bundle.h"
#include "common/process.h"

#define DESIGN_TOP_MODULE "accelerator"
#define DESIGN_TOP_PATH "rtl/accelerator.sv"

typedef struct {
    char *path; /* relative to the bundle */
    char *text;
} DesignFile;

typedef struct {
    GArray *files; /* DesignFile, in the order that tools need: packages first, then by path */
} Design;

Design *design_new(void);
void design_add(Design *design, const char *path, const char *text);

/* Adds the Verilog that binhls carries below a folder such as "rtl/board". */
void design_add_assets(Design *design, const char *folder);

/* Every Verilog file of a bundle. Fails if the top module is not among them. */
Design *design_from_bundle(const Bundle *bundle, GError **error);
void design_add_to_bundle(const Design *design, Bundle *bundle);

/* Changes a `localparam int` of the top module, if it has that one. */
void design_set_parameter(Design *design, const char *name, unsigned value);

/* Takes the floating-point units out of a loop accelerator if no loop of its bundle uses them. They
 * are most of its logic, and no cycle then depends on them. */
void design_drop_idle_units(Design *design, const Manifest *manifest);

bool design_write(const Design *design, const Scratch *scratch, GError **error);

/* All paths in order, each followed by the separator. */
char *design_file_list(const Design *design, const char *separator);

/* SHA-256 of all paths and texts, in hexadecimal. */
char *design_hash(const Design *design);

void design_free(Design *design);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Design, design_free)
