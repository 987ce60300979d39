/* A region's stub, in three parts: assembly that saves registers; a C function, made of
 * runtime/offload.h and the dependence test, that it falls into; and at each of that function's
 * ends, assembly that restores the registers and jumps back to the program. The C is compiled
 * first, so that the assembly saves no register that the compiler has not used. */
#pragma once

#include "translator/rewrite/offload.h"
#include "translator/rewrite/patch.h"
#include "translator/rewrite/relocate.h"
#include "translator/rewrite/toolchain.h"

typedef struct {
    const Offload *offload;
    unsigned number;
    const Patch *patch;
    uint32_t state;         /* the address of its RegionState */
    uint32_t memory_offset; /* of its test's memory, from the start of the runtime's data */
} Stub;

Target stub_label(CodeAddress entry);
Target stub_exit_label(const Image *image, CodeAddress entry, unsigned exit);

void stub_write_source(const Stub *stub, const Image *image, GString *source);

/* Defines the macros that the compiled function expands. */
void stub_emit(const Stub *stub, const Relocator *relocator, Toolchain *toolchain,
               Assembly *assembly);

/* What it takes to remember the inputs of a region's dependence test. */
unsigned stub_memory_bytes(const Offload *offload);
