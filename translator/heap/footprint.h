/* What a function calls and touches, as far as its own instructions show. */
#pragma once

#include "translator/analysis/code.h"

typedef struct {
    GArray *callees; /* CodeAddress: where it goes on to, other than by a call that never returns */
    GArray *mentions; /* CodeAddress: those calls, and the code whose address it takes */
    GArray *loaded;   /* uint32_t: static variables */
    GArray *stored;   /* likewise */
    uint32_t header;  /* a bit for each of the words below a block that it loads */
    bool calls_malloc;
    bool only_inspects; /* it calls nothing, stores only to the stack, and reads no block's contents
                         */
} Footprint;

typedef struct {
    Code *code;
    const GArray *starts; /* CodeAddress, sorted: of all functions */
    Location argument;    /* a block is what this register holds at the start */
    CodeAddress malloc;   /* or what this returns */
} FootprintSetting;

Footprint *footprint_of(const FootprintSetting *setting, CodeAddress start);
void footprint_free(Footprint *footprint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Footprint, footprint_free)
