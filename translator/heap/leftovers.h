/* What would still run of an allocator after its known entry points have been redirected. */
#pragma once

#include "translator/analysis/code.h"

/* A new sorted array of CodeAddress: the functions that the program can reach, and that read the
 * old allocator's variables or its blocks' headers. `entries` holds HeapEntry, malloc first. The
 * functions in `accounted` (CodeAddress, sorted) are taken to be harmless, with all that they call.
 */
GArray *leftovers_find(Code *code, const GArray *entries, const GArray *accounted);
