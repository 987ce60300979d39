/* The base serves any size and alignment, from its index or else from the top. It splits blocks
 * and, with boundary tags, coalesces them at once: no free block then touches another or the top.
 * What the other layers hold is in use, as far as the base knows. */
#pragma once

#include "runtime/heap/index.h"
#include "runtime/heap/top.h"

/* Returns how many bytes the other layers gave back. */
OUT_OF_LINE Size reclaim(void);

INLINE bool has_tags(void)
{
    return plan.base.header == HEAP_HEADER_TAGS;
}

INLINE void base_add_free(Address block, Size size)
{
    set_header(block, size | IS_FREE);
    if (has_tags())
        store(block + size - 2 * HEADER_BYTES, size);
    index_insert(block, size);
}

OUT_OF_LINE void base_release(Address block, Word header)
{
    Address next = block + size_in(header);
    if (has_tags() && header & FOLLOWS_FREE) {
        block -= load(block - 2 * HEADER_BYTES);
        index_remove(block);
    }
    if (next == load(STATE + HEAP_TOP)) {
        top_lower(next, block);
        return;
    }
    Word neighbour = has_tags() ? header_of(next) : 0;
    if (neighbour & IS_FREE) {
        index_remove(next);
        next += size_in(neighbour);
    } else if (has_tags()) {
        set_header(next, neighbour | FOLLOWS_FREE);
    }
    base_add_free(block, next - block);
}

INLINE bool is_worth_splitting(Size rest)
{
    return plan.base.split && rest >= plan.base.split;
}

/* Takes the first bytes of a free block. Returns how many, which may be more than were wanted. */
INLINE Size base_claim(Found found, Size size)
{
    index_remove(found.block);
    if (is_worth_splitting(found.size - size)) {
        base_add_free(found.block + size, found.size - size);
        return size;
    }
    Address next = found.block + found.size;
    if (has_tags())
        set_header(next, header_of(next) & ~(Word)FOLLOWS_FREE);
    return found.size;
}

/* What has to be left before an aligned block is nothing, or a block of its own. */
INLINE Size gap_before(Address block, Size alignment)
{
    Size gap = alignment > HEAP_ALIGNMENT ? -block & (alignment - 1) : 0;
    return gap && gap < LEAST_BLOCK ? gap + alignment : gap;
}

INLINE Size widest_gap(Size alignment)
{
    return alignment > HEAP_ALIGNMENT ? alignment + HEAP_ALIGNMENT : 0;
}

INLINE Address base_take_found(Found found, Size size, Size alignment)
{
    Address start = found.block ? found.block : load(STATE + HEAP_TOP);
    Size gap = gap_before(start, alignment);
    if (found.block)
        size = base_claim(found, gap + size) - gap;
    else if (!top_rise(start, gap + size))
        return 0;
    set_header(start + gap, size);
    if (gap)
        base_release(start, gap);
    return start + gap;
}

INLINE Address base_take(Size size, Size alignment)
{
    Found found = index_find(size);
    if (found.block && gap_before(found.block, alignment) + size > found.size)
        found = index_find(size + widest_gap(alignment));
    return base_take_found(found, size, alignment);
}

OUT_OF_LINE Address base_take_again(Size size, Size alignment)
{
    return base_take(size, alignment);
}

/* The slabs' part-filled pages hold about this much in any case. */
INLINE Size least_reclaim_step(void)
{
    return 512 + 4 * plan.slabs.page;
}

/* Reclaiming walks all that the layers hold, so it is not repeated until the heap has grown by a
 * step, unless it yielded as much. */
OUT_OF_LINE Address base_take_with_effort(Size size, Size alignment)
{
    Size bytes = size + widest_gap(alignment);
    if (plan.base.reclaim && heap_size() + bytes > load(STATE + HEAP_DUE)) {
        Size step = heap_size() / plan.base.reclaim + least_reclaim_step();
        Size gained = reclaim();
        Address block = gained ? base_take_again(size, alignment) : 0;
        if (!block || gained < step)
            store(STATE + HEAP_DUE, heap_size() + (block ? 0 : bytes) + step);
        if (block)
            return block;
    }
    if (!top_extend(bytes) && reclaim())
        top_extend(bytes);
    Address block = base_take_again(size, alignment);
    return block ? block : base_take_found(index_find_any(bytes), size, alignment);
}

INLINE Address base_allocate_aligned(Size size, Size alignment)
{
    Address block = base_take(size, alignment);
    return block ? block : base_take_with_effort(size, alignment);
}

OUT_OF_LINE Address base_allocate_or_fail(Size size)
{
    Address block = base_take_with_effort(size, HEAP_ALIGNMENT);
    return block ? block : system_out_of_memory();
}

OUT_OF_LINE Address base_allocate(Size size)
{
    Address block = base_take(size, HEAP_ALIGNMENT);
    return block ? block : base_allocate_or_fail(size);
}

/* Changes a block's size where it stands, if the top or a free neighbour leaves room. */
INLINE bool base_resize(Address block, Word header, Size size)
{
    Size old = size_in(header);
    Address next = block + old;
    if (size <= old) {
        if (is_worth_splitting(old - size)) {
            set_header(block, header - (old - size));
            base_release(block + size, old - size);
        }
        return true;
    }
    Size more = size - old;
    if (next == load(STATE + HEAP_TOP)) {
        if (!top_rise(next, more) &&
            !(top_extend(more) && next == load(STATE + HEAP_TOP) && top_rise(next, more)))
            return false;
    } else {
        Word neighbour = has_tags() ? header_of(next) : 0;
        if (!(neighbour & IS_FREE) || size_in(neighbour) < more)
            return false;
        more = base_claim((Found){next, size_in(neighbour), 0}, more);
    }
    set_header(block, header + more);
    return true;
}
