/* The base's index of free blocks: one list, or a two-level segregated fit (TLSF). The latter has a
 * list for each class of sizes, and finds one that is not empty in constant time, by two bitmaps.
 *
 * A block's second word points back at the link that leads to it, so it can leave from anywhere. */
#pragma once

#include "runtime/heap/blocks.h"

enum { BACK = 4, TAIL = 4 };

INLINE bool is_tlsf(void)
{
    return plan.base.kind == HEAP_BASE_TLSF;
}

/* How many of a size's low bits its class ignores. */
INLINE unsigned tlsf_shift(Size size)
{
    return heap_log2(size | HEAP_ALIGNMENT << plan.base.second_bits) - plan.base.second_bits;
}

INLINE unsigned tlsf_class(Size size)
{
    unsigned shift = tlsf_shift(size);
    return ((shift - heap_log2(HEAP_ALIGNMENT)) << plan.base.second_bits) + (size >> shift);
}

INLINE Address index_head(unsigned class)
{
    return STATE + plan.base.heads + 4 * class;
}

/* The first-level bitmap is followed by one for each level. */
INLINE Address tlsf_bitmap(unsigned level)
{
    return STATE + plan.base.bitmaps + 4 + 4 * level;
}

/* A list has become empty, or has ceased to be. */
INLINE void tlsf_toggle(unsigned class)
{
    unsigned level = class >> plan.base.second_bits;
    Word before = load(tlsf_bitmap(level));
    Word after = before ^ 1U << (class - (level << plan.base.second_bits));
    store(tlsf_bitmap(level), after);
    if (!before || !after)
        store(STATE + plan.base.bitmaps, load(STATE + plan.base.bitmaps) ^ 1U << level);
}

INLINE Address tlsf_first_from(unsigned class)
{
    unsigned level = class >> plan.base.second_bits;
    Word lists = load(tlsf_bitmap(level)) & ~0U << (class - (level << plan.base.second_bits));
    if (!lists) {
        Word levels = load(STATE + plan.base.bitmaps) & ~1U << level;
        if (!levels)
            return 0;
        level = heap_log2(levels & -levels);
        lists = load(tlsf_bitmap(level));
    }
    return load(index_head((level << plan.base.second_bits) + heap_log2(lists & -lists)));
}

INLINE void index_insert(Address block, Size size)
{
    unsigned class = is_tlsf() ? tlsf_class(size) : 0;
    Address link = index_head(class);
    if (plan.base.order == HEAP_ORDER_FIFO) {
        Address tail = load(link + TAIL);
        store(link + TAIL, block);
        link = tail ? tail : link;
    }
    Address next = plan.base.order == HEAP_ORDER_FIFO ? 0 : load(link);
    store(block, next);
    store(block + BACK, link);
    store(link, block);
    if (next)
        store(next + BACK, block);
    else if (is_tlsf())
        tlsf_toggle(class);
}

INLINE void index_remove(Address block)
{
    Address next = load(block);
    Address link = load(block + BACK);
    store(link, next);
    if (next)
        store(next + BACK, link);
    else if (plan.base.order == HEAP_ORDER_FIFO)
        store(index_head(0) + TAIL, link);
    else if (is_tlsf() && link - index_head(0) < plan.base.bitmaps - plan.base.heads)
        tlsf_toggle((link - index_head(0)) / 4);
}

/* TLSF looks from the first class on whose blocks are all large enough. With first fit, it tries
 * the newest block of the size's own class before. */
INLINE Found index_find(Size size)
{
    if (!is_tlsf())
        return search_list(index_head(0), size, plan.base.fit);
    Address block = plan.base.fit == HEAP_FIT_FIRST ? load(index_head(tlsf_class(size))) : 0;
    Size available = block ? size_in(header_of(block)) : 0;
    if (available < size) {
        block = tlsf_first_from(tlsf_class(size - 1) + 1);
        available = block ? size_in(header_of(block)) : 0;
    }
    return (Found){block, available, 0};
}

/* Finds what index_find() passes over. */
INLINE Found index_find_any(Size size)
{
    return search_list(index_head(is_tlsf() ? tlsf_class(size) : 0), size, HEAP_FIT_FIRST);
}
