/* Ctrl-C during a simulation. The first ends the run, which still reports; a second ends binhls. */
#pragma once

#include <signal.h>

extern volatile sig_atomic_t interrupt_is_pending;

/* Until this is called, the first Ctrl-C ends binhls. */
void interrupt_catch(void);
