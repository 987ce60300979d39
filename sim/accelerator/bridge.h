/* What passes between binhls and a design that Verilator has compiled. bridge.cpp is the other side
 * of this file, and exports one Bridge under the name BRIDGE_SYMBOL. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PORT_COUNT = 4 };

/* What a loop spends its steps on, as rtl/dataflow/loop_control.sv reports it. */
enum { CHARGE_ITERATIONS, CHARGE_PORTS, CHARGE_RECURRENCES, CHARGE_MEMORY_ORDER, CHARGE_KINDS };

/* The top module's ports in one cycle. Bit n of a mask is memory port n. */
typedef struct {
    struct {
        bool reset, bus_valid, bus_write, memory_ready;
        uint32_t bus_address, bus_data;
        uint8_t response_valid, response_write, response_refused;
        uint32_t response_data[PORT_COUNT];
    } in;
    struct {
        bool busy, step, bus_ready;
        uint32_t bus_data;
        uint8_t request, write, sizes;
        uint32_t address[PORT_COUNT], data[PORT_COUNT];
    } out;
    uint64_t charged[CHARGE_KINDS]; /* steps, to which each cycle adds */
} Pins;

typedef struct Model Model;

typedef struct {
    Model *(*open)(const char *wave, uint32_t state_seed);
    /* Ends the last cycle with a clock edge, applies pins->in and fills in pins->out. Returns NULL,
     * or what Verilator said when it stopped. */
    const char *(*cycle)(Model *model, uint64_t cycle, Pins *pins);
    /* The bytes that hold every signal. */
    const void *(*state)(const Model *model, size_t *size);
    void (*close)(Model *model);
} Bridge;

#define BRIDGE_SYMBOL "binhls_bridge"
