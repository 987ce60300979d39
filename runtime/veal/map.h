/* The dynamic translator: maps a loop of the table onto one geometry. It runs on the ARM. The
 * static half links it too, to work out hints and to see what fits. */
#pragma once

#include "runtime/veal/table.h"

/* As the geometry registers give it. */
typedef union {
    struct {
        uint8_t ccas, integer_units, registers, max_interval;
        uint8_t load_streams, load_generators, store_streams, store_generators;
        uint8_t clock_divider, float_units, float_registers;
    };
    uint32_t words[3];
} VealGeometry;

/* An operand is dear, and few accesses have an index, so all generators share these. */
static inline unsigned veal_index_units(const VealGeometry *geometry)
{
    return geometry->integer_units >= 8   ? VEAL_MAX_INDEX_UNITS
           : geometry->integer_units >= 4 ? 2
                                          : 1;
}

typedef enum {
    VEAL_MAPPED,
    VEAL_TOO_MANY_STREAMS,
    VEAL_TOO_MANY_OPS,
    VEAL_LONG_RECURRENCE,
    VEAL_TOO_MANY_REGISTERS,
    VEAL_NO_SCHEDULE,
} VealVerdict;

typedef struct {
    VealVerdict verdict;
    unsigned resource_interval; /* ResMII */
    unsigned least_interval;    /* the greater of that and RecMII */
    unsigned interval, stages;
    unsigned record_count;
} VealMapping;

/* What a phase can need on any geometry. The workspace has to be aligned to a word. */
unsigned veal_workspace_bytes(const VealPhase *phase);
unsigned veal_most_records(const VealPhase *phase, void *workspace);

/* Writes the phase's records, without an END. */
VealMapping veal_map_phase(const VealPhase *phase, const VealGeometry *geometry, void *workspace,
                           uint32_t *records);

/* Writes the records of all phases. Returns the fewest iterations for which an offload pays, or
 * VEAL_NEVER_PAYS. */
#define VEAL_NEVER_PAYS UINT32_MAX
uint32_t veal_map_loop(const VealLoop *loop, const VealGeometry *geometry, void *workspace,
                       uint32_t *records);

/* The steps that a run of a phase takes beyond one interval for each iteration. */
unsigned veal_fixed_steps(const VealMapping *mapping);
