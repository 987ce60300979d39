/* The layers of runtime/heap, run on the host. An address is an offset into `memory`, which begins
 * with the allocator's state. */
#pragma once

#include "runtime/heap/plan.h"

enum { HOSTED_LINE_BITS = 5, HOSTED_MAX_LINES = 1024 };

typedef struct {
    HeapPlan layers;
    uint8_t *memory;
    Address system_break, system_end; /* what the system has yet to give */
    bool is_zero;                     /* and whether that holds zeros */
    bool keeps_contents;              /* if not, copying and clearing are only counted */
    unsigned line_count;              /* of a direct-mapped cache: a power of two */

    uint64_t accesses, misses;
    Address highest; /* the end of the highest store */
    bool ran_out;    /* stands for errno */
    Word lines[HOSTED_MAX_LINES];
} HostedHeap;

/* Clears the state. The calls below then use this heap, in this thread. */
void hosted_start(HostedHeap *started);

Address hosted_allocate(Size request);
Address hosted_allocate_zeroed(Size count, Size each);
Address hosted_allocate_aligned(Size alignment, Size request);
Address hosted_resize(Address block, Size request);
void hosted_release(Address block);
Size hosted_usable_size(Address block);

/* Brings an address into the cache, as the program would, at no cost to the allocator. */
static inline void hosted_touch(HostedHeap *heap, Address address)
{
    Word line = address >> HOSTED_LINE_BITS;
    heap->lines[line & (heap->line_count - 1)] = line;
}
