/* The memory behind the accelerator's four ports. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Ports Ports;

/* An access of 1, 2 or 4 bytes that takes no time. False if memory refuses it. */
bool ports_load(Ports *ports, uint32_t address, unsigned bytes, uint32_t *value);
bool ports_store(Ports *ports, uint32_t address, unsigned bytes, uint32_t value);
