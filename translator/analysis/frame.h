/* Which registers point into the stack frame. These are hints: they assume that calls keep sp and
 * r4 to r11, and see only the paths that discovery has found, so their user checks at run time. */
#pragma once

#include "translator/analysis/code.h"

/* Whether reg == sp + *offset whenever the instruction is about to execute. */
bool frame_register_offset(Code *code, CodeAddress at, Location reg, int32_t *offset);

/* A new sorted array of the distinct offsets (int32_t), from sp at this instruction, of the stack
 * addresses that its function uses other than as the base of an access at a constant offset.
 * Arrays and address-taken locals begin, or end, at these. */
GArray *frame_escapes(Code *code, CodeAddress at);
