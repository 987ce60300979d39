/* What board.c does for the firmware. */
#pragma once

#include <stdint.h>

extern volatile uint32_t ticks; /* counted by an interrupt */

/* Prints a line on the debugger's console. */
void report(uint32_t value);

/* When it returns, the debugger stops with its result. */
int main(void);
