#include "translator/heap/hosted.h"

#include <string.h>

static _Thread_local HostedHeap *heap;

#define plan (heap->layers)
#define STATE 0U
#define INLINE static inline
#define OUT_OF_LINE static

static inline Word opaque(Word value)
{
    return value;
}

static inline void count_access(Address address)
{
    Word line = address >> HOSTED_LINE_BITS;
    heap->accesses++;
    heap->misses += heap->lines[line & (heap->line_count - 1)] != line;
    hosted_touch(heap, address);
}

static inline Word load(Address address)
{
    count_access(address);
    return *(const Word *)(void *)(heap->memory + address);
}

static inline void store(Address address, Word value)
{
    count_access(address);
    if (address + 4 > heap->highest)
        heap->highest = address + 4;
    *(Word *)(void *)(heap->memory + address) = value;
}

/* Past the cache's size, every line misses. */
static void count_accesses(Address start, Size bytes)
{
    Size looked_at = heap->line_count << HOSTED_LINE_BITS;
    uint64_t accesses = heap->accesses + bytes / 4;
    for (Size offset = 0; offset < bytes && offset < looked_at; offset += 1 << HOSTED_LINE_BITS)
        count_access(start + offset);
    heap->misses += bytes > looked_at ? (bytes - looked_at) >> HOSTED_LINE_BITS : 0;
    heap->accesses = accesses;
}

static void copy(Address to, Address from, Size bytes)
{
    count_accesses(from, bytes);
    count_accesses(to, bytes);
    if (heap->keeps_contents)
        memcpy(heap->memory + to, heap->memory + from, bytes);
}

static Address clear(Address to, Size bytes)
{
    count_accesses(to, bytes);
    if (heap->keeps_contents)
        memset(heap->memory + to, 0, bytes);
    return to;
}

static HeapSpan system_grow(Size bytes)
{
    if (bytes > heap->system_end - heap->system_break)
        return (HeapSpan){0, 0, false};
    heap->system_break += bytes;
    return (HeapSpan){heap->system_break - bytes, bytes, heap->is_zero};
}

static Address system_out_of_memory(void)
{
    heap->ran_out = true;
    return 0;
}

#include "runtime/heap/allocator.h"

void hosted_start(HostedHeap *started)
{
    heap = started;
    memset(heap->memory, 0, plan.state_bytes);
}

Address hosted_allocate(Size request)
{
    return heap_allocate(request);
}

Address hosted_allocate_zeroed(Size count, Size each)
{
    return heap_allocate_zeroed(count, each);
}

Address hosted_allocate_aligned(Size alignment, Size request)
{
    return heap_allocate_aligned(alignment, request);
}

Address hosted_resize(Address block, Size request)
{
    return heap_resize(block, request);
}

void hosted_release(Address block)
{
    heap_release(block);
}

Size hosted_usable_size(Address block)
{
    return heap_usable_size(block);
}
