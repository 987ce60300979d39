#include "hls/circuit/circuit.h"

#include "runtime/accelerator.h"
#include "translator/analysis/dataflow.h"
#include "translator/analysis/grouping.h"
#include "translator/analysis/lower.h"
#include "translator/analysis/reuse.h"
#include "translator/ir/place.h"
#include "translator/ir/verify.h"

static unsigned period_of(const Platform *platform)
{
    unsigned tenths_of_ns = 10000 / platform->fabric.logic_mhz;
    return tenths_of_ns > DELAY_REGISTER ? tenths_of_ns - DELAY_REGISTER : 0;
}

static EntryTest entry_test_of(const Circuit *circuit)
{
    const Analysis *analysis = circuit->analysis;
    Graph *tests = ranges_graph(analysis->ranges);
    return (EntryTest){tests, analysis->region->entry, graph_constant(tests, 1),
                       analysis_entry_condition(analysis), circuit->ordering->edges};
}

/* Drops all that `schedule` made. */
static void unschedule(Circuit *circuit)
{
    g_clear_pointer(&circuit->timetable, timetable_free);
    g_clear_pointer(&circuit->ordering, ordering_free);
    g_clear_pointer(&circuit->exits, g_array_unref);
    g_clear_pointer(&circuit->graph, graph_free);
}

/* `pays` is the cost check, whose inputs the context block has to hold as well. */
static void schedule(Circuit *circuit, const bool *flattened, NodeId pays,
                     const CircuitOptions *options)
{
    const Analysis *analysis = circuit->analysis;
    unsigned period = period_of(options->platform);
    g_autofree unsigned *groups = grouping_choose(analysis->region, GROUP_FOR_SPEED, flattened);
    unschedule(circuit);
    Graph *graph = circuit->graph = dataflow_build(analysis, groups, &circuit->exits);
    reuse_loads(graph, analysis);
    graph_place(graph);
    circuit->ordering = ordering_apply(graph, analysis, period, options->ordered);

    EntryTest test = entry_test_of(circuit);
    test.pays = pays ? pays : test.pays;
    circuit->context = (Context){.slack_count = circuit->ordering->slack_count,
                                 .frame_bytes = analysis->stack->frame_bytes};
    entry_test_inputs(&test, &circuit->context);
    lower_graph(graph, &circuit->context);
    graph_place(graph);

    GError *broken = NULL;
    if (!graph_verify(graph, &broken))
        g_error("region 0x%x: %s", address_of_bytes(analysis->region->entry), broken->message);
    circuit->timetable = timetable_new(graph, period);
    circuit->payoff =
        payoff_estimate(analysis, circuit->timetable, &test, &circuit->context, options->platform);
}

/* Flattening saves only the filling and draining of the inner pipelines. */
static bool may_gain_by_flattening(const Circuit *circuit, unsigned header)
{
    const double typical_drain = 10;
    const double noticeable = 0.02;
    const Region *region = circuit->analysis->region;
    return region_block(region, header)->weight * typical_drain >
           noticeable * timetable_steps(circuit->timetable);
}

/* Tries the nests from the inside out, and keeps those that get faster. */
static void choose_flattening(Circuit *circuit, bool *flattened, const CircuitOptions *options)
{
    const double clearly_faster = 0.98;
    const Region *region = circuit->analysis->region;
    double best = circuit->payoff.hardware;
    for (unsigned header = region->blocks->len; header-- > 0;) {
        if (!grouping_can_flatten(region, header, flattened) ||
            !may_gain_by_flattening(circuit, header))
            continue;
        flattened[header] = true;
        schedule(circuit, flattened, NO_NODE, options);
        flattened[header] = circuit->payoff.hardware < clearly_faster * best;
        best = flattened[header] ? circuit->payoff.hardware : best;
    }
    if (circuit->payoff.hardware != best)
        schedule(circuit, flattened, NO_NODE, options);
}

static bool is_small_enough(const Circuit *circuit, const CircuitOptions *options, GError **error)
{
    if (circuit->exits->len > ACCELERATOR_STATUS_EXIT_MASK + 1)
        return fail(error, "[too-large] it has more than %d exits",
                    ACCELERATOR_STATUS_EXIT_MASK + 1);
    if (!options->room)
        return true;
    const Region *region = circuit->analysis->region;
    Template *template =
        template_print(circuit->timetable, circuit->ordering->edges, region->code, region->entry);
    AreaEstimate area = template->area;
    template_free(template);
    return area_share(area, *options->room) <= 1 ||
           fail(error,
                "[too-large] it would take an estimated %u LUTs, %u flip-flops and %u multipliers",
                area.luts, area.flip_flops, area.multipliers);
}

static bool has_loop(const Graph *graph)
{
    g_autoptr(Shape) shape = graph_shape(graph);
    for (unsigned h = 0; h < shape->count; h++)
        if (shape_is_header(shape, h))
            return true;
    return false;
}

Circuit *circuit_new(Code *code, const RegionRequest *request, const CircuitOptions *options,
                     GError **error)
{
    g_autoptr(Circuit) circuit = g_new0(Circuit, 1);
    circuit->analysis = analysis_new(code, request, options->platform, error);
    if (!circuit->analysis)
        return NULL;
    g_autofree bool *flattened = g_new0(bool, circuit->analysis->region->blocks->len);
    schedule(circuit, flattened, NO_NODE, options);
    if (!is_small_enough(circuit, options, error))
        return NULL;
    choose_flattening(circuit, flattened, options);
    if (!is_small_enough(circuit, options, error))
        return NULL;
    if (request->loop && !has_loop(circuit->graph)) {
        fail(
            error,
            "[device] every way round it touches a device, or an address where there is no memory");
        return NULL;
    }

    EntryTest test = entry_test_of(circuit);
    if (!options->always_offload) {
        test.pays = payoff_check(circuit->analysis, circuit->timetable, circuit->payoff,
                                 options->platform, &circuit->paying_steps);
        Context needed = circuit->context;
        entry_test_inputs(&test, &needed);
        if (needed.inputs != circuit->context.inputs ||
            needed.needs_bias != circuit->context.needs_bias)
            schedule(circuit, flattened, test.pays, options);
        test.edges = circuit->ordering->edges;
    }
    circuit->dependence_test = entry_test_print(&test, &circuit->context);
    circuit->remembered = entry_test_remembered(&test, &circuit->context);
    circuit->template = template_print(circuit->timetable, test.edges, code, request->entry);
    return g_steal_pointer(&circuit);
}

void circuit_free(Circuit *circuit)
{
    g_clear_pointer(&circuit->template, template_free);
    unschedule(circuit);
    g_clear_pointer(&circuit->analysis, analysis_free);
    g_clear_pointer(&circuit->remembered, g_array_unref);
    g_free(circuit->dependence_test);
    g_free(circuit);
}
