/* One run of an ARM program on a platform: a timed core, its caches and memory, and Linux or bare
 * metal around it. Runs are deterministic. Times are in core cycles, and addresses are run-time
 * addresses: the link-time address plus machine_load_bias(). */
#pragma once

#include "common/design.h"
#include "common/platform.h"
#include "common/profile.h"
#include "sim/recording.h"
#include "translator/elf/image.h"

#include <signal.h>

typedef struct Machine Machine;

/* The accelerator's window of registers. `time` is when the access reaches the device, and never
 * decreases; the machine adds the bus's latencies. */
typedef struct {
    /* Returns when the answer is ready, which is `time` or later. */
    uint64_t (*read)(void *data, Machine *machine, uint32_t offset, uint64_t time, uint32_t *value);
    void (*write)(void *data, Machine *machine, uint32_t offset, uint64_t time, uint32_t value);
    void *data;
} MachineDevice;

/* How a program uses the platform's scratchpad. */
typedef struct {
    const Image *fault_handler; /* for the mmu mode, else NULL */
    bool keeps_cache;           /* otherwise the instruction cache gives way */
    const Design *design;       /* if not NULL, Verilator checks the controller against this */
} MachineScratchpad;

typedef struct {
    uint64_t fetches;       /* instructions, the page-fault handler's included */
    uint64_t reads, writes; /* words of data, the copier's included */
    uint64_t copies, copied_words, page_faults;
    uint64_t checked_accesses;
} ScratchpadCounters;

#define MACHINE_DEFAULT_MAX_CYCLES UINT64_C(100000000000)

/* Zero is the default of every member. What they point to must outlive the machine. */
typedef struct {
    const char *name;       /* argv[0]; give the same to runs that are compared */
    char *const *arguments; /* those after argv[0], NULL-terminated */
    char *const *folders;   /* granted besides the working directory, NULL-terminated */
    const char *sysroot;    /* of a dynamically linked program; by default the cross toolchain's */
    GBytes *flash;          /* a raw firmware image to boot in place of the ELF's contents */
    const char *call;       /* run only this function, with `arguments` as its integer arguments */
    const MachineDevice *accelerator;
    const MachineScratchpad *scratchpad; /* ignored if the platform has none */

    /* A rehearsal leaves no trace: its output is captured, and it writes to private copies of
     * files. */
    bool rehearsal;
    Recording *recording; /* gives several runs the same standard input and clock */
    bool profile;
    bool trace; /* with `profile`: also the order of jumps, and the use of the stack */

    uint64_t max_cycles;
    const volatile sig_atomic_t *interrupt; /* the run stops soon after this becomes nonzero */
    void (*progress)(void *data, uint64_t cycles); /* called every few million cycles */
    void *progress_data;
    /* Called before the program's output goes to the host's descriptor. */
    void (*before_output)(int descriptor, const char *bytes, size_t size);
} MachineOptions;

typedef enum {
    MACHINE_EXITED,
    MACHINE_SIGNALLED,
    MACHINE_CYCLE_LIMIT,
    MACHINE_INTERRUPTED,
} MachineEnd;

/* The machine owns what this points to. */
typedef struct {
    MachineEnd end;
    int exit_status;    /* the program's own, or 128 + signal: SIGXCPU at the limit, or SIGINT */
    const char *reason; /* why and where it ended; NULL if it exited */
    const char *denial; /* that it could not reach a file which its arguments name; or NULL */
    uint64_t cycles, instructions;
    uint64_t icache_misses, dcache_misses;
    uint64_t data_miss_cycles; /* that the core waited */
    double energy_nj;          /* an estimate, without the fabric */
    double memory_energy_nj;   /* the same without the core */
    ScratchpadCounters scratchpad;

    /* Of a rehearsal only. Two that behaved alike have equal `effects`: a digest of standard
     * output, standard error and the files written. */
    GBytes *output, *error_output; /* the first 16 MB of each */
    const char *effects;
} MachineResult;

/* Loads the program. `image` must outlive the machine. */
Machine *machine_new(const Image *image, const Platform *platform, const MachineOptions *options,
                     GError **error);
void machine_free(Machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)

/* Runs to the end, once. Returns false if the simulation failed, which a fault of the program is
 * not. Fills `result` either way. */
bool machine_run(Machine *machine, MachineResult *result, GError **error);

/* After a run with `profile`. The caller frees it. */
Profile *machine_take_profile(Machine *machine);

/* From any callback: makes machine_run() fail with this message. The first one counts. */
void machine_fail(Machine *machine, const char *format, ...) G_GNUC_PRINTF(2, 3);

const Platform *machine_platform(const Machine *machine);
uint32_t machine_load_bias(const Machine *machine);
uint64_t machine_cycles(const Machine *machine);
uint64_t machine_instructions(const Machine *machine);
double machine_energy_nj(const Machine *machine);

/* Memory as the accelerator sees it. These take no time and touch no cache. They move 1, 2 or 4
 * bytes at any alignment, and refuse unmapped, device and, for a store, read-only addresses. */
bool machine_load(const Machine *machine, uint32_t address, unsigned bytes, uint32_t *value);
bool machine_store(Machine *machine, uint32_t address, unsigned bytes, uint32_t value);
bool machine_may_store(const Machine *machine, uint32_t address, unsigned bytes);

/* Copies any number of bytes that machine_load() would give. */
bool machine_read(const Machine *machine, uint32_t address, void *buffer, size_t size);

/* Passes an access through the data cache or the scratchpad, which the core shares. Returns 0 for a
 * hit, else the cycles that external memory takes for the fills and write-backs. */
uint32_t machine_cache_access(Machine *machine, uint32_t address, unsigned bytes, bool write);

/* Observers see the run and change nothing in it, its timing included. */

typedef struct {
    uint32_t r[16]; /* r[15] is the address of the next instruction, without the Thumb bit */
    uint32_t cpsr;  /* N, Z, C, V, Q, GE, IT and T, placed as in the A profile on every core */
    uint32_t tls;   /* the thread pointer */
    uint64_t d[32];
    uint32_t fpscr;
} MachineRegisters;

/* Exact when called by a watcher. */
void machine_registers(const Machine *machine, MachineRegisters *registers);

/* Calls `watcher` each time the instruction at `address` is about to be fetched, unless an IT
 * block skips it. The Thumb bit is ignored. Watchers of one address run in the order added. */
typedef void MachineWatcher(void *data, Machine *machine, uint32_t address);
void machine_watch(Machine *machine, uint32_t address, MachineWatcher *watcher, void *data);

typedef struct {
    uint32_t address;
    unsigned bytes; /* 1, 2 or 4 */
    uint32_t old_value, new_value;
    bool by_accelerator;
} MachineStore;

/* Calls `observer` before each store to memory by the core or the accelerator; NULL ends that.
 * May be called at any time. */
typedef void MachineStoreObserver(void *data, const MachineStore *store);
void machine_observe_stores(Machine *machine, MachineStoreObserver *observer, void *data);

/* Whether the core is inside a signal or interrupt handler. */
bool machine_in_handler(const Machine *machine);
