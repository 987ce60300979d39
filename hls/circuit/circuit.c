#include "hls/circuit/circuit.h"

#include "hls/circuit/interleave.h"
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

EntryTest circuit_entry_test(const Circuit *circuit)
{
    const Analysis *analysis = circuit->hardware.analysis;
    Graph *tests = ranges_graph(analysis->ranges);
    return (EntryTest){tests, analysis->region->entry, graph_constant(tests, 1),
                       analysis_entry_condition(analysis), circuit->ordering->edges};
}

void circuit_clear(Circuit *circuit)
{
    g_clear_pointer(&circuit->template, template_free);
    g_clear_pointer(&circuit->timetable, timetable_free);
    g_clear_pointer(&circuit->ordering, ordering_free);
    g_clear_pointer(&circuit->hardware.exits, g_array_unref);
    g_clear_pointer(&circuit->graph, graph_free);
}

void circuit_schedule(Circuit *circuit, Nesting *nesting, NodeId pays,
                      const HardwareOptions *options)
{
    const Analysis *analysis = circuit->hardware.analysis;
    g_autofree unsigned *groups =
        grouping_choose(analysis->region, GROUP_FOR_SPEED, nesting->flattened);
    circuit_clear(circuit);
    Graph *graph = circuit->graph =
        dataflow_build_unrolled(analysis, groups, nesting->doublings, &circuit->hardware.exits);
    reuse_loads_within_iterations(graph, analysis);
    nesting->interleaved =
        nesting->interleaved &&
        interleave_nests(graph, analysis, float_plan(graph, 0, options->shares_float_units));
    reuse_loads_across_iterations(graph, analysis);
    graph_place(graph);
    ScheduleLimits limits = {period_of(options->platform),
                             float_plan(graph, options->float_units, options->shares_float_units),
                             multiplier_plan(graph, options->multipliers)};
    circuit->ordering = ordering_apply(graph, analysis, limits, options->ordered);

    EntryTest test = circuit_entry_test(circuit);
    test.pays = pays ? pays : test.pays;
    circuit->hardware.context = (Context){.slack_count = circuit->ordering->slack_count,
                                          .frame_bytes = analysis->stack->frame_bytes};
    entry_test_inputs(&test, &circuit->hardware.context);
    lower_graph(graph, &circuit->hardware.context);
    graph_place(graph);

    GError *broken = NULL;
    if (!graph_verify(graph, &broken))
        g_error("region 0x%x: %s", address_of_bytes(analysis->region->entry), broken->message);
    limits.multipliers = multiplier_plan(graph, options->multipliers);
    circuit->timetable = timetable_new(graph, limits);
    circuit->hardware.payoff = payoff_estimate(analysis, circuit->timetable, &test,
                                               &circuit->hardware.context, options->platform);
}
