/* A region's stub, in three parts: assembly that saves registers; a C function, made of
 * runtime/offload.h and the dependence test, that it falls into; and at each of that function's
 * ends, assembly that restores the registers and jumps back to the program. The C is compiled
 * first, so that the assembly saves no register that the compiler has not used. An entry that needs
 * no test can go round the function: see shortcut.h. */
#pragma once

#include "translator/rewrite/offload.h"
#include "translator/rewrite/patch.h"
#include "translator/rewrite/relocate.h"
#include "translator/rewrite/toolchain.h"

typedef struct {
    const Image *image;
    const Offload *offload;
    unsigned number;
    const Patch *patch;
    uint32_t identity;
    uint32_t window;                      /* on bare metal, the accelerator's address */
    uint32_t data;                        /* the address of the RuntimeState */
    uint32_t state_offset, memory_offset; /* from there to its RegionState and its test's memory */
} Stub;

Target stub_label(CodeAddress entry);
Target stub_exit_label(const Image *image, CodeAddress entry, unsigned exit);
bool stub_runs_in_thumb(const Image *image, CodeAddress entry);

/* Defines the macros that the compiled function expands. */
void stub_emit(const Stub *stub, const Relocator *relocator, Toolchain *toolchain,
               Assembly *assembly);
