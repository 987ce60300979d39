/* A Cortex-M's exceptions, which Unicorn leaves to its user: SysTick, PendSV and SVCall. They all
 * have one priority, so a handler is never interrupted. */
#pragma once

#include "sim/system.h"

typedef struct {
    Machine *machine;
    uint32_t vector_table;
    uint32_t active;  /* the number of the exception being handled, or 0 */
    uint32_t pending; /* a bit for each number */

    uint32_t tick_control, tick_reload;
    uint64_t next_tick; /* when the counter next reaches zero */
} Exceptions;

/* Any address but those of their registers reads as 0, and ignores writes. */
uint32_t exceptions_read(Exceptions *exceptions, uint32_t address);
void exceptions_write(Exceptions *exceptions, uint32_t address, uint32_t value);

/* Returns true if the stop was a supervisor call or a handler's return. */
bool exceptions_handle(Exceptions *exceptions, Stop stop);

/* When an interrupt is or will be pending, or NEVER. */
uint64_t exceptions_next(Exceptions *exceptions);

/* Enters a pending handler if the core allows. Returns when to try again. */
uint64_t exceptions_deliver(Exceptions *exceptions);
