/* A program's use of its allocator, as plain data: sim/ records it, and the search replays it. */
#pragma once

#include "common/address.h"

#include <glib.h>

/* What an entry point does, and so what its arguments mean. */
typedef enum {
    HEAP_MALLOC,
    HEAP_FREE,
    HEAP_CALLOC,
    HEAP_REALLOC,
    HEAP_MEMALIGN,
    HEAP_POSIX_MEMALIGN,
    HEAP_VALLOC,
    HEAP_PVALLOC,
    HEAP_USABLE_SIZE,
} HeapCall;

typedef struct {
    CodeAddress address; /* link-time */
    HeapCall call;
    bool has_context; /* as a first argument, like newlib's _malloc_r */
} HeapEntry;

/* One of the first five calls, which succeeded. A block keeps its number until it is freed, and the
 * number is then used again. */
typedef struct {
    uint32_t block, size;
    uint8_t call; /* HeapCall */
    uint8_t alignment_bits;
} HeapOperation;

/* A longer run is traced this far. */
enum { HEAP_MAX_OPERATIONS = 4000000 };

typedef struct {
    GArray *operations; /* HeapOperation */
    uint32_t blocks;    /* their numbers are below this */
    bool is_cut_short;
    uint64_t peak_live_bytes; /* as requested */
    /* What realloc(p, 0) did, if the run tried it. */
    bool realloc_frees, realloc_keeps;
} HeapTrace;

/* All but the peak are spent between an entry point and its return. */
typedef struct {
    uint64_t calls, cycles, accesses;
    double energy_nj;
    uint64_t peak_bytes; /* the extent that the allocator touched or handed out, and its tables */
} HeapUsage;
