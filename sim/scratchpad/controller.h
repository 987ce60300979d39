/* The fast model of the scratchpad and its controller, rtl/spm. Like a cache it holds no data: the
 * program's flat memory has what the window shows, and any other address keeps its contents where
 * they are. It only says how long an access waits. */
#pragma once

#include "runtime/spm/controller.h"
#include "sim/machine.h"
#include "sim/memory.h"
#include "sim/timing/cache.h"

typedef struct {
    uint32_t start, end;
} ScratchpadRange;

typedef struct {
    uint32_t page, frame; /* the frame is 0 in an empty entry */
} TlbEntry;

typedef struct Scratchpad {
    Machine *machine;
    const Platform *platform;
    Memory *program;
    Memory *system; /* that holds the window: the page-fault handler's, or else the program's */
    struct Pager *pager;
    struct Mirror *mirror;

    ScratchpadRange ranges[SPM_RANGE_COUNT];
    uint32_t copy_address, copy_offset, table, fault;
    TlbEntry tlb[PLATFORM_MAX_TLB_ENTRIES];
    unsigned tlb_next;
    PlatformCache minicache_shape;
    Cache minicache;
    bool has_run[SPM_MAX_BYTES / 4]; /* for each word of the window */

    ScratchpadCounters counters;
} Scratchpad;

typedef enum {
    PLACE_SCRATCHPAD,
    PLACE_MISSING, /* a page fault */
    PLACE_MINICACHE,
    PLACE_EXTERNAL,
} ScratchpadPlace;

/* One word of an access, and the model's answer. */
typedef struct {
    uint32_t address; /* a multiple of 4 */
    bool is_fetch;
    bool is_wide;    /* the instruction goes on in the next word */
    uint8_t written; /* a bit for each byte */
    ScratchpadPlace place;
    uint32_t wait;
} ScratchpadWord;

Scratchpad *scratchpad_new(Machine *machine, Memory *program, const MachineScratchpad *options,
                           GError **error);
void scratchpad_free(Scratchpad *scratchpad);

/* Once the program is loaded, and when it has ended. The first returns the cycles that it took. */
uint32_t scratchpad_start(Scratchpad *scratchpad, uint32_t sp);
void scratchpad_finish(Scratchpad *scratchpad);

/* These return the cycles to wait. What is not the scratchpad's business goes on to `beyond`. A
 * store has been made by now; that of the accelerator counts as a load, which waits as long. */
uint32_t scratchpad_fetch(Scratchpad *scratchpad, Cache *beyond, uint32_t address, unsigned bytes);
uint32_t scratchpad_access(Scratchpad *scratchpad, Cache *beyond, uint32_t address, unsigned bytes,
                           bool write);

/* Whether data there comes from the scratchpad. Changes nothing. */
bool scratchpad_serves(const Scratchpad *scratchpad, uint32_t address);

/* Memory is about to change. False if that is known to be data in the window, and no code. */
bool scratchpad_note_change(Scratchpad *scratchpad, uint32_t address, uint32_t size);

/* The registers. A write returns the cycles for which it holds the core up. */
uint32_t scratchpad_read(Scratchpad *scratchpad, uint32_t offset);
uint32_t scratchpad_write(Scratchpad *scratchpad, uint32_t offset, uint32_t value);

static inline bool scratchpad_in_range(const Scratchpad *scratchpad, unsigned range,
                                       uint32_t address)
{
    return address >= scratchpad->ranges[range].start && address < scratchpad->ranges[range].end;
}

static inline Memory *scratchpad_memory_at(const Scratchpad *scratchpad, uint32_t address)
{
    return address >= SPM_SYSTEM_CODE && address < SPM_SYSTEM_REGISTERS ? scratchpad->system
                                                                        : scratchpad->program;
}
