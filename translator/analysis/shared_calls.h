/* Which calls of a function can go to one copy of their callee.
 *
 * That copy returns as any computed jump does, by comparing the address, so any choice here is
 * right. It costs what the analysis knows of the arguments, and the cycles of the joins. */
#pragma once

#include "translator/analysis/code.h"
#include "translator/analysis/frequency.h"

/* CodeAddress, sorted: a direct call, and the others to the same callee from its function, or from
 * `loop` if that is not NULL. A callee that is too small to be worth it leaves only the call
 * itself. `frequency` is the caller's, or NULL. */
GArray *shared_calls_find(Code *code, const Instruction *call, const CodeLoop *loop,
                          const Frequency *frequency, uint64_t cold_below);
