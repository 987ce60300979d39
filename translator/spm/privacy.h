/* Whether a call tree does the same wherever its frames lie. It does if, on every path, their
 * addresses only lead to memory or are compared with each other.
 *
 * That rules out storing one, as for a DMA engine; comparing one with any other address, as a
 * garbage collector, a guard of the stack's depth and sbrk do; and returning anything made of one.
 */
#pragma once

#include "translator/analysis/code.h"

/* False too if the tree's depth is unbounded (frames.h). */
bool frames_are_private(Code *code, CodeAddress function);
