/* Records offloads for the test bench of an export, while another engine runs them. */
#pragma once

#include "sim/accelerator/engine.h"

typedef struct {
    GString *text;                          /* as flow/export/template/README.md describes it */
    unsigned runs[ACCELERATOR_MAX_REGIONS]; /* of each region */
} Offloads;

/* Keeps a region's first run with each set of edges and each exit, up to a few. The recorder owns
 * `inner`. The other arguments must outlive it. */
Engine *recorder_new(Engine *inner, const Platform *platform, Offloads *offloads);
