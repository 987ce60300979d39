#include "translator/analysis/stack.h"

#include "translator/analysis/frame.h"
#include "translator/analysis/stack_trace.h"

/* A pointer that is stepped before its first use starts this far ahead of its object. */
enum { PRE_INCREMENT = 4 };

typedef struct {
    const Region *region;
    Stack *stack;
    const GArray *objects; /* StackObject: the region is known to reach these through pointers */
    GArray *escapes;       /* int32_t: the function around the region takes these addresses */
    GArray *in_memory;     /* StackSpan: accessed at fixed offsets, but not promoted */
} Promotion;

void stack_free(Stack *stack)
{
    g_free(stack->at_block);
    g_free(stack->sites);
    g_hash_table_unref(stack->sp_after);
    g_array_unref(stack->slots);
    g_array_unref(stack->windows);
    g_free(stack);
}

static bool overlap(StackSpan a, StackSpan b)
{
    return a.start < b.end && b.start < a.end;
}

static int compare_slots(const void *left, const void *right)
{
    StackSpan a = ((const Slot *)left)->span;
    StackSpan b = ((const Slot *)right)->span;
    return a.start != b.start ? a.start - b.start : b.end - a.end;
}

/* One slot for each access, less those inside another. A partial overlap keeps both in memory. */
static void find_candidates(Promotion *promotion)
{
    const Stack *stack = promotion->stack;
    g_autoptr(GArray) accesses = ARRAY_OF(Slot);
    for (const StackSite *site = stack->sites; site < stack->sites + promotion->region->site_count;
         site++)
        if (site->offset != STACK_UNKNOWN)
            APPEND(accesses, Slot,
                   {{site->offset, site->offset + site->bytes},
                    false,
                    site->is_store,
                    site->moves_sp});
    g_array_sort(accesses, compare_slots);

    g_array_set_size(stack->slots, 0);
    FOR_EACH (Slot, access, accesses) {
        Slot *last = stack->slots->len ? AT(stack->slots, Slot, stack->slots->len - 1) : NULL;
        if (!last || !overlap(last->span, access->span)) {
            g_array_append_val(stack->slots, *access);
            continue;
        }
        last->is_written |= access->is_written;
        last->is_pushed &= access->is_pushed;
        if (access->span.end > last->span.end) {
            last->span.end = access->span.end;
            g_array_append_val(promotion->in_memory, last->span);
        }
    }
}

/* The slots that follow one another from the start of an object. */
static StackSpan run_from(const Stack *stack, int32_t start)
{
    StackSpan run = {start, start};
    FOR_EACH (Slot, slot, stack->slots) {
        int32_t reach = run.end == run.start ? start + PRE_INCREMENT : run.end;
        if (slot->span.end > start && slot->span.start <= reach && !slot->is_pushed)
            run.end = slot->span.end;
    }
    return run;
}

/* What has escaped stays in memory even if the region uses no pointer, since a handler may. */
static void exclude_objects(Promotion *promotion)
{
    const Stack *stack = promotion->stack;
    FOR_EACH (StackObject, object, promotion->objects)
        APPEND(promotion->in_memory, StackSpan,
               object->end > object->start ? (StackSpan){object->start, object->end}
                                           : run_from(stack, object->start));
    FOR_EACH (int32_t, escape, promotion->escapes)
        APPEND(promotion->in_memory, StackSpan, run_from(stack, *escape));
}

static void drop_excluded(Promotion *promotion)
{
    GArray *slots = promotion->stack->slots;
    for (unsigned i = slots->len; i-- > 0;) {
        StackSpan span = AT(slots, Slot, i)->span;
        /* Below the deepest sp lies the context block. */
        bool excluded = span.start < -(int32_t)promotion->stack->frame_bytes;
        FOR_EACH (StackSpan, memory, promotion->in_memory)
            excluded |= overlap(*memory, span);
        if (excluded) {
            g_array_append_val(promotion->in_memory, span);
            g_array_remove_index(slots, i);
        }
    }
}

static void assign_sites(const Region *region, Stack *stack)
{
    for (StackSite *site = stack->sites; site < stack->sites + region->site_count; site++)
        for (unsigned s = 0; site->offset != STACK_UNKNOWN && s < stack->slots->len; s++)
            if (overlap(AT(stack->slots, Slot, s)->span,
                        (StackSpan){site->offset, site->offset + 1}))
                site->slot = s;
}

/* Whether the block may read the slot before it has surely written all of it. */
static bool reads_first(const Stack *stack, const Block *block, unsigned slot, bool *overwrites)
{
    StackSpan span = AT(stack->slots, Slot, slot)->span;
    FOR_EACH (Step, step, block->steps) {
        bool is_certain =
            step->mode != STEP_PROBE && step->statement.count == 1 && !step_is_conditional(step, 0);
        const StackSite *site = &stack->sites[step->first_site];
        for (const StackSite *end = site + step_site_count(step); site < end; site++) {
            if (site->slot != slot)
                continue;
            if (!site->is_store || site->bytes < span.end - span.start)
                return true;
            *overwrites = is_certain;
            if (is_certain)
                return false;
        }
    }
    return false;
}

static bool is_input(const Region *region, const Stack *stack, unsigned slot)
{
    g_autofree bool *exposed = g_new0(bool, region->blocks->len);
    g_autoptr(GArray) work = ARRAY_OF(unsigned);
    APPEND(work, unsigned, 0);
    for (unsigned i = 0; i < work->len; i++) {
        const Block *block = region_block(region, *AT(work, unsigned, i));
        bool overwrites = false;
        if (reads_first(stack, block, slot, &overwrites))
            return true;
        for (unsigned way = 0; !overwrites && way < block_successor_count(block); way++) {
            if (!exposed[block->next[way]])
                g_array_append_val(work, block->next[way]);
            exposed[block->next[way]] = true;
        }
    }
    return false;
}

static bool may_hold_object(const Promotion *promotion, StackSpan gap)
{
    if (gap.start == gap.end)
        return false;
    FOR_EACH (StackSpan, memory, promotion->in_memory)
        if (memory->start < gap.end && memory->end + PRE_INCREMENT >= gap.start)
            return true;
    FOR_EACH (int32_t, escape, promotion->escapes)
        if (*escape < gap.end && *escape + PRE_INCREMENT >= gap.start)
            return true;
    /* Larger than all the scalars that a function is likely to have and the region to ignore. */
    return gap.end - gap.start > 128;
}

static void find_windows(const Promotion *promotion)
{
    GArray *windows = promotion->stack->windows;
    FOR_EACH (Slot, slot, promotion->stack->slots) {
        Slot *last = windows->len ? AT(windows, Slot, windows->len - 1) : NULL;
        if (!last || may_hold_object(promotion, (StackSpan){last->span.end, slot->span.start})) {
            g_array_append_val(windows, *slot);
        } else {
            last->span.end = slot->span.end;
            last->is_written |= slot->is_written;
        }
    }
}

static unsigned count_fixed_sites(const Region *region, const Stack *stack)
{
    unsigned count = 0;
    for (unsigned site = 0; site < region->site_count; site++)
        count += stack->sites[site].offset != STACK_UNKNOWN;
    return count;
}

static unsigned count_stack_registers(const Region *region, const Stack *stack)
{
    unsigned count = 0;
    for (unsigned b = 0; b < region->blocks->len; b++)
        for (unsigned r = 0; r < LOC_PC; r++)
            count += stack->at_block[b].offsets[r] != STACK_UNKNOWN;
    return count;
}

Stack *stack_analyse(const Region *region, const GArray *objects, CodeAddress *culprit)
{
    g_autoptr(Stack) stack = g_new(Stack, 1);
    *stack = (Stack){g_new0(StackRegisters, region->blocks->len),
                     g_new0(StackSite, region->site_count + 1),
                     ARRAY_OF(Slot),
                     ARRAY_OF(Slot),
                     0,
                     g_hash_table_new(NULL, NULL)};
    g_autoptr(GArray) escapes = frame_escapes(region->code, region->entry);
    g_autoptr(GArray) in_memory = ARRAY_OF(StackSpan);
    Promotion promotion = {region, stack, objects, escapes, in_memory};

    /* A trace may have followed an address through a slot that then stays in memory, where any
     * pointer could change it. Trace again until that loses nothing. */
    for (unsigned known = G_MAXUINT;;) {
        if (!stack_trace(region, in_memory, stack, culprit))
            return NULL;
        unsigned now = count_fixed_sites(region, stack) + count_stack_registers(region, stack);
        if (now == known)
            break;
        known = now;
        find_candidates(&promotion);
        exclude_objects(&promotion);
        drop_excluded(&promotion);
    }
    assign_sites(region, stack);
    for (unsigned s = 0; s < stack->slots->len; s++)
        AT(stack->slots, Slot, s)->is_input = is_input(region, stack, s);
    find_windows(&promotion);
    return g_steal_pointer(&stack);
}
