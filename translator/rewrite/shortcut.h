/* The way through a stub for an entry that needs no test: its region has none, or the test's inputs
 * are as when it last passed. It makes the same steps as runtime/offload.h, but in assembly, since
 * no compiler can know which of the program's registers cost least to borrow, or compare the rest
 * where they are. Changed inputs, and a run that was short or took a rare exit, go on to the C
 * function. */
#pragma once

#include "translator/rewrite/stub_frame.h"

/* Circuits have one, in A32 and Thumb-2. */
bool shortcut_applies(const Stub *stub);

/* Plans the frame, and emits all of the stub that comes before the C function. */
void shortcut_emit(StubFrame *frame);

/* It has the likeliest exits, and for those the C function rejoins it. */
bool shortcut_has_exit(const Stub *stub, unsigned exit);
Target shortcut_exit_label(const Stub *stub, unsigned exit);
