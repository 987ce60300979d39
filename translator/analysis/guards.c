#include "translator/analysis/guards.h"

#include "translator/analysis/inputs.h"
#include "translator/analysis/rows.h"
#include "translator/analysis/trespass.h"
#include "translator/ir/fold.h"

enum {
    NEIGHBOURHOOD = 1024,  /* accesses this close to each other share a guard */
    MAX_ENTRY_TESTS = 16,  /* each costs the CPU some cycles in every entry */
    STATIC_DATA = 1 << 26, /* under Linux, no stack lies between addresses of the file this close */
};

/* Accesses whose ranges the entry test treats as one. */
typedef struct {
    Range range;
    bool has_stores;
} Tested;

struct Guards {
    const Region *region;
    Territory territory;
    Guard *sites;
    Zone *zones; /* by site */
    NodeId entry_condition;
};

void guards_free(Guards *guards)
{
    g_free(guards->sites);
    g_free(guards->zones);
    g_free(guards);
}

NodeId guards_entry_condition(const Guards *guards)
{
    return guards->entry_condition;
}

Zone guards_zone(const Guards *guards, unsigned site)
{
    return site < guards->region->site_count ? guards->zones[site] : ZONE_ANYWHERE;
}

static bool has_fixed_length(const Graph *graph, const Range *range)
{
    return graph_is_constant(graph, range->extent, 0) && graph_is_constant(graph, range->holds, 1);
}

static bool is_constant_memory(const Guards *guards, Graph *graph, const Range *range)
{
    enum { LARGEST_TABLE = 1 << 18 };
    const Image *image = code_image(guards->region->code);
    uint32_t length = range->to - range->from;
    uint32_t byte = 0;
    if (!range->is_known || range->base != inputs_run_time_address(graph, image, 0) ||
        !has_fixed_length(graph, range) || length > LARGEST_TABLE)
        return false;
    for (uint32_t offset = 0; offset < length; offset++)
        if (!image_read_constant(image, range->from + offset, 1, &byte))
            return false;
    return true;
}

static bool add_entry_test(const Guards *guards, Graph *graph, GArray *tests, const Range *range,
                           bool stores)
{
    NodeId origin = inputs_run_time_address(graph, code_image(guards->region->code), 0);
    uint32_t near = !guards->territory.map && range->base == origin ? STATIC_DATA : RANGE_NEAR;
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
    NodeId sp = inputs_stack_address(graph, 0);
    g_autofree bool *sources = g_new0(bool, graph->node_count);
    graph_mark_sources(graph, base, sources);
    return sources[sp];
}

static Zone zone_on_stack(const Guards *guards, int32_t from, int32_t to)
{
    if (from >= 0)
        return ZONE_NOT_FRAMES;
    int32_t deepest = -(int32_t)guards->territory.stack->frame_bytes;
    return from >= deepest && to <= 0 ? ZONE_FRAMES : ZONE_ANYWHERE;
}

/* A range that is far too long would decline harmless entries, time after time, unless it can only
 * run upwards from a pointer: under Linux, nothing lies just below the stack. */
static bool is_tight(const Guards *guards, const Range *range, bool is_local)
{
    return !range->is_loose || range->to - range->from <= TRESPASS_SMALL_INDEX + 1 ||
           (!guards->territory.map && !is_local && (int32_t)range->from >= 0);
}

/* Settles a site here and now, or else by an entry test, or else by a guard. Returns its zone. */
static Zone plan_site(Guards *guards, Ranges *ranges, unsigned site, GArray *tests)
{
    Graph *graph = ranges_graph(ranges);
    const StackSite *access = &guards->territory.stack->sites[site];
    Guard *guard = &guards->sites[site];
    Range range = ranges_of_site(ranges, site);
    *guard = (Guard){.for_stores = access->is_store, .to = access->bytes};
    if (access->offset != STACK_UNKNOWN)
        return zone_on_stack(guards, access->offset, access->offset + access->bytes);
    if (!access->is_store && is_constant_memory(guards, graph, &range))
        return ZONE_CONSTANT;

    NodeId touches = trespass_on_slots(&guards->territory, graph, &range, access->is_store);
    NodeId leaves = trespass_outside_memory(&guards->territory, graph, &range, access->is_store);
    bool is_local = range.is_known && range.base == inputs_stack_address(graph, 0);
    if (is_local && has_fixed_length(graph, &range)) {
        Zone zone = zone_on_stack(guards, (int32_t)range.from, (int32_t)range.to);
        guard->checks_slots = !graph_is_constant(graph, touches, 0);
        guard->checks_memory = zone != ZONE_FRAMES && guards->territory.map;
        return zone;
    }
    /* The test takes any base but sp for a pointer from outside, which keeps off the frames. */
    bool is_testable = range.is_known && range.is_sure && is_tight(guards, &range, is_local) &&
                       (is_local || !comes_from_sp(graph, range.base)) &&
                       !graph_is_constant(graph, touches, 1) &&
                       !graph_is_constant(graph, leaves, 1);
    if (is_testable && add_entry_test(guards, graph, tests, &range, access->is_store))
        return is_local ? ZONE_ANYWHERE : ZONE_NOT_FRAMES;
    guard->checks_slots = !graph_is_constant(graph, touches, 0);
    guard->checks_memory = !graph_is_constant(graph, leaves, 0);
    return ZONE_ANYWHERE;
}

/* Takes the first test off the list, with its further rows, and returns that any of them fails. */
static NodeId take_rows(const Guards *guards, Graph *graph, GArray *tests)
{
    NodeId sp = inputs_stack_address(graph, 0);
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
    NodeId hull_fails = graph_constant(graph, 1);
    if (rows->len >= ROWS_LEAST) {
        Range hull = rows_hull(graph, rows);
        hull_fails = trespass_at_entry(&guards->territory, graph, &hull, first.has_stores);
    }
    NodeId any_fails = graph_constant(graph, 0);
    FOR_EACH (Range, row, rows)
        any_fails =
            fold_binary(graph, OP_OR, any_fails,
                        trespass_at_entry(&guards->territory, graph, row, first.has_stores));
    return fold_binary(graph, OP_AND, hull_fails, any_fails);
}

static NodeId frame_registers_hold(const Guards *guards, Graph *graph)
{
    NodeId hold = graph_constant(graph, 1);
    for (Location r = LOC_R0; r < LOC_PC; r++) {
        int32_t offset = guards->territory.stack->at_block[0].offsets[r];
        if (offset != STACK_UNKNOWN)
            hold = fold_binary(graph, OP_AND, hold,
                               fold_binary(graph, OP_EQ, inputs_location(graph, r),
                                           inputs_stack_address(graph, offset)));
    }
    return hold;
}

static bool is_in_circuit(const Guard *guard)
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
        Guard shared = guards->sites[leader];
        for (unsigned site = leader; is_open[leader] && site < count; site++) {
            const Guard *guard = &guards->sites[site];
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
            guards->sites[*site] = shared;
            guards->sites[*site].from -= distance;
            guards->sites[*site].to -= distance;
            is_open[*site] = false;
        }
    }
}

Guards *guards_plan(const Region *region, const Stack *stack, Ranges *ranges,
                    const Platform *platform)
{
    Graph *graph = ranges_graph(ranges);
    Guards *guards = g_new(Guards, 1);
    *guards = (Guards){
        .region = region,
        .territory = {stack, image_is_linux(code_image(region->code)) ? NULL : platform},
        .sites = g_new0(Guard, region->site_count),
        .zones = g_new(Zone, region->site_count),
    };
    g_autoptr(GArray) tests = ARRAY_OF(Tested);
    for (unsigned site = 0; site < region->site_count; site++)
        guards->zones[site] = plan_site(guards, ranges, site, tests);
    share_with_neighbours(guards, ranges);

    guards->entry_condition = frame_registers_hold(guards, graph);
    while (tests->len)
        guards->entry_condition = fold_binary(graph, OP_AND, guards->entry_condition,
                                              fold_not(graph, take_rows(guards, graph, tests)));
    return guards;
}

NodeId guards_violation(const Guards *guards, Graph *graph, unsigned site, NodeId address)
{
    const Guard *guard = &guards->sites[site];
    return is_in_circuit(guard) ? trespass_in_circuit(&guards->territory, graph, guard, address)
                                : graph_constant(graph, 0);
}
