/* Puts regions, the library and a generated top module together into one design. */
#pragma once

#include "common/address.h"
#include "common/design.h"
#include "hls/circuit/float_instance.h"

typedef struct {
    const char *name; /* "c0_c2", for module region_8400_c0_c2 */
    const char *text;
} AcceleratorPartial;

typedef struct {
    CodeAddress entry; /* the module is region_8400, after the entry's byte address */
    const char *text;  /* its template, with the ports of rtl/shell/README.md */
    const AcceleratorPartial *partials;
    unsigned partial_count;
    unsigned edge_count;   /* at most 32; the higher bits of edges_i are 0 */
    unsigned stream_ports; /* bit n: it may raise stream_o[n] */
    bool divides, has_float_units;
    FloatKinds shared_units; /* its template has ports for these */
    bool is_relayed;         /* scheduled for rtl/shell/shell_relay.sv, as all are or none */
} AcceleratorRegion;

/* The registers number the regions in the order given; there are 1 to ACCELERATOR_MAX_REGIONS.
 * Sets *identity to what the claim register will answer. */
Design *accelerator_generate(const AcceleratorRegion *regions, unsigned count, uint32_t *identity);
