/* Synthesis for ECP5 cells, with Yosys. The template is the whole accelerator, with an empty socket
 * for each partial. Nothing is optimised across a socket, so a partial can be replaced alone. */
#pragma once

#include "common/design.h"
#include "netlists/area.h"

#define NETLISTS_FOLDER "netlists/"

typedef struct {
    char *name;   /* "template", or an edge such as "0x8400/c0_c2" */
    char *module; /* in Verilog and in the netlist */
    char *path;   /* of its Yosys JSON, in the bundle */
    Area area;
} Netlist;

/* Netlist: the template and then the partials, with no area yet. */
GArray *synthesis_list_netlists(const Design *design);

/* Adds the netlists and Yosys's log to the bundle, and returns the same list with their areas. */
GArray *synthesis_run(const Design *design, Bundle *bundle, GError **error);

Area synthesis_total_area(const GArray *netlists);
