/* Arm semihosting 2.0: the calls by which a bare-metal program asks its debugger for files, its
 * arguments, the time and an exit. */
#pragma once

#include "sim/system.h"

typedef struct {
    Machine *machine;
    uint32_t stack_top;
    int last_error;
} Semihosting;

/* Serves the call if that is why the core stopped. */
bool semihosting_serve(Semihosting *host, Stop stop);
