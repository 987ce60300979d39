/* Synthesis, placement and routing of a whole chip. */
#pragma once

#include "netlists/area.h"
#include "netlists/chip.h"
#include "netlists/critical_path.h"
#include "netlists/step.h"

/* One of the chip's kinds of cell, of which the design needs more than there are. */
typedef struct {
    const char *resource; /* "LUTs", "flip-flops", "multipliers" or "block RAMs" */
    uint64_t needed, available;
} Shortage;

typedef struct {
    Area area;
    char *synthesis_log, *routing_log;
    Shortage shortage; /* if it has a resource, the design does not fit, and the rest is empty */
    bool is_crowded;   /* the cells fit but the wires do not, and the rest is empty */
    char *layout;      /* the router's text, which a packer takes */
    char *log_path;    /* of the routing log, in the cache */
    double fmax_mhz;
    GArray *critical_path; /* PathPoint */
} Routing;

/* A design that is too large, too crowded or too slow is a result, and no error. */
Routing *routing_run(const Chip *chip, unsigned seed, Progress *progress, GError **error);

void routing_free(Routing *routing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Routing, routing_free)
