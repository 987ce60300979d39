/* Synthesis for ECP5 cells, with Yosys. The template is the whole accelerator, with an empty socket
 * for each partial. Nothing is optimised across a socket, so a partial can be replaced alone. */
#pragma once

#include "netlists/area.h"
#include "netlists/step.h"

/* ABC then works beside the inputs, so a kill leaves nothing in the folder for temporary files. */
#define SYNTHESIS_PROLOGUE "scratchpad -set abc.nocleanup 1\n"

typedef struct {
    char *name;   /* "template", or an edge such as "0x8400/c0_c2" */
    char *module; /* in Verilog and in the netlist */
    char *path;   /* of its Yosys JSON, in the bundle */
    Area area;
} Netlist;

/* Netlist: the template and then the partials, with no area yet. */
GArray *synthesis_list_netlists(const Design *design);

/* Adds the netlists and Yosys's log to the bundle, and returns the same list with their areas. */
GArray *synthesis_run(const Design *design, Bundle *bundle, Progress *progress, GError **error);

Area synthesis_total_area(const GArray *netlists);

/* Runs any Yosys script beside a design's files. */
ToolStep *synthesis_step(const Design *design, const char *script, Progress *progress,
                         GError **error);

/* A new reference to one module of a netlist that the script wrote. */
json_t *synthesis_read_module(const ToolStep *step, const char *path, const char *name,
                              GError **error);
