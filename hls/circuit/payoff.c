#include "hls/circuit/payoff.h"

#include "runtime/accelerator.h"
#include "translator/ir/fold.h"

#include <math.h>

/* Measured on the generated stubs. */
enum { STUB_CYCLES = 42, CYCLES_PER_VALUE = 1, DEVICE_ROUND_TRIPS = 3 };

Payoff payoff_estimate(const Analysis *analysis, const Timetable *timetable, const EntryTest *test,
                       const Context *context, const Platform *platform)
{
    const Region *region = analysis->region;
    Payoff payoff = {.entries = region_block(region, 0)->weight, .software = region_cycles(region)};
    payoff.hardware = timetable_steps(timetable) * platform->fabric.clock_divider;
    unsigned values =
        locations_count(context->inputs) + locations_count(context->outputs & ~LOCATIONS_FLAGS);
    payoff.overhead =
        payoff.entries *
        (STUB_CYCLES + DEVICE_ROUND_TRIPS * platform->device.read_cycles +
         2 * platform->fabric.clock_divider + CYCLES_PER_VALUE * values + entry_test_cycles(test));
    return payoff;
}

/* The steps that do not depend on how long the region runs. */
static double fixed_steps(const Timetable *timetable)
{
    const Graph *graph = timetable->graph;
    double steps = 0;
    for (unsigned h = 0; h < graph->hyperblocks->len; h++) {
        const Passage *passage = &timetable->passages[h];
        if (h == 0 || graph_hyperblock(graph, h)->branches->len == 0)
            steps += passage->depth;
        else if (h == 1 && passage->depth > passage->pace.interval)
            steps += passage->depth - passage->pace.interval;
    }
    return steps;
}

static unsigned only_loop(const Shape *shape)
{
    unsigned found = NO_VERTEX;
    for (unsigned h = 0; h < shape->count; h++) {
        if (shape_is_header(shape, h) && found != NO_VERTEX)
            return NO_VERTEX;
        found = shape_is_header(shape, h) ? h : found;
    }
    return found;
}

NodeId payoff_check(const Analysis *analysis, const Timetable *timetable, Payoff payoff,
                    const Platform *platform, unsigned *paying_steps)
{
    const double longest = ACCELERATOR_STATUS_MOST_CYCLES;
    Graph *tests = ranges_graph(analysis->ranges);
    const Shape *shape = induction_shape(ranges_induction(analysis->ranges));
    double divider = platform->fabric.clock_divider;
    double fixed = MIN(fixed_steps(timetable) * divider, 0.9 * payoff.hardware / payoff.entries);
    double cost = payoff.overhead / payoff.entries + fixed;
    double running = payoff.hardware - fixed * payoff.entries;
    double gain = payoff.software - running;

    /* The length of a region without loops hardly varies, so only --auto can judge it. */
    bool has_loop = false;
    for (unsigned h = 0; h < shape->count; h++)
        has_loop |= shape_is_header(shape, h);
    double steps = gain > 0 ? (fixed + cost * running / gain) / divider : longest;
    *paying_steps = has_loop ? (unsigned)MIN(steps, longest) : 0;

    unsigned loop = analysis->region->is_loop ? only_loop(shape) : NO_VERTEX;
    NodeId holds = NO_NODE;
    NodeId repeats = loop == NO_VERTEX ? NO_NODE : ranges_trips(analysis->ranges, loop, &holds);
    if (!repeats || gain <= 0)
        return graph_constant(tests, 1);
    /* With one way out, the count is exact and nothing is left to learn at run time. */
    g_autoptr(GArray) conditions =
        induction_back_conditions(ranges_induction(analysis->ranges), loop);
    if (conditions->len == 1)
        *paying_steps = 0;
    double iterations = region_block(analysis->region, 1)->weight;
    double needed = ceil(cost * iterations / gain);
    return fold_not(tests,
                    fold_with(tests, OP_ULT, repeats, (uint32_t)MIN(MAX(needed, 1) - 1, 1e6)));
}
