/* All that differs between the chip families on the way to a routed design. */
#pragma once

#include "netlists/board.h"

typedef struct {
    const char *top;       /* the asset that holds module `chip` */
    const char *synthesis; /* Yosys commands, up to synth's last step, which only renames cells */
    /* Assets, or NULL: the chip's versions of modules of the loop accelerator, and their cells. */
    const char *veal_modules, *veal_cells;
    const char *router, *packer;
    const char *constraints_option, *layout_option; /* the router's */

    /* A switch is this cell, with these inputs tied low and this output. */
    const char *lut, *lut_inputs[4], *lut_output;
    unsigned max_switches;
    unsigned own_switches; /* those that `chip` takes, after the edges' */
    char *(*switch_site)(unsigned index);

    /* Adds to the parameters in chip_pkg. It may be NULL. */
    bool (*add_parameters)(const Board *board, GString *package, GError **error);
    char *(*constraints)(const Board *board);
} FamilyFlow;
