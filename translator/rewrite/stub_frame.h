/* How a stub saves and restores the program's registers. Its stack, from the entry's sp downwards:
 *
 *     frames of inlined callees | context block | early spills | late spills | the C function's own
 *
 * Early spills free the scratch registers. Late ones free what else the C function changes, so an
 * entry that takes the shortcut does not pay for them. */
#pragma once

#include "translator/rewrite/stub.h"

/* r0 to r6, and ip. Firmware may reserve any other register for its interrupts. */
enum { STUB_NEVER_RESERVED = 0x107f };

typedef struct {
    const Stub *stub;
    const Context *context;
    const Relocator *relocator;
    Assembly *assembly;
    CompiledFunction function;
    LocationSet live;    /* at the entry */
    LocationSet scratch; /* free once the early spills are made; always has the condition flags */
    Location vehicle;    /* the scratch register for what cannot be stored directly */
    LocationSet stored;  /* saved in the context block */
    LocationSet early, late;
} StubFrame;

StubFrame stub_frame_new(const Stub *stub, const Relocator *relocator, CompiledFunction function,
                         Assembly *assembly);

/* What it takes to make a register scratch, in cycles of an offload that leaves by exit 0. */
unsigned stub_frame_cost_of(const StubFrame *frame, Location location);
void stub_frame_plan(StubFrame *frame, LocationSet scratch, Location vehicle);

/* The core's registers, and then the floating-point inputs. */
void stub_frame_save(const StubFrame *frame);
void stub_frame_save_floats(const StubFrame *frame);

/* From sp, after the early spills, to a word at an offset from the entry's sp. */
int32_t stub_frame_offset(const StubFrame *frame, int32_t offset);

/* Makes the late spills, and passes the context block in r0. `status`, unless it is LOC_PC, is the
 * scratch register to pass in r1. */
void stub_frame_enter_function(const StubFrame *frame, Location status);

/* Undoes what the C function did to the registers that matter at an exit, or for NULL at the entry.
 */
void stub_frame_leave_function(const StubFrame *frame, const RegionExit *exit);

/* These restore the program's state, and jump to it. */
void stub_frame_decline(const StubFrame *frame);
void stub_frame_exit(const StubFrame *frame, unsigned number);

/* Where a declined entry goes on. */
Target stub_frame_software(const StubFrame *frame);
