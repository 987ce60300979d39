/* Kingsley's allocator, the yardstick of the search: one list for each power of two, filled a page
 * at a time, and never split or coalesced. A block's header holds its link while it is free. */
#pragma once

#include "runtime/heap/index.h"
#include "runtime/heap/top.h"

enum {
    IS_INSIDE = 1, /* the header holds the distance from the block that this aligned one lies in */
};

OUT_OF_LINE Address kingsley_refill(unsigned class)
{
    Size size = 1U << class;
    Size bytes = size < HEAP_SYSTEM_PAGE ? HEAP_SYSTEM_PAGE : size;
    if (bytes > HEAP_MAX_REQUEST || (top_room() < bytes && !top_extend(bytes)))
        return system_out_of_memory();
    Address first = load(STATE + HEAP_TOP);
    store(STATE + HEAP_TOP, first + bytes);
    Address link = index_head(class);
    for (Address block = first + size; block < first + bytes; block += size) {
        store(link, block);
        link = block - HEADER_BYTES;
    }
    store(link, 0);
    set_header(first, class * 4);
    return first;
}

INLINE unsigned kingsley_class(Size request)
{
    return heap_log2((request + HEADER_BYTES - 1) | (HEAP_ALIGNMENT - 1)) + 1;
}

INLINE Address kingsley_take(Size request)
{
    if (request > HEAP_MAX_REQUEST)
        return 0;
    unsigned class = kingsley_class(request);
    Address block = load(index_head(class));
    if (block) {
        store(index_head(class), header_of(block));
        set_header(block, class * 4);
    }
    return block;
}

INLINE Address kingsley_allocate(Size request)
{
    if (request > HEAP_MAX_REQUEST)
        return system_out_of_memory();
    Address block = kingsley_take(request);
    return block ? block : kingsley_refill(kingsley_class(request));
}

INLINE Address kingsley_allocate_aligned(Size request, Size alignment)
{
    Address block = kingsley_allocate(request + alignment);
    Size gap = -block & (alignment - 1);
    if (gap)
        set_header(block + gap, gap | IS_INSIDE);
    return block + gap;
}

INLINE void kingsley_release(Address block)
{
    Word header = header_of(block);
    if (header & IS_INSIDE) {
        block -= size_in(header);
        header = header_of(block);
    }
    set_header(block, load(index_head(0) + header));
    store(index_head(0) + header, block);
}

INLINE Size kingsley_usable_size(Address block)
{
    Word header = header_of(block);
    Size gap = header & IS_INSIDE ? size_in(header) : 0;
    return (1U << (gap ? header_of(block - gap) : header) / 4) - gap - HEADER_BYTES;
}
