#include "hls/circuit/circuit.h"

#include "common/numbers.h"
#include "hls/circuit/interleave.h"
#include "hls/circuit/unrolling.h"
#include "runtime/accelerator.h"
#include "translator/analysis/dataflow.h"
#include "translator/analysis/grouping.h"
#include "translator/analysis/lower.h"
#include "translator/analysis/reuse.h"
#include "translator/ir/place.h"
#include "translator/ir/verify.h"

/* How the nests are built. Each choice is made by trying it. */
typedef struct {
    bool *flattened;     /* by header */
    unsigned *doublings; /* by header: of the iterations in one pass of its pipeline */
    bool interleaved;
} Nesting;

static unsigned period_of(const Platform *platform)
{
    unsigned tenths_of_ns = 10000 / platform->fabric.logic_mhz;
    return tenths_of_ns > DELAY_REGISTER ? tenths_of_ns - DELAY_REGISTER : 0;
}

static EntryTest entry_test_of(const Circuit *circuit)
{
    const Analysis *analysis = circuit->hardware.analysis;
    Graph *tests = ranges_graph(analysis->ranges);
    return (EntryTest){tests, analysis->region->entry, graph_constant(tests, 1),
                       analysis_entry_condition(analysis), circuit->ordering->edges};
}

/* Drops all that `schedule` and `print_once` made. */
static void unschedule(Circuit *circuit)
{
    g_clear_pointer(&circuit->template, template_free);
    g_clear_pointer(&circuit->timetable, timetable_free);
    g_clear_pointer(&circuit->ordering, ordering_free);
    g_clear_pointer(&circuit->hardware.exits, g_array_unref);
    g_clear_pointer(&circuit->graph, graph_free);
}

/* `pays` is the cost check, whose inputs the context block has to hold as well. */
static void schedule(Circuit *circuit, Nesting *nesting, NodeId pays,
                     const HardwareOptions *options)
{
    const Analysis *analysis = circuit->hardware.analysis;
    g_autofree unsigned *groups =
        grouping_choose(analysis->region, GROUP_FOR_SPEED, nesting->flattened);
    unschedule(circuit);
    Graph *graph = circuit->graph =
        dataflow_build_unrolled(analysis, groups, nesting->doublings, &circuit->hardware.exits);
    reuse_loads_within_iterations(graph, analysis);
    nesting->interleaved =
        nesting->interleaved &&
        interleave_nests(graph, analysis, float_plan(graph, 0, options->shares_float_units));
    reuse_loads_across_iterations(graph, analysis);
    graph_place(graph);
    ScheduleLimits limits = {period_of(options->platform),
                             float_plan(graph, options->float_units, options->shares_float_units)};
    circuit->ordering = ordering_apply(graph, analysis, limits, options->ordered);

    EntryTest test = entry_test_of(circuit);
    test.pays = pays ? pays : test.pays;
    circuit->hardware.context = (Context){.slack_count = circuit->ordering->slack_count,
                                          .frame_bytes = analysis->stack->frame_bytes};
    entry_test_inputs(&test, &circuit->hardware.context);
    lower_graph(graph, &circuit->hardware.context);
    graph_place(graph);

    GError *broken = NULL;
    if (!graph_verify(graph, &broken))
        g_error("region 0x%x: %s", address_of_bytes(analysis->region->entry), broken->message);
    circuit->timetable = timetable_new(graph, limits);
    circuit->hardware.payoff = payoff_estimate(analysis, circuit->timetable, &test,
                                               &circuit->hardware.context, options->platform);
}

/* Flattening saves only the filling and draining of the inner pipelines. */
static bool may_gain_by_flattening(const Circuit *circuit, unsigned header)
{
    const double typical_drain = 10;
    const double noticeable = 0.02;
    const Region *region = circuit->hardware.analysis->region;
    return region_block(region, header)->weight * typical_drain >
           noticeable * timetable_steps(circuit->timetable);
}

static const double CLEARLY_FASTER = 0.98;

/* Tries the nests from the inside out, and keeps those that get faster. */
static void choose_flattening(Circuit *circuit, Nesting *nesting, const HardwareOptions *options)
{
    const Region *region = circuit->hardware.analysis->region;
    bool *flattened = nesting->flattened;
    double best = circuit->hardware.payoff.hardware;
    for (unsigned header = region->blocks->len; header-- > 0;) {
        if (!grouping_can_flatten(region, header, flattened) ||
            !may_gain_by_flattening(circuit, header))
            continue;
        flattened[header] = true;
        schedule(circuit, &(Nesting){flattened, nesting->doublings, nesting->interleaved}, NO_NODE,
                 options);
        flattened[header] = circuit->hardware.payoff.hardware < CLEARLY_FASTER * best;
        best = flattened[header] ? circuit->hardware.payoff.hardware : best;
    }
    if (circuit->hardware.payoff.hardware != best)
        schedule(circuit, nesting, NO_NODE, options);
}

static double cycles_of(const Circuit *circuit)
{
    return circuit->hardware.payoff.hardware + circuit->hardware.payoff.overhead;
}

/* Unrolling takes area, so it has to gain more than flattening, which may yet undo it. */
static void choose_unrolling(Circuit *circuit, Nesting *nesting, const HardwareOptions *options)
{
    const double much_faster = 0.88;
    const Region *region = circuit->hardware.analysis->region;
    for (unsigned header = 0; header < region->blocks->len; header++) {
        while (shape_is_header(region->shape, header) &&
               unrolling_may_gain(circuit->timetable, region, header)) {
            double before = cycles_of(circuit);
            nesting->doublings[header]++;
            schedule(circuit, nesting, NO_NODE, options);
            if (cycles_of(circuit) < much_faster * before)
                continue;
            nesting->doublings[header]--;
            schedule(circuit, nesting, NO_NODE, options);
            break;
        }
    }
}

/* Leaves the circuit scheduled. Short inner loops do not repay the longer way round the nest. */
static void choose_interleaving(Circuit *circuit, Nesting *nesting, const HardwareOptions *options)
{
    nesting->interleaved = true;
    schedule(circuit, nesting, NO_NODE, options);
    if (!nesting->interleaved)
        return;
    double interleaved = circuit->hardware.payoff.hardware;
    schedule(circuit, &(Nesting){nesting->flattened, nesting->doublings, false}, NO_NODE, options);
    nesting->interleaved = interleaved < CLEARLY_FASTER * circuit->hardware.payoff.hardware;
    if (nesting->interleaved)
        schedule(circuit, nesting, NO_NODE, options);
}

static const Template *print_once(Circuit *circuit)
{
    const Region *region = circuit->hardware.analysis->region;
    if (!circuit->template)
        circuit->template = template_print(circuit->timetable, circuit->ordering->edges,
                                           region->code, region->entry);
    return circuit->template;
}

static bool is_small_enough(Circuit *circuit, const HardwareOptions *options, GError **error)
{
    if (circuit->hardware.exits->len > ACCELERATOR_STATUS_EXIT_MASK + 1)
        return fail(error, "[too-large] it has more than %d exits",
                    ACCELERATOR_STATUS_EXIT_MASK + 1);
    if (!options->room)
        return true;
    AreaEstimate area = area_with_shared(print_once(circuit)->area);
    return area_share(area, *options->room) <= 1 ||
           fail(error, "[too-large] it would take an estimated %s, %s and %s",
                COUNTED(area.luts, "LUT"), COUNTED(area.flip_flops, "flip-flop"),
                COUNTED(area.multipliers, "multiplier"));
}

static bool has_loop(const Graph *graph)
{
    g_autoptr(Shape) shape = graph_shape(graph);
    for (unsigned h = 0; h < shape->count; h++)
        if (shape_is_header(shape, h))
            return true;
    return false;
}

bool circuit_build(Circuit *circuit, const HardwareOptions *options, GError **error)
{
    const Region *region = circuit->hardware.analysis->region;
    g_autofree bool *flattened = g_new0(bool, region->blocks->len);
    g_autofree unsigned *doublings = g_new0(unsigned, region->blocks->len);
    Nesting nesting = {.flattened = flattened, .doublings = doublings};
    choose_interleaving(circuit, &nesting, options);
    if (!is_small_enough(circuit, options, error))
        return false;
    choose_unrolling(circuit, &nesting, options);
    choose_flattening(circuit, &nesting, options);
    if (!is_small_enough(circuit, options, error))
        return false;
    if (region->is_loop && !has_loop(circuit->graph))
        return fail(
            error,
            "[device] every way round it touches a device, or an address where there is no memory");

    EntryTest test = entry_test_of(circuit);
    if (!options->always_offload) {
        test.pays =
            payoff_check(circuit->hardware.analysis, circuit->timetable, circuit->hardware.payoff,
                         options->platform, &circuit->hardware.paying_steps);
        Context needed = circuit->hardware.context;
        entry_test_inputs(&test, &needed);
        if (needed.inputs != circuit->hardware.context.inputs ||
            needed.needs_bias != circuit->hardware.context.needs_bias)
            schedule(circuit, &nesting, test.pays, options);
        test.edges = circuit->ordering->edges;
    }
    circuit->hardware.dependence_test = entry_test_print(&test, &circuit->hardware.context);
    circuit->hardware.has_no_test = entry_test_is_empty(&test);
    circuit->hardware.remembered = entry_test_remembered(&test, &circuit->hardware.context);
    circuit->hardware.area = print_once(circuit)->area;
    circuit->hardware.float_units = circuit->template->float_units;
    return true;
}

void circuit_clear(Circuit *circuit)
{
    unschedule(circuit);
}
