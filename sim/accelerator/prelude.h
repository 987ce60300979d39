/* Comes first in all C++ that Verilator's runtime and models are built from, and is precompiled.
 * Left alone, the runtime would print on standard output, which is the simulated program's, and
 * abort the process. bridge.cpp has the replacements. */
#ifndef BINHLS_PRELUDE
#define BINHLS_PRELUDE

int bridge_printf(const char *format, ...);
void bridge_charge(unsigned iterations, unsigned ports, unsigned recurrences,
                   unsigned memory_order);

#define VL_PRINTF bridge_printf
#define VL_USER_FATAL
#define VL_USER_STOP

#include "verilated.h"
#include "verilated_vcd_c.h"

#endif
