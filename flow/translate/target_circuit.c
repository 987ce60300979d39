#include "flow/translate/target.h"

#include "flow/translate/schedule_record.h"
#include "hls/circuit/accelerator.h"
#include "hls/circuit/circuit.h"
#include "translator/ir/dot.h"
#include "translator/ir/text.h"

static void add_design(Bundle *bundle, const GPtrArray *circuits, RewriteOptions *options)
{
    g_autoptr(GArray) regions = ARRAY_OF(AcceleratorRegion);
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < circuits->len; i++) {
        const Circuit *circuit = circuits->pdata[i];
        const Template *template = circuit->template;
        unsigned edges = circuit->ordering->edges->len;
        AcceleratorPartial *partials = g_new(AcceleratorPartial, edges + 1);
        g_ptr_array_add(owned, partials);
        for (unsigned e = 0; e < edges; e++)
            partials[e] = (AcceleratorPartial){AT(circuit->ordering->edges, EntryEdge, e)->name,
                                               template->partials->pdata[e]};
        APPEND(regions, AcceleratorRegion,
               {hardware_entry(&circuit->hardware), template->text, partials, edges, edges,
                template->stream_ports, template->divides, template->float_units > 0,
                template->area.shared_units, relay_latency(circuit->timetable->limits.period) > 0});
    }
    g_autoptr(Design) design =
        accelerator_generate(AT(regions, AcceleratorRegion, 0), regions->len, &options->identity);
    design_add_to_bundle(design, bundle);
}

static void complete_offload(const Hardware *hardware, Offload *offload)
{
    offload->edge_count = ((const Circuit *)hardware)->ordering->edges->len;
}

static void describe_loops(const Timetable *timetable, GArray *loops)
{
    for (unsigned h = 0; h < timetable->graph->hyperblocks->len; h++) {
        const Passage *passage = &timetable->passages[h];
        ScheduleProblem problem = timetable_problem(timetable, h);
        const Hyperblock *loop = graph_hyperblock(timetable->graph, h);
        if (passage->pace.interval)
            APPEND(loops, ManifestLoop,
                   {loop->address, passage->pace.interval, passage->depth,
                    loop->iterations > 1 ? loop->iterations : 0,
                    schedule_limit(&problem, passage->pace)});
    }
}

static void describe(Bundle *bundle, const Hardware *hardware, ManifestRegion *region)
{
    const Circuit *circuit = (const Circuit *)hardware;
    bundle_take_region_text(bundle, region->entry, "dataflow.txt", graph_print(circuit->graph));
    bundle_take_region_text(bundle, region->entry, "dataflow.dot",
                            graph_dot(circuit->graph, circuit->ordering->cluster_of_site));
    bundle_take_region_text(bundle, region->entry, "schedule.json",
                            schedule_record_of_circuit(circuit));
    describe_loops(circuit->timetable, region->loops);
    FOR_EACH (ClusterNote, cluster, circuit->ordering->clusters)
        APPEND(region->clusters, ManifestCluster,
               {g_strdup(cluster->name), g_strdup(cluster->description)});
    FOR_EACH (EntryEdge, edge, circuit->ordering->edges)
        APPEND(region->edges, ManifestEdge, {g_strdup(edge->name), region->edges->len});
}

const TargetParts circuit_parts = {"circuit", add_design, complete_offload, describe};
