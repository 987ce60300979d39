#include "translator/analysis/guards.h"

#include "translator/analysis/execute.h"
#include "translator/analysis/rows.h"
#include "translator/ir/fold.h"

#include <string.h>

enum {
    NEIGHBOURHOOD = 1024,  /* accesses this close to each other share a guard */
    SMALL_INDEX = 4095,    /* a guard covers the whole of a table that is indexed by less */
    MAX_ENTRY_TESTS = 16,  /* each costs the CPU some cycles in every entry */
    STATIC_DATA = 1 << 26, /* under Linux, no stack lies between addresses of the file this close */
};

typedef struct {
    Zone zone;
    bool checks_slots, checks_memory; /* in the circuit */
    bool for_stores;
    int32_t from, to; /* the bytes to check, around the access's own address */
} SiteGuard;

/* Accesses whose ranges the entry test treats as one. */
typedef struct {
    Range range;
    bool has_stores;
} Tested;

struct Guards {
    const Region *region;
    const Stack *stack;
    const Platform *map; /* NULL under Linux, where the program can reach no device */
    SiteGuard *sites;
    NodeId entry_condition;
};

void guards_free(Guards *guards)
{
    g_free(guards->sites);
    g_free(guards);
}

NodeId guards_entry_condition(const Guards *guards)
{
    return guards->entry_condition;
}

Zone guards_zone(const Guards *guards, unsigned site)
{
    return site < guards->region->site_count ? guards->sites[site].zone : ZONE_ANYWHERE;
}

static NodeId may_touch_slots(const Guards *guards, Graph *graph, const Range *range, bool stores)
{
    NodeId sp = execute_stack_address(graph, 0);
    NodeId touches = graph_constant(graph, 0);
    FOR_EACH (Slot, window, guards->stack->windows) {
        Range slots =
            range_fixed(graph, sp, (uint32_t)window->span.start, (uint32_t)window->span.end);
        if (stores || window->is_written)
            touches = fold_binary(graph, OP_OR, touches, range_may_overlap(graph, &slots, range));
    }
    return touches;
}

static NodeId may_leave_memory(const Guards *guards, Graph *graph, const Range *range, bool stores)
{
    if (!guards->map)
        return graph_constant(graph, 0);
    const PlatformRanges *ram = &guards->map->memory.ram;
    const PlatformRanges *rom = &guards->map->memory.rom;
    PlatformRange parts[2 * PLATFORM_MAX_RANGES];
    memcpy(parts, ram->items, ram->count * sizeof *parts);
    memcpy(parts + ram->count, rom->items, rom->count * sizeof *parts);
    return fold_not(graph,
                    range_is_inside(graph, range, parts, ram->count + (stores ? 0 : rom->count)));
}

static bool is_constant_memory(const Guards *guards, Graph *graph, const Range *range)
{
    enum { LARGEST_TABLE = 1 << 18 };
    const Image *image = code_image(guards->region->code);
    uint32_t length = range->to - range->from;
    uint32_t byte = 0;
    if (!range->is_known || range->base != execute_run_time_address(graph, image, 0) ||
        !graph_is_constant(graph, range->extent, 0) || !graph_is_constant(graph, range->holds, 1) ||
        length > LARGEST_TABLE)
        return false;
    for (uint32_t offset = 0; offset < length; offset++)
        if (!image_read_constant(image, range->from + offset, 1, &byte))
            return false;
    return true;
}

static bool add_entry_test(const Guards *guards, Graph *graph, GArray *tests, const Range *range,
                           bool stores)
{
    NodeId origin = execute_run_time_address(graph, code_image(guards->region->code), 0);
    uint32_t near = !guards->map && range->base == origin ? STATIC_DATA : RANGE_NEAR;
    FOR_EACH (Tested, test, tests) {
        if (range_absorb(graph, &test->range, range, near)) {
            test->has_stores |= stores;
            return true;
        }
    }
    if (tests->len == MAX_ENTRY_TESTS)
        return false;
    APPEND(tests, Tested, {*range, stores});
    return true;
}

static bool comes_from_sp(Graph *graph, NodeId base)
{
    NodeId sp = execute_stack_address(graph, 0);
    g_autofree bool *sources = g_new0(bool, graph->node_count);
    graph_mark_sources(graph, base, sources);
    return sources[sp];
}

static Zone zone_on_stack(const Guards *guards, int32_t from, int32_t to)
{
    if (from >= 0)
        return ZONE_NOT_FRAMES;
    return from >= -(int32_t)guards->stack->frame_bytes && to <= 0 ? ZONE_FRAMES : ZONE_ANYWHERE;
}

static void plan_site(Guards *guards, Ranges *ranges, unsigned site, GArray *tests)
{
    Graph *graph = ranges_graph(ranges);
    const StackSite *access = &guards->stack->sites[site];
    SiteGuard *guard = &guards->sites[site];
    Range range = ranges_of_site(ranges, site);
    *guard = (SiteGuard){.for_stores = access->is_store, .to = access->bytes};
    if (access->offset != STACK_UNKNOWN) {
        guard->zone = zone_on_stack(guards, access->offset, access->offset + access->bytes);
        return;
    }
    if (!access->is_store && is_constant_memory(guards, graph, &range)) {
        guard->zone = ZONE_CONSTANT;
        return;
    }

    NodeId touches = may_touch_slots(guards, graph, &range, access->is_store);
    NodeId leaves = may_leave_memory(guards, graph, &range, access->is_store);
    bool is_local = range.is_known && range.base == execute_stack_address(graph, 0);
    if (is_local && graph_is_constant(graph, range.extent, 0) &&
        graph_is_constant(graph, range.holds, 1)) {
        guard->zone = zone_on_stack(guards, (int32_t)range.from, (int32_t)range.to);
        guard->checks_slots = !graph_is_constant(graph, touches, 0);
        guard->checks_memory = guard->zone != ZONE_FRAMES && guards->map;
        return;
    }
    /* A range that is far too long would decline harmless entries, time after time, unless it can
     * only run upwards from a pointer: under Linux, nothing lies just below the stack. */
    bool is_tight = !range.is_loose || range.to - range.from <= SMALL_INDEX + 1 ||
                    (!guards->map && !is_local && (int32_t)range.from >= 0);
    /* The test takes any base but sp itself for a pointer from outside, which keeps off the frames.
     */
    bool is_testable = range.is_known && range.is_sure && is_tight &&
                       (is_local || !comes_from_sp(graph, range.base)) &&
                       !graph_is_constant(graph, touches, 1) &&
                       !graph_is_constant(graph, leaves, 1);
    if (is_testable && add_entry_test(guards, graph, tests, &range, access->is_store)) {
        guard->zone = is_local ? ZONE_ANYWHERE : ZONE_NOT_FRAMES;
        return;
    }
    guard->checks_slots = !graph_is_constant(graph, touches, 0);
    guard->checks_memory = !graph_is_constant(graph, leaves, 0);
}

static NodeId fails_test(const Guards *guards, Graph *graph, const Tested *test)
{
    NodeId sp = execute_stack_address(graph, 0);
    NodeId fails = may_leave_memory(guards, graph, &test->range, test->has_stores);
    uint32_t frame_bytes = guards->stack->frame_bytes;
    if (test->range.base == sp || frame_bytes == 0)
        return fold_binary(graph, OP_OR, fails,
                           may_touch_slots(guards, graph, &test->range, test->has_stores));

    /* No pointer from outside has any business in frames that do not exist yet. */
    Range frames = range_fixed(graph, sp, -frame_bytes, 0);
    FOR_EACH (Slot, window, guards->stack->windows) {
        Range slots =
            range_fixed(graph, sp, (uint32_t)window->span.start, (uint32_t)window->span.end);
        if (window->span.start <= 0)
            range_absorb(graph, &frames, &slots, RANGE_NEAR);
        else if (test->has_stores || window->is_written)
            fails =
                fold_binary(graph, OP_OR, fails, range_may_overlap(graph, &slots, &test->range));
    }
    return fold_binary(graph, OP_OR, fails, range_may_overlap(graph, &frames, &test->range));
}

/* Takes the first test off the list, with its further rows, and returns that any of them fails. */
static NodeId take_rows(const Guards *guards, Graph *graph, GArray *tests)
{
    NodeId sp = execute_stack_address(graph, 0);
    Tested first = *AT(tests, Tested, 0);
    g_autoptr(GArray) rows = ARRAY_OF(Range);
    for (unsigned i = tests->len; i-- > 0;) {
        const Tested *test = AT(tests, Tested, i);
        if (i == 0 || (test->has_stores == first.has_stores && first.range.base != sp &&
                       test->range.base != sp && rows_alike(graph, &first.range, &test->range))) {
            g_array_prepend_val(rows, test->range);
            g_array_remove_index(tests, i);
        }
    }
    NodeId hull_fails =
        rows->len < ROWS_LEAST
            ? graph_constant(graph, 1)
            : fails_test(guards, graph, &(Tested){rows_hull(graph, rows), first.has_stores});
    NodeId any_fails = graph_constant(graph, 0);
    FOR_EACH (Range, row, rows)
        any_fails = fold_binary(graph, OP_OR, any_fails,
                                fails_test(guards, graph, &(Tested){*row, first.has_stores}));
    return fold_binary(graph, OP_AND, hull_fails, any_fails);
}

static NodeId frame_registers_hold(const Guards *guards, Graph *graph)
{
    NodeId hold = graph_constant(graph, 1);
    for (Location r = LOC_R0; r < LOC_PC; r++) {
        int32_t offset = guards->stack->at_block[0].offsets[r];
        if (offset != STACK_UNKNOWN)
            hold = fold_binary(graph, OP_AND, hold,
                               fold_binary(graph, OP_EQ, execute_entry_value(graph, r),
                                           execute_stack_address(graph, offset)));
    }
    return hold;
}

static bool is_in_circuit(const SiteGuard *guard)
{
    return guard->checks_slots || guard->checks_memory;
}

static void share_with_neighbours(Guards *guards, Ranges *ranges)
{
    unsigned count = guards->region->site_count;
    g_autofree Linear *addresses = g_new0(Linear, count);
    g_autofree bool *is_open = g_new0(bool, count);
    for (unsigned site = 0; site < count; site++) {
        is_open[site] = is_in_circuit(&guards->sites[site]) && ranges_access(ranges, site);
        if (is_open[site])
            addresses[site] =
                induction_address(ranges_induction(ranges), ranges_access(ranges, site));
    }
    for (unsigned leader = 0; leader < count; leader++) {
        g_autoptr(GArray) members = ARRAY_OF(unsigned);
        SiteGuard shared = guards->sites[leader];
        for (unsigned site = leader; is_open[leader] && site < count; site++) {
            const SiteGuard *guard = &guards->sites[site];
            int32_t distance = (int32_t)(addresses[site].constant - addresses[leader].constant);
            if (!is_open[site] || !linear_same_terms(&addresses[site], &addresses[leader]) ||
                distance < -NEIGHBOURHOOD || distance > NEIGHBOURHOOD)
                continue;
            shared.checks_slots |= guard->checks_slots;
            shared.checks_memory |= guard->checks_memory;
            shared.for_stores |= guard->for_stores;
            shared.from = MIN(shared.from, distance);
            shared.to = MAX(shared.to, distance + guard->to);
            g_array_append_val(members, site);
        }
        FOR_EACH (unsigned, site, members) {
            int32_t distance = (int32_t)(addresses[*site].constant - addresses[leader].constant);
            guards->sites[*site] = (SiteGuard){guards->sites[*site].zone, shared.checks_slots,
                                               shared.checks_memory,      shared.for_stores,
                                               shared.from - distance,    shared.to - distance};
            is_open[*site] = false;
        }
    }
}

Guards *guards_plan(const Region *region, const Stack *stack, Ranges *ranges,
                    const Platform *platform)
{
    Graph *graph = ranges_graph(ranges);
    Guards *guards = g_new(Guards, 1);
    *guards = (Guards){region, stack, image_is_linux(code_image(region->code)) ? NULL : platform,
                       g_new0(SiteGuard, region->site_count), NO_NODE};
    g_autoptr(GArray) tests = ARRAY_OF(Tested);
    for (unsigned site = 0; site < region->site_count; site++)
        plan_site(guards, ranges, site, tests);
    share_with_neighbours(guards, ranges);

    guards->entry_condition = frame_registers_hold(guards, graph);
    while (tests->len)
        guards->entry_condition = fold_binary(graph, OP_AND, guards->entry_condition,
                                              fold_not(graph, take_rows(guards, graph, tests)));
    return guards;
}

/* Moves constants, and the small index of a table, from a range's base into its bounds. */
static void peel(Graph *graph, Range *range)
{
    NodeId sp = execute_stack_address(graph, 0);
    for (const Node *sum = graph_node(graph, range->base); sum->op == OP_ADD;
         sum = graph_node(graph, range->base)) {
        bool index_first = graph_node(graph, sum->in[0])->bits.mask <= SMALL_INDEX &&
                           graph_node(graph, sum->in[1])->op != OP_CONST;
        const Node *index = graph_node(graph, sum->in[!index_first]);
        NodeId rest = sum->in[index_first];
        bool is_local = graph_node(graph, fold_binary(graph, OP_SUB, rest, sp))->op == OP_CONST;
        if (index->op == OP_CONST) {
            range->from += index->number;
            range->to += index->number;
        } else if (index->bits.mask <= SMALL_INDEX && !is_local) {
            range->to += index->bits.mask;
        } else {
            return;
        }
        range->base = rest;
    }
}

/* The same test as may_touch_slots, for a circuit: one wide subtraction finds the offset from sp,
 * and the windows look only at its low bits. */
static NodeId touches_slots(const Guards *guards, Graph *graph, const Range *range, bool stores)
{
    int64_t from = (int32_t)range->from;
    int64_t to = from + (range->to - range->from);
    int64_t reach = 0;
    FOR_EACH (Slot, window, guards->stack->windows)
        reach = MAX(reach, MAX(llabs(window->span.start - to), llabs(window->span.end - from)));
    if (reach > INT32_MAX / 2)
        return may_touch_slots(guards, graph, range, stores);

    unsigned bits = bits_length((uint32_t)reach) + 1;
    NodeId offset = fold_binary(graph, OP_SUB, range->base, execute_stack_address(graph, 0));
    NodeId touches = graph_constant(graph, 0);
    FOR_EACH (Slot, window, guards->stack->windows) {
        int64_t first = window->span.start - to + 1;
        NodeId into = fold_with(graph, OP_AND, fold_with(graph, OP_SUB, offset, (uint32_t)first),
                                bits_low_mask(bits));
        if (stores || window->is_written)
            touches = fold_binary(
                graph, OP_OR, touches,
                fold_with(graph, OP_ULT, into, (uint32_t)(window->span.end - from - first)));
    }
    NodeId above = fold_with(graph, OP_SAR, offset, bits - 1);
    NodeId is_near = fold_binary(graph, OP_OR, fold_with(graph, OP_EQ, above, 0),
                                 fold_with(graph, OP_EQ, above, UINT32_MAX));
    return fold_binary(graph, OP_AND, is_near, touches);
}

NodeId guards_violation(const Guards *guards, Graph *graph, unsigned site, NodeId address)
{
    const SiteGuard *guard = &guards->sites[site];
    NodeId violation = graph_constant(graph, 0);
    if (!is_in_circuit(guard))
        return violation;
    Range range = range_fixed(graph, address, (uint32_t)guard->from, (uint32_t)guard->to);
    peel(graph, &range);
    if (guard->checks_slots)
        violation = touches_slots(guards, graph, &range, guard->for_stores);
    if (guard->checks_memory)
        violation = fold_binary(graph, OP_OR, violation,
                                may_leave_memory(guards, graph, &range, guard->for_stores));
    return violation;
}
