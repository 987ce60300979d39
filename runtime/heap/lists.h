/* Lists keep freed blocks of some sizes away from the base, so that reusing one neither splits nor
 * coalesces. With a fixed fit, a range has one list for each of its classes. */
#pragma once

#include "runtime/heap/base.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is declared. */
#define FOR_EACH_LIST(i) _Pragma("GCC unroll 4") for (unsigned i = 0; i < plan.list_count; i++)

/* The head of a FIFO list is followed by its tail. */
INLINE Size list_head_bytes(HeapList list)
{
    return list.order == HEAP_ORDER_FIFO ? 8 : 4;
}

/* The list of the largest class that a block of this size can serve. */
INLINE Address list_head(HeapList list, Size size)
{
    Size least = range_round_up(list.range, list.range.low);
    unsigned class = list.range.step ? (size - least) >> heap_log2(list.range.step) : 0;
    return STATE + list.heads + class * list_head_bytes(list);
}

INLINE bool list_accepts(HeapList list, Size size)
{
    HeapRange range = list.range;
    if (list.fit == HEAP_FIT_FIXED)
        range.low = range_round_up(range, range.low);
    return range_holds(range, size);
}

INLINE void list_give(HeapList list, Address block, Size size)
{
    Address head = list_head(list, size);
    if (list.order == HEAP_ORDER_FIFO) {
        Address tail = load(head + TAIL);
        store(head + TAIL, block);
        store(block, 0);
        store(tail ? tail : head, block);
    } else {
        store(block, load(head));
        store(head, block);
    }
}

INLINE Address list_take(HeapList list, Size size)
{
    Address head = list_head(list, size);
    Found found = list.fit == HEAP_FIT_FIXED ? (Found){load(head), size, head}
                                             : search_list(head, size, list.fit);
    if (!found.block)
        return 0;
    Address next = load(found.block);
    store(found.link, next);
    if (list.order == HEAP_ORDER_FIFO && !next)
        store(head + TAIL, found.link);
    return found.block;
}

OUT_OF_LINE Address lists_allocate(Size request)
{
    if (request > HEAP_MAX_REQUEST)
        return system_out_of_memory();
    Size size = block_size_for(request);
    FOR_EACH_LIST (i) {
        HeapList list = plan.lists[i];
        if (!range_holds(list.range, size))
            continue;
        size = list.fit == HEAP_FIT_FIXED ? range_round_up(list.range, size) : size;
        Address block = list_take(list, size);
        return block ? block : base_allocate(size);
    }
    return base_allocate(size);
}

INLINE void lists_release(Address block)
{
    Word header = header_of(block);
    FOR_EACH_LIST (i) {
        if (list_accepts(plan.lists[i], size_in(header))) {
            list_give(plan.lists[i], block, size_in(header));
            return;
        }
    }
    base_release(block, header);
}

INLINE Size list_reclaim(HeapList list)
{
    Size gained = 0;
    Address last = list_head(list, list.range.high);
    for (Address head = STATE + list.heads; head <= last; head += list_head_bytes(list)) {
        for (Address block; (block = load(head));) {
            Word header = header_of(block);
            store(head, load(block));
            gained += size_in(header);
            base_release(block, header);
        }
        if (list.order == HEAP_ORDER_FIFO)
            store(head + TAIL, 0);
    }
    return gained;
}
