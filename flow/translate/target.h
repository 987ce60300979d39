/* What each target adds to a bundle. */
#pragma once

#include "common/bundle.h"
#include "hls/hardware.h"
#include "translator/rewrite/rewrite.h"

typedef struct {
    const char *name;
    /* Adds the Verilog for all regions (Hardware), and tells the rewriter what it has to know. */
    void (*add_design)(Bundle *bundle, const GPtrArray *regions, RewriteOptions *options);
    void (*complete_offload)(const Hardware *hardware, Offload *offload);
    /* Adds one region's files, and its loops and edges in the manifest. */
    void (*describe)(Bundle *bundle, const Hardware *hardware, ManifestRegion *region);
} TargetParts;

extern const TargetParts circuit_parts, veal_parts;
