/* The timed core. Unicorn executes, and calls back before each instruction and each data access;
 * those calls drive the pipeline and the caches, check rights, reach devices and make the stores.
 *
 * The core runs until something needs its surroundings, then stops with exact registers and
 * memory, so that system calls, signals and interrupts are all handled on a core at rest. */
#pragma once

#include "sim/code_cache.h"
#include "sim/cpu.h"
#include "sim/profiler.h"
#include "sim/scratchpad/controller.h"
#include "sim/timing/pipeline.h"

typedef enum {
    STOP_NONE,
    STOP_PAUSE, /* the deadline, or a request */
    /* After these two, pc is past the instruction. */
    STOP_SLEEP,
    STOP_SYSTEM_CALL,
    /* After the rest, pc is at it. */
    STOP_BREAKPOINT,
    STOP_UNDEFINED,
    STOP_MISALIGNED,
    STOP_BAD_FETCH,
    STOP_BAD_LOAD,
    STOP_BAD_STORE,
} StopKind;

typedef struct {
    StopKind kind;
    uint32_t pc;
    uint32_t address; /* that was refused, or else pc */
} Stop;

/* Words of device pages. `time` is when the access arrives; a read may put it off. */
typedef struct {
    uint32_t (*read)(void *data, uint32_t address, uint64_t *time);
    void (*write)(void *data, uint32_t address, uint64_t time, uint32_t value);
    void *data;
} Bus;

typedef struct {
    Pipeline pipeline;
    Cache icache, dcache;
    Scratchpad *scratchpad; /* which comes before both; or NULL */
    uint64_t instructions, data_miss_cycles;

    uc_engine *cpu; /* with a scratchpad, each core_run() may replace it */
    const ImageArchitecture *architecture;
    uint64_t decodings; /* since it was opened */
    Memory *memory;
    const Platform *platform;
    CodeCache code;
    Bus bus;
    uint64_t bus_time; /* when the last device access arrived */

    uint64_t deadline;    /* pause at the first instruction outside an IT block from then on */
    bool pause_on_unmask; /* or after one that may enable interrupts */

    /* The instruction in progress. Unicorn does not keep pc and the IT state up to date. */
    uint32_t pc, next_pc;
    uint8_t it, next_it;
    Flow flow; /* FLOW_NEXT if its condition failed */
    bool thumb;
    uint32_t suspended_rounding; /* FPSCR's mode, while one instruction runs without it */
    unsigned echoes;             /* calls still to come for an access that has been seen already */

    Stop stop;
    uc_context *stopped_registers;

    unsigned handler_depth;
    uint32_t handler_sp; /* at the entry of the outermost */

    /* Observers. `on_watch` is called at each address in `watched`. */
    GHashTable *watched;
    void (*on_watch)(void *data, uint32_t address);
    void *watch_data;
    MachineStoreObserver *on_store;
    void *store_data;
    Profiler *profiler;
} Core;

Core *core_new(const ImageArchitecture *architecture, const Platform *platform, Memory *memory,
               GError **error);
void core_free(Core *core);

Stop core_run(Core *core);

/* Moves a core at rest past the breakpoint that stopped it. */
void core_step_over(Core *core);

/* From a watcher, the first stops before the instruction. The second works from anywhere. */
void core_pause_here(Core *core);
void core_pause_soon(Core *core);

void core_watch(Core *core, uint32_t address);
void core_registers(const Core *core, MachineRegisters *registers); /* from a watcher, or at rest */

/* Stores up to 8 bytes, in sight of the observer and in no time. False if memory refuses. */
bool core_store(Core *core, uint32_t address, unsigned bytes, uint64_t value, bool by_accelerator);

/* Brackets a signal or interrupt handler. Enter once its stack is set up. */
void core_enter_handler(Core *core);
void core_leave_handler(Core *core);
