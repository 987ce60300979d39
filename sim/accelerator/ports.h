/* The memory behind the accelerator's four ports: the core's data cache, in fabric cycles.
 *
 * An access takes effect in the cycle it is accepted, loads before stores; only its answer comes
 * later. A port serves its accesses in order, one in a cycle, or in two if it crosses a word
 * boundary. Misses are served one at a time in the order of acceptance. Each blocks its own port,
 * and any access to the line on its way, while hits on other ports go on. */
#pragma once

#include "common/platform.h"
#include "sim/accelerator/bridge.h"

/* These behave as the functions of sim/machine.h with the same names. */
typedef struct {
    bool (*load)(void *data, uint32_t address, unsigned bytes, uint32_t *value);
    bool (*store)(void *data, uint32_t address, unsigned bytes, uint32_t value);
    uint32_t (*cache_access)(void *data, uint32_t address, unsigned bytes, bool write);
    void *data;
    bool (*may_store)(void *data, uint32_t address, unsigned bytes); /* only a board asks */
} PortMemory;

typedef struct Ports Ports;

/* A stall seed other than 0 adds random back-pressure and delays. */
Ports *ports_new(const PortMemory *memory, const Platform *platform, uint32_t stall_seed);
void ports_free(Ports *ports);

/* An access of 1, 2 or 4 bytes that takes no time. False if memory refuses it. */
bool ports_load(Ports *ports, uint32_t address, unsigned bytes, uint32_t *value);
bool ports_store(Ports *ports, uint32_t address, unsigned bytes, uint32_t value);
bool ports_may_store(Ports *ports, uint32_t address, unsigned bytes);

/* Sets memory's pins for a cycle. No cycle may be skipped while an answer is owed. */
void ports_answer(Ports *ports, uint64_t cycle, Pins *pins);

/* Takes the requests made in that cycle. Returns NULL, or the rule that they break. */
const char *ports_accept(Ports *ports, uint64_t cycle, const Pins *pins);
