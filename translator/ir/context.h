/* The context block: where a stub leaves the live values for a circuit, and finds the results.
 * It lies on the stack, below the frames of inlined callees, so one value, sp at the region's
 * entry, tells the circuit where everything is. All offsets are from that sp. */
#pragma once

#include "common/address.h"
#include "translator/ir/transfer.h"

typedef struct {
    LocationSet inputs;   /* read by the circuit or by the dependence test; never sp */
    LocationSet outputs;  /* written by the circuit, at every exit; never sp */
    bool needs_bias;      /* the load bias of a position-independent program is an input */
    unsigned slack_count; /* words that the dependence test hands to the circuit */
    uint32_t frame_bytes; /* stack below sp that the region's own code may use */
} Context;

typedef struct {
    CodeAddress address; /* where the program goes on; never inside an IT block */
    int32_t sp_offset;   /* sp there, relative to sp at the entry */
    LocationSet live;    /* what the program may read from there on */
} RegionExit;

/* A register or LOC_TLS has a word to itself. All flags share one word, laid out as the APSR. */
int32_t context_offset(const Context *context, Location location);
int32_t context_bias_offset(const Context *context);
int32_t context_slack_offset(const Context *context, unsigned index);
unsigned context_flag_bit(Location flag);

/* How far below sp the block begins. Any change to a context moves all of its words. */
uint32_t context_depth(const Context *context);
