/* An allocator is a stack of layers, and a plan says which. A request goes to the first layer that
 * takes its size: the slabs, then each list, then the base, which alone gets memory from the
 * system.
 *
 * On the ARM the plan is a constant, and the compiler keeps only the code that it selects. The
 * search runs the same code with the plan as a variable. Either one provides, before the layers:
 *
 *     plan                       a HeapPlan
 *     STATE                      the address of plan.state_bytes that start as zeros
 *     load(), store()            one word
 *     copy(), clear()            bytes, a multiple of 4; the latter returns its address
 *     opaque()                   a value, which the compiler may not merge into what follows
 *     system_grow()              more memory, as a HeapSpan
 *     system_out_of_memory()     sets errno and returns 0
 *     INLINE, OUT_OF_LINE        how a function is declared
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t Address, Size, Word;

enum {
    HEAP_MAX_RANGES = 4,
    HEAP_MAX_LISTS = 4,
    HEAP_ALIGNMENT = 8,
    HEAP_MAX_REQUEST = 0x7f000000,
    HEAP_SYSTEM_PAGE = 4096,
    HEAP_LEAST_PAGE = 128, /* of slabs */
    HEADER_BYTES = 4,
    LEAST_BLOCK = 16, /* a header, two links and a boundary tag */
};

/* Which free block a list gives: any, since the request was rounded up to the list's size; the
 * first that is large enough; the smallest such; or one of just the right size. */
typedef enum { HEAP_FIT_FIXED, HEAP_FIT_FIRST, HEAP_FIT_BEST, HEAP_FIT_EXACT } HeapFit;

/* The last two are for slabs. */
typedef enum { HEAP_ORDER_LIFO, HEAP_ORDER_FIFO, HEAP_ORDER_RUNS, HEAP_ORDER_FRESH } HeapOrder;

/* A word before each block holds its size. Boundary tags also let neighbours coalesce. */
typedef enum { HEAP_HEADER_SIZE, HEAP_HEADER_TAGS } HeapHeader;

typedef enum { HEAP_BASE_SINGLE, HEAP_BASE_TLSF, HEAP_BASE_KINGSLEY } HeapBaseKind;

/* Selects the sizes from low to high, and rounds them up to a multiple of step, a power of two. A
 * step of 0 makes them all one class. */
typedef struct {
    Size low, high, step;
} HeapRange;

typedef struct {
    unsigned range_count; /* 0: there are no slabs */
    HeapRange ranges[HEAP_MAX_RANGES];
    Size largest, page;
    HeapOrder order;
    Size map_pages; /* a power of two */
    Size map;       /* in the state */
} HeapSlabs;

typedef struct {
    HeapRange range; /* of blocks, with their headers */
    HeapFit fit;
    HeapOrder order;
    Size heads; /* in the state */
} HeapList;

typedef struct {
    HeapBaseKind kind;
    HeapHeader header;
    HeapFit fit;
    HeapOrder order;      /* of a single list */
    unsigned second_bits; /* TLSF has 2 to this power lists for each power of two */
    Size split;           /* the least remainder that is cut off a free block; 0 for none */
    unsigned reclaim;     /* the other layers give back what is free whenever the heap has grown by
                           * one part in so many; if 0, only when memory runs out */
    Size growth;          /* the system is asked for multiples of this power of two */
    Size heads, bitmaps;  /* in the state */
} HeapBase;

typedef struct {
    HeapSlabs slabs;
    unsigned list_count;
    HeapList lists[HEAP_MAX_LISTS];
    HeapBase base;
    Size state_bytes;
} HeapPlan;

/* The words at the start of the state. */
enum {
    HEAP_TOP = 0,      /* where the next new block would go */
    HEAP_PAUSE = 4,    /* how far the top may rise without further ado */
    HEAP_LIMIT = 8,    /* the end of the newest memory from the system */
    HEAP_TOTAL = 12,   /* of all such memory */
    HEAP_DUE = 16,     /* the size of the heap at which to reclaim next */
    HEAP_CLEAN = 20,   /* from here on, memory above the top was never used */
    HEAP_BACKOFF = 24, /* requests to pass on before the slabs try for another page */
    HEAP_SYSTEM = 28,  /* the system's: a lock, or the caller's context */
    HEAP_SLAB_HEADS = 32,
};

typedef struct {
    Address start;
    Size bytes;   /* 0 if there is no more */
    bool is_zero; /* from the first page boundary on */
} HeapSpan;

static inline Word heap_round_up(Word value, Size step)
{
    return (value + step - 1) & -step;
}

static inline Size block_size_for(Size request)
{
    Size size = heap_round_up(request + HEADER_BYTES, HEAP_ALIGNMENT);
    return size < LEAST_BLOCK ? LEAST_BLOCK : size;
}

static inline unsigned heap_log2(Word value)
{
    return 31 - __builtin_clz(value);
}
