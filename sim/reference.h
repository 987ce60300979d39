/* A second, untimed core that runs a stretch of the original program, for comparison. It has the
 * instructions that it was given and no other memory: every access goes to its user. */
#pragma once

#include "sim/machine.h"

typedef struct Reference Reference;

typedef struct {
    /* An access of 1, 2 or 4 bytes. False if it faults. */
    bool (*load)(void *data, uint32_t address, unsigned bytes, uint32_t *value);
    bool (*store)(void *data, uint32_t address, unsigned bytes, uint32_t value);
    /* Called before each instruction that no IT block skips. False ends the run there. */
    bool (*step)(void *data, uint32_t address);
    void *data;
} ReferenceHooks;

typedef struct {
    uint32_t address, size;
    const uint8_t *bytes; /* NULL for a place that a run only has to arrive at */
} ReferenceCode;

/* `code` holds ReferenceCode at run-time addresses. */
Reference *reference_new(const GArray *code, const ReferenceHooks *hooks, GError **error);
void reference_free(Reference *reference);

/* Runs from r[15] with the integer state given, until a hook ends the run or control leaves the
 * code. Returns false if an access faulted. */
bool reference_run(Reference *reference, const MachineRegisters *start);

/* Fills in the integer state. Only from within the step hook. */
void reference_registers(const Reference *reference, MachineRegisters *registers);
