/* Blocks with headers. A block is known by the address that the program gets, and its size includes
 * the header in the word before. A free block begins with a link to the next one of its list. */
#pragma once

#include "runtime/heap/plan.h"

enum {
    IS_FREE = 1,
    FOLLOWS_FREE = 2, /* the word before the header then holds that neighbour's size */
    HEADER_FLAGS = 7,
};

typedef struct {
    Address block; /* or 0 */
    Size size;
    Address link; /* the word that points to it */
} Found;

INLINE Word header_of(Address block)
{
    return load(block - HEADER_BYTES);
}

INLINE void set_header(Address block, Word header)
{
    store(block - HEADER_BYTES, header);
}

INLINE Size size_in(Word header)
{
    return header & ~(Word)HEADER_FLAGS;
}

INLINE bool range_holds(HeapRange range, Size size)
{
    return size - range.low <= range.high - range.low;
}

INLINE Size range_round_up(HeapRange range, Size size)
{
    return range.step ? heap_round_up(size, range.step) : range.high;
}

INLINE Found search_list(Address link, Size size, HeapFit fit)
{
    Found best = {0, 0, 0};
    for (Address block; (block = load(link)); link = block) {
        Size available = size_in(header_of(block));
        if (available == size || (available > size && fit == HEAP_FIT_FIRST))
            return (Found){block, available, link};
        if (available > size && fit == HEAP_FIT_BEST && (!best.block || available < best.size))
            best = (Found){block, available, link};
    }
    return best;
}
