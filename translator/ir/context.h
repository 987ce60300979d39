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

/* Where a location lies in its word of the block. The flags share LOC_N's, laid out as the APSR,
 * and the parts of FPSCR share LOC_FPSCR's. Any other location has a word to itself. */
typedef struct {
    Location word;
    unsigned shift;
    uint32_t mask; /* once shifted down */
} ContextField;

/* Default NaNs, flushing to zero, other rounding, short vectors and traps. A region that reads
 * LOC_FPSCR is entered only while all of them are off. */
enum { FPSCR_MODE_BITS = 0x03f79f00 };

ContextField context_field(Location location);
LocationSet context_words(LocationSet set); /* the words that hold these locations */

int32_t context_offset(const Context *context, Location location);
int32_t context_bias_offset(const Context *context);
int32_t context_slack_offset(const Context *context, unsigned index);

/* How far below sp the block begins. Any change to a context moves all of its words. */
uint32_t context_depth(const Context *context);
