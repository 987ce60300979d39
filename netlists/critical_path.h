/* The router's slowest path, told in terms of the ARM code. */
#pragma once

#include "common/design.h"

#include <jansson.h>

typedef struct {
    double nanoseconds; /* when the signal arrives, from the clock edge */
    char *signal;       /* "v12" in a region, or a path such as "shell.ports[0].port.address" */
    uint32_t region;    /* the byte address of its entry, if is_in_region */
    bool is_in_region;
    uint32_t address;  /* of the instruction */
    char *instruction; /* "smulbb lr, lr, r2", or NULL */
} PathPoint;

/* PathPoint: the named signals along the path. `report` is nextpnr's, and `module` the netlist that
 * it was given, which Yosys built from `design`. */
GArray *critical_path_trace(const json_t *report, const json_t *module, const Design *design);
