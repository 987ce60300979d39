/* The design-space exploration of Clark et al., section 3. Each resource of the loop accelerator
 * varies alone, while the others stay as the platform has them. */
#pragma once

#include "flow/program.h"
#include "sim/machine.h"

#include <jansson.h>

/* One thing to measure: a program's cycles on a platform, or else the accelerator's area. */
typedef struct {
    char key[17]; /* a digest of all that the result depends on */
    const Platform *platform;
    const Program *program; /* or NULL */
} SweepPoint;

typedef struct {
    char *resource; /* a key of the platform's [veal] */
    unsigned value;
    Platform platform;
    GArray *points; /* SweepPoint: one for each program, and then the area */
} SweepVariant;

typedef struct {
    GPtrArray *programs; /* Program */
    GPtrArray *variants; /* SweepVariant; those of one resource are neighbours */
    MachineOptions run;
    char *build, *files; /* digests of binhls itself, and of the folders that programs may reach */
} Sweep;

/* Takes the programs. Each of `ranges` is RESOURCE=VALUE,VALUE,...; NULL sweeps them all.
 * `folder` is where the results will go. */
Sweep *sweep_new(GPtrArray *programs, const Platform *platform, char *const *ranges,
                 const MachineOptions *run, const char *folder, GError **error);
void sweep_free(Sweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweep, sweep_free)

/* SweepPoint: each that has no result yet, once. `results` maps keys to results. */
GArray *sweep_open_points(const Sweep *sweep, const json_t *results);

/* An object with the point's key and its figures. */
json_t *sweep_measure(const Sweep *sweep, const SweepPoint *point, GError **error);
