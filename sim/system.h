/* The machine's insides, and the interface of what surrounds its core: Linux or bare metal. */
#pragma once

#include "sim/core.h"
#include "sim/host/files.h"

#define NEVER UINT64_MAX

typedef struct {
    /* Loads the program and sets up the core. Sets machine->system, even when it fails. */
    bool (*start)(Machine *machine, GError **error);
    void (*free)(void *system);

    /* Deals with a stop, and returns when it next needs one. It may end the run. */
    uint64_t (*resume)(void *system, Stop stop);

    /* As in Bus. */
    uint32_t (*read_device)(void *system, uint32_t address, uint64_t *time);
    void (*write_device)(void *system, uint32_t address, uint64_t time, uint32_t value);
} SystemKind;

extern const SystemKind linux_system, metal_system;

struct Machine {
    const Image *image;
    ImageArchitecture architecture;
    Platform platform;
    MachineOptions options;
    uint32_t bias;

    Memory memory;
    Core *core;
    Files *files;
    const SystemKind *kind;
    void *system;

    GHashTable *watchers; /* a GArray for each address */
    struct Call *call;
    size_t clock_readings;
    uint64_t clock, slept; /* in nanoseconds: the last reading, and time that passed unsimulated */

    bool ended;
    MachineEnd end;
    int exit_status;
    char *reason, *effects;
    GError *failure;
    GBytes *output, *error_output;
};

void machine_exit(Machine *machine, int status);

/* Ends the run with a signal; `cause` says what happened at the core's pc. */
void machine_kill(Machine *machine, int signal, const char *cause);

/* The signal that a fault raises, and the end of a run in which nothing handles it. */
int stop_signal(Stop stop);
void machine_fault(Machine *machine, Stop stop);

/* Lets time pass with the core idle until `wake`, or to the cycle limit. */
void machine_sleep(Machine *machine, uint64_t wake);

/* The program's clock: nanoseconds since it started, which was at MACHINE_EPOCH. */
uint64_t machine_clock(Machine *machine);
enum { MACHINE_EPOCH = 946684800, NANOSECONDS = 1000000000 };

double machine_memory_energy_nj(const Machine *machine); /* all but the core's */

/* The accelerator's window, where nothing answers if none is attached. */
uint32_t machine_read_window(Machine *machine, uint32_t address, uint64_t *time);
void machine_write_window(Machine *machine, uint32_t address, uint64_t time, uint32_t value);

/* The registers of the scratchpad's controller, likewise. */
uint32_t machine_read_controller(Machine *machine, uint32_t address);
void machine_write_controller(Machine *machine, uint32_t address, uint32_t value);
