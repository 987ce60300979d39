/* The top: memory from the system that holds no block yet, and is not touched until it does. The
 * rest of the program may move the break too, so new memory need not follow on from the old. */
#pragma once

#include "runtime/heap/blocks.h"

OUT_OF_LINE void base_release(Address block, Word header);

INLINE Size top_room(void)
{
    return load(STATE + HEAP_LIMIT) - load(STATE + HEAP_TOP);
}

INLINE Size heap_size(void)
{
    return load(STATE + HEAP_TOTAL) - top_room();
}

INLINE void top_keep_clean_above(Address address)
{
    if (load(STATE + HEAP_CLEAN) < address)
        store(STATE + HEAP_CLEAN, address);
}

INLINE void top_lower(Address from, Address to)
{
    top_keep_clean_above(from);
    store(STATE + HEAP_TOP, to);
}

/* In the first two pages, an empty entry of the slabs' map would pass for a block's own. */
INLINE Address lowest_block(void)
{
    return 2 * plan.slabs.page;
}

/* What is left of the old top becomes a free block, and an empty one in use closes its memory. */
INLINE void top_move(HeapSpan span)
{
    Address old = load(STATE + HEAP_TOP);
    Size rest = size_in(top_room());
    Address limit = span.start + span.bytes;
    Address top = heap_round_up(span.start + HEADER_BYTES, HEAP_ALIGNMENT);
    if (top < lowest_block())
        top = limit < lowest_block() ? size_in(limit) : lowest_block();
    store(STATE + HEAP_TOP, top);
    store(STATE + HEAP_CLEAN, 0);
    if (!old || plan.base.kind == HEAP_BASE_KINGSLEY)
        return;
    set_header(rest < LEAST_BLOCK ? old : old + rest, 0);
    if (rest >= LEAST_BLOCK)
        base_release(old, rest);
}

/* Lets the top rise by so many bytes, perhaps elsewhere. If that fails, it may use all it has. */
OUT_OF_LINE bool top_extend(Size bytes)
{
    enum { MARGIN = 2 * HEAP_ALIGNMENT }; /* for a header, and alignment */
    bool has_moved = false;
    while (top_room() < bytes) {
        Size missing = (has_moved ? bytes : bytes - top_room()) + MARGIN;
        HeapSpan span = system_grow(heap_round_up(missing, plan.base.growth));
        if (!span.bytes)
            span = system_grow(heap_round_up(missing, HEAP_ALIGNMENT));
        if (!span.bytes)
            break;
        has_moved = span.start != load(STATE + HEAP_LIMIT) || span.start < lowest_block();
        if (has_moved)
            top_move(span);
        top_keep_clean_above(span.is_zero ? heap_round_up(span.start, HEAP_SYSTEM_PAGE) : ~0U);
        store(STATE + HEAP_LIMIT, span.start + span.bytes);
        store(STATE + HEAP_TOTAL, load(STATE + HEAP_TOTAL) + span.bytes);
    }
    Size allowed = top_room();
    if (plan.base.reclaim) {
        Size due = load(STATE + HEAP_DUE);
        Size wanted = due > heap_size() + bytes ? due - heap_size() : bytes;
        allowed = wanted < allowed ? wanted : allowed;
    }
    store(STATE + HEAP_PAUSE, load(STATE + HEAP_TOP) + allowed);
    return allowed >= bytes;
}

INLINE bool top_rise(Address top, Size bytes)
{
    if (bytes > load(STATE + HEAP_PAUSE) - top)
        return false;
    store(STATE + HEAP_TOP, top + bytes);
    return true;
}
