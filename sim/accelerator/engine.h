/* An engine is the accelerator as seen through its registers, in its own clock's cycles. The device
 * (device.h) puts one on the core's bus. */
#pragma once

#include "common/design.h"
#include "runtime/accelerator.h"
#include "sim/accelerator/ports.h"

typedef struct Engine Engine;

/* Each function returns false once the engine has failed, and `failure` then says why. */
struct Engine {
    /* Makes one register access, which lasts at least a cycle. */
    bool (*access)(Engine *engine, bool write, uint32_t offset, uint32_t *value);
    /* Runs up to the given cycle, or skips there once no region is running. */
    bool (*run_until)(Engine *engine, uint64_t cycle);
    void (*free)(Engine *engine);

    Ports *ports;                   /* set by the device before the first access */
    uint64_t cycle;                 /* the next one to be simulated */
    uint64_t busy_cycles;           /* from each doorbell until its last access is complete */
    uint64_t steps;                 /* those of them in which a region advanced */
    uint64_t charged[CHARGE_KINDS]; /* those of the steps that loops have accounted for */
    char *failure;
};

typedef struct {
    const char *wave;    /* a VCD file to write, or NULL */
    uint32_t state_seed; /* if not 0, every register and memory starts out random */
} VerilatorOptions;

/* Runs the design in Verilator. Compiles it first, unless the cache already has it. */
Engine *engine_verilator_new(const Design *design, const VerilatorOptions *options, GError **error);

/* Runs a region to its end, and returns the status register's answer. It reaches memory through
 * ports_load() and ports_store(). */
typedef uint32_t RegionFunction(void *context, Ports *ports, unsigned region, uint32_t sp,
                                uint32_t edges);

/* The registers alone, in C, with a function in the place of the circuits. It takes no time. The
 * function may set the engine's `failure`. free_context may be NULL. */
Engine *engine_function_new(uint32_t identity, RegionFunction *run, void *context,
                            GDestroyNotify free_context);

/* For regions that take time. The RegionFunction then only starts one, and `wait` answers each read
 * of the status until it is final. It moves the engine's clock and counters on. */
typedef uint32_t RegionWait(void *context);
void engine_function_set_wait(Engine *engine, RegionWait *wait);

/* Whether offset is one of the registers from `first` on, of which each region has one. */
static inline bool engine_register_of_region(uint32_t offset, uint32_t first, unsigned *region)
{
    *region = (offset - first) / 4;
    return offset % 4 == 0 && *region < ACCELERATOR_MAX_REGIONS;
}

static inline void engine_free(Engine *engine)
{
    if (engine)
        engine->free(engine);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)
