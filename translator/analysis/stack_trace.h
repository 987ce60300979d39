/* The abstract interpretation behind stack.h. */
#pragma once

#include "translator/analysis/stack.h"

/* Fills in at_block, frame_bytes, and the offset, size and direction of each site. A stack
 * address that is saved and restored, as a frame pointer is, is followed through memory, except
 * through the spans in `in_memory`. Returns false, with *culprit set, if sp is lost. */
bool stack_trace(const Region *region, const GArray *in_memory, Stack *stack, CodeAddress *culprit);
