/* The machine that programs are timed on and circuits are built for; see docs/platforms.md.
 * Plain data without pointers: copy it by assignment. Members are named as the file's keys. */
#pragma once

#include "common/error.h"

#include <stdint.h>

enum { PLATFORM_MAX_RANGES = 16, PLATFORM_MAX_CONSTANTS = 256, PLATFORM_MAX_LATENCY = 64 };
enum { PLATFORM_MAX_TLB_ENTRIES = 32 };

/* Ranges start and end on multiples of this many bytes. */
enum { PLATFORM_RANGE_ALIGNMENT = 1024 };

typedef struct {
    uint32_t start, size;
} PlatformRange;

typedef struct {
    unsigned count;
    PlatformRange items[PLATFORM_MAX_RANGES];
} PlatformRanges;

/* A device register that always reads as `value`. */
typedef struct {
    uint32_t address, value;
} PlatformConstant;

typedef struct {
    uint32_t size; /* 0: there is no cache */
    uint32_t ways, line;
} PlatformCache;

typedef struct {
    char name[64]; /* printable ASCII */

    /* `_cycles` is how long an instruction occupies the core. `_latency` is how long after its
     * issue the result is ready. */
    struct {
        uint32_t mhz;
        uint32_t alu_cycles, register_shift_cycles, failed_cycles;
        uint32_t word_cycles, load_latency;
        uint32_t multiply_cycles, multiply_latency;
        uint32_t long_multiply_cycles, long_multiply_latency;
        uint32_t divide_cycles;
        uint32_t branch_penalty; /* added to any instruction that writes pc */
        uint32_t float_cycles, float_latency;
        uint32_t single_divide_cycles, double_divide_cycles;
        uint32_t system_call_cycles;
    } core;

    PlatformCache icache, dcache;

    /* Only a bundle from `spm` uses it. */
    struct {
        uint32_t size;      /* 0: there is none */
        uint32_t base;      /* of its controller's registers, on bare metal */
        uint32_t minicache; /* its bytes; this and the next serve the mmu mode */
        uint32_t tlb_entries;
    } scratchpad;

    struct {
        uint32_t first_word_cycles, next_word_cycles;
        PlatformRanges ram, rom, devices; /* the map of a bare-metal program */
    } memory;

    struct {
        uint32_t read_cycles, write_cycles, write_latency;
        unsigned constant_count;
        PlatformConstant constants[PLATFORM_MAX_CONSTANTS]; /* sorted by address */
    } device;

    struct {
        uint32_t base;       /* of its registers, on bare metal */
        uint32_t ports;      /* into the data cache */
        uint32_t hit_cycles; /* in fabric cycles */
    } accelerator;

    struct {
        uint32_t clock_divider; /* core cycles in one fabric cycle */
        uint32_t logic_mhz;     /* a cycle holds the logic that closes at this rate on an ECP5 */
        uint32_t luts, multipliers, block_rams;
    } fabric;

    struct {
        uint32_t ccas, integer_units, registers, max_interval;
        uint32_t load_streams, load_generators, store_streams, store_generators;
        uint32_t float_units, float_registers;
        uint32_t code_cache; /* the loops that stay mapped */
    } veal;

    struct {
        uint32_t core_pj, first_word_pj, next_word_pj, standby_mw;
    } energy;
} Platform;

/* Reads a built-in platform or a file (NULL means "default"), then applies `settings`, a
 * NULL-terminated list of SECTION.KEY=VALUE that may itself be NULL. What a file leaves out is as
 * in "default". */
bool platform_load(Platform *platform, const char *name_or_file, char *const *settings,
                   GError **error);

/* The same from text, such as platform_format() gives. Messages name the text as `origin`. */
bool platform_parse(Platform *platform, const char *text, const char *origin, char *const *settings,
                    GError **error);

/* Every value, as a platform file. */
char *platform_format(const Platform *platform);

/* Cycles to move `words` consecutive words to or from external memory. */
uint32_t platform_burst_cycles(const Platform *platform, uint32_t words);

/* Whether one of the ranges holds all of `size` bytes at `address`. */
bool platform_ranges_hold(const PlatformRanges *ranges, uint32_t address, uint32_t size);

/* Takes 8192, 0x2000, 8K, 8k, 8KB and 8KiB, and likewise M and G. */
bool platform_parse_size(const char *text, uint64_t *size);
