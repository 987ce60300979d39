/* Slabs: aligned pages from the base, each cut into blocks of one size that have no header. A
 * direct-mapped table holds each page's address and that size, so one load tells free() whether a
 * block is a slab's, and how large.
 *
 * Each size has a list of runs. A link's low bits count the further free blocks that follow the one
 * it points to, and only the last block of a run holds the next link. So most blocks are handed
 * out, and many taken back, without being touched. A LIFO list has only runs of one.
 *
 * With the order `fresh`, a list may end in the rest of a page that is new from the system. That
 * needs no links at all, and calloc() need not clear it. */
#pragma once

#include "runtime/heap/base.h"

enum {
    RUN_BITS = 7,
    RUN_FRESH = 7,
    MAP_BACKOFF = 255,
    /* While a sweep is under way, an entry of the map counts its page's free bytes. */
    IS_COUNTED = 1,
    IS_DOOMED = 2,
};

INLINE Address slab_page(Address block)
{
    return block & -plan.slabs.page;
}

INLINE Address slab_entry(Address block)
{
    unsigned index_bits = heap_log2(plan.slabs.map_pages);
    Word index = opaque(block << (32 - index_bits - heap_log2(plan.slabs.page)));
    return opaque(STATE + (index >> (32 - index_bits) << 2)) + plan.slabs.map;
}

INLINE Address slab_head(Size size)
{
    return opaque(STATE + size / 2) + HEAP_SLAB_HEADS - 4;
}

/* Spares the caller a test. */
INLINE Word not_zero(Word value)
{
    if (!value)
        __builtin_unreachable();
    return value;
}

/* These two give 0 for what is not the slabs' business, NULL included. */
INLINE Size slab_size_for(Size request)
{
#pragma GCC unroll 4
    for (unsigned i = 0; i < plan.slabs.range_count; i++) {
        if (__builtin_expect(range_holds(plan.slabs.ranges[i], request), true))
            return not_zero(range_round_up(plan.slabs.ranges[i], request));
    }
    return 0;
}

INLINE Size slab_size_of(Address block)
{
    if (!plan.slabs.range_count)
        return 0;
    unsigned page_bits = heap_log2(plan.slabs.page);
    Size size = load(slab_entry(block)) ^ opaque(block >> page_bits) << page_bits;
    return (size - 1) >> page_bits ? 0 : not_zero(size);
}

/* How many blocks may follow the first of a run. */
INLINE unsigned most_more(void)
{
    return plan.slabs.order == HEAP_ORDER_LIFO ? 0
                                               : RUN_BITS - (plan.slabs.order == HEAP_ORDER_FRESH);
}

INLINE bool is_fresh(Word run)
{
    return plan.slabs.order == HEAP_ORDER_FRESH && (run & RUN_BITS) == RUN_FRESH;
}

/* `run` is what the size's head holds. */
INLINE Address slab_take_from(Word run, Size size)
{
    Address head = slab_head(size);
    if (is_fresh(run)) {
        bool is_last = ((run + 2 * size) ^ run) >> heap_log2(plan.slabs.page);
        store(head, is_last ? 0 : run + size);
        return not_zero(run - RUN_FRESH);
    }
    if (__builtin_expect(most_more() && run & RUN_BITS, true)) {
        store(head, run + size - 1);
        return not_zero(run & ~(Word)RUN_BITS);
    }
    if (run)
        store(head, load(run));
    return run;
}

INLINE Address slab_take(Size size)
{
    return slab_take_from(load(slab_head(size)), size);
}

INLINE void slab_give(Address block, Size size)
{
    Address head = slab_head(size);
    Word run = load(head);
    Word more = opaque(run - size) - block;
    if (more < most_more())
        block += more + 1;
    else
        store(block, run);
    store(head, block);
}

/* A page's last word is the header of the base's next block. */
INLINE Size slab_page_room(void)
{
    return plan.slabs.page - HEADER_BYTES;
}

/* Ends a list with the blocks from `first` to the end of its page. */
INLINE void slab_link_rest(Address link, Address first, Size size)
{
    Address last = slab_page(first) + slab_page_room() - size;
    for (; first <= last; first = link + size) {
        unsigned more = most_more();
        while (more * size > last - first)
            more--;
        store(link, first | more);
        link = first + more * size;
    }
    store(link, 0);
}

/* Fills an empty list. This fails in a heap that has outgrown the map, as well as in a full one. */
INLINE bool slab_add_page(Size size)
{
    Word backoff = load(STATE + HEAP_BACKOFF);
    if (backoff) {
        store(STATE + HEAP_BACKOFF, backoff - 1);
        return false;
    }
    Address page = base_allocate_aligned(plan.slabs.page, plan.slabs.page);
    if (!page || load(slab_entry(page))) {
        if (page)
            base_release(page, header_of(page));
        store(STATE + HEAP_BACKOFF, MAP_BACKOFF);
        return false;
    }
    store(slab_entry(page), page | size);
    if (plan.slabs.order == HEAP_ORDER_FRESH && page + plan.slabs.page == load(STATE + HEAP_TOP) &&
        page >= load(STATE + HEAP_CLEAN))
        store(slab_head(size), page | RUN_FRESH);
    else
        slab_link_rest(slab_head(size), page, size);
    return true;
}

INLINE Address run_last(Word run, Size size)
{
    return (run & ~(Word)RUN_BITS) + (run & RUN_BITS) * size;
}

INLINE Size run_bytes(Word run, Size size)
{
    return ((run & RUN_BITS) + 1) * size;
}

/* Most lists are too short to fill a page, and are not worth counting. */
INLINE bool slab_may_have_free_page(Size size)
{
    Size bytes = 0;
    for (Word run = load(slab_head(size)); run; run = load(run_last(run, size))) {
        bytes +=
            is_fresh(run) ? slab_page(run) + slab_page_room() - size_in(run) : run_bytes(run, size);
        if (bytes + size > slab_page_room())
            return true;
        if (is_fresh(run))
            break;
    }
    return false;
}

/* Adds up each page's free bytes in its entry. A fresh run becomes ordinary ones on the way. */
INLINE void slab_count(Size size)
{
    Address link = slab_head(size);
    for (Word run; (run = load(link));) {
        if (is_fresh(run)) {
            slab_link_rest(link, run - RUN_FRESH, size);
            continue;
        }
        Word entry = load(slab_entry(run));
        entry = entry & IS_COUNTED ? entry : slab_page(run) | IS_COUNTED;
        store(slab_entry(run), entry + run_bytes(run, size));
        link = run_last(run, size);
    }
}

/* Gives the base the pages of one size that are wholly free, each once its last run is passed. */
INLINE Size slab_sweep(Size size)
{
    if (!slab_may_have_free_page(size))
        return 0;
    slab_count(size);
    Size gained = 0;
    Address link = slab_head(size);
    for (Word run = load(link), next; run; run = next) {
        next = load(run_last(run, size));
        Address page = slab_page(run);
        Word entry = load(slab_entry(run));
        Size free_bytes = entry & IS_COUNTED ? size_in(entry - page) : 0;
        if (!(entry & IS_DOOMED) && free_bytes + size <= slab_page_room()) {
            store(slab_entry(run), page | size);
            store(link, run);
            link = run_last(run, size);
        } else if (free_bytes > run_bytes(run, size)) {
            store(slab_entry(run), (entry | IS_DOOMED) - run_bytes(run, size));
        } else {
            store(slab_entry(run), 0);
            base_release(page, header_of(page));
            gained += plan.slabs.page;
        }
    }
    store(link, 0);
    return gained;
}
