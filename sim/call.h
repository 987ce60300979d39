/* Runs one function in place of the whole program. On bare metal the call starts at once, since
 * start-up code may wait for hardware that is not there. On Linux it replaces main(), so that the
 * C library is ready. The run ends when it returns, with the low byte of r0 as the exit status. */
#pragma once

#include "sim/system.h"

typedef struct Call Call;

/* Free it with g_free(). */
Call *call_new(Machine *machine, GError **error);

/* Returns true if the stop was the call's own. */
bool call_resume(Call *call, Stop stop);
