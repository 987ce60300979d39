/* Puts the regions' hardware, their stubs and the patched program together as a bundle, in memory.
 */
#pragma once

#include "flow/program.h"
#include "hls/hardware.h"
#include "translator/rewrite/rewrite.h"

typedef struct {
    RewritePlace code, data; /* where the runtime goes, on bare metal */
    const GArray *excluded;  /* Cut: code that no patch may touch; or NULL */
} Placement;

/* `regions` holds Hardware, all of one target, and may be empty. */
Bundle *assemble_bundle(const Program *program, Code *code, const GPtrArray *regions,
                        Placement placement, GError **error);
