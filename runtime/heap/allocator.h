/* The allocator's operations, each of which passes through the layers. The common case calls no
 * function, and every other call comes last, so that it saves no registers. */
#pragma once

#include "runtime/heap/kingsley.h"
#include "runtime/heap/lists.h"
#include "runtime/heap/slabs.h"

INLINE bool is_kingsley(void)
{
    return plan.base.kind == HEAP_BASE_KINGSLEY;
}

OUT_OF_LINE Size reclaim(void)
{
    Size gained = 0;
    FOR_EACH_LIST (i)
        gained += list_reclaim(plan.lists[i]);
    for (Size size = HEAP_ALIGNMENT; size <= plan.slabs.largest; size += HEAP_ALIGNMENT)
        gained += slab_sweep(size);
    return gained;
}

OUT_OF_LINE Address allocate_from_new_page(Size size)
{
    return slab_add_page(size) ? slab_take(size) : lists_allocate(size);
}

INLINE Address heap_allocate(Size request)
{
    if (is_kingsley())
        return kingsley_allocate(request);
    Size size = slab_size_for(request);
    if (!size)
        return lists_allocate(request);
    Address block = slab_take(size);
    return block ? block : allocate_from_new_page(size);
}

OUT_OF_LINE void release_with_header(Address block)
{
    if (block)
        lists_release(block);
}

INLINE void heap_release(Address block)
{
    Size size = slab_size_of(block);
    if (__builtin_expect(size != 0, true))
        slab_give(block, size);
    else if (!is_kingsley())
        release_with_header(block);
    else if (block)
        kingsley_release(block);
}

INLINE Size heap_usable_size(Address block)
{
    Size size = slab_size_of(block);
    if (size || !block)
        return size;
    return is_kingsley() ? kingsley_usable_size(block) : size_in(header_of(block)) - HEADER_BYTES;
}

/* An alignment that is no power of two stands for the next one. */
OUT_OF_LINE Address heap_allocate_aligned(Size alignment, Size request)
{
    if (alignment <= HEAP_ALIGNMENT)
        return heap_allocate(request);
    if (alignment > HEAP_MAX_REQUEST)
        return system_out_of_memory();
    alignment = 2U << heap_log2(alignment - 1);
    if (alignment > HEAP_MAX_REQUEST || request > HEAP_MAX_REQUEST - alignment)
        return system_out_of_memory();
    if (is_kingsley())
        return kingsley_allocate_aligned(request, alignment);
    Address block = base_allocate_aligned(block_size_for(request), alignment);
    return block ? block : system_out_of_memory();
}

OUT_OF_LINE Address allocate_out_of_line(Size request)
{
    return heap_allocate(request);
}

/* Large blocks that are new from the system stay untouched, and so cost it no memory yet. */
OUT_OF_LINE Address allocate_large_zeroed(Size request)
{
    Address old_top = load(STATE + HEAP_TOP);
    Address block = allocate_out_of_line(request);
    if (!block)
        return 0;
    if (block >= old_top &&
        block + heap_usable_size(block) + HEADER_BYTES == load(STATE + HEAP_TOP)) {
        Address clean = load(STATE + HEAP_CLEAN);
        if (clean < block + request)
            request = clean > block ? clean - block : 0;
    }
    return clear(block, heap_round_up(request, 4));
}

OUT_OF_LINE Address allocate_then_clear(Size request)
{
    Address block = allocate_out_of_line(request);
    return block ? clear(block, heap_round_up(request, 4)) : 0;
}

INLINE Address heap_allocate_zeroed(Size count, Size each)
{
    Size request;
    if (__builtin_mul_overflow(count, each, &request))
        return system_out_of_memory();
    Size size = slab_size_for(request);
    Word run = size ? load(slab_head(size)) : 0;
    if (is_fresh(run))
        return slab_take_from(run, size);
    Address block = run ? slab_take_from(run, size) : is_kingsley() ? kingsley_take(request) : 0;
    if (block)
        return clear(block, heap_round_up(request, 4));
    return request > HEAP_SYSTEM_PAGE ? allocate_large_zeroed(request)
                                      : allocate_then_clear(request);
}

OUT_OF_LINE void release_out_of_line(Address block)
{
    heap_release(block);
}

OUT_OF_LINE Address move_block(Address block, Size request, Size usable)
{
    Size kept = request < usable ? request : usable;
    Address moved = allocate_out_of_line(request);
    if (!moved)
        return kept < heap_usable_size(block) ? block : 0;
    copy(moved, block, heap_round_up(kept, 4));
    release_out_of_line(block);
    return moved;
}

OUT_OF_LINE Address resize_with_header(Address block, Size request)
{
    Word header = header_of(block);
    if (request <= HEAP_MAX_REQUEST && base_resize(block, header, block_size_for(request)))
        return block;
    return move_block(block, request, size_in(header) - HEADER_BYTES);
}

/* The block is not NULL. One whose size is fixed stays if it is at least half full. */
OUT_OF_LINE Address heap_resize(Address block, Size request)
{
    Size usable = is_kingsley() ? kingsley_usable_size(block) : slab_size_of(block);
    if (!usable)
        return resize_with_header(block, request);
    return usable - request <= usable / 2 && request <= usable ? block
                                                               : move_block(block, request, usable);
}
