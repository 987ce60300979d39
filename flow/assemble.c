#include "flow/assemble.h"

#include "hls/circuit/accelerator.h"
#include "translator/analysis/division.h"
#include "translator/analysis/liveness.h"
#include "translator/analysis/routine.h"
#include "translator/ir/dot.h"
#include "translator/ir/text.h"

static CodeAddress entry_of(const Circuit *circuit)
{
    return circuit->analysis->region->entry;
}

static void add_region_file(Bundle *bundle, const Circuit *circuit, const char *name,
                            const char *text)
{
    g_autofree char *path = bundle_region_path(entry_of(circuit), name);
    bundle_add_text(bundle, path, text);
}

static void add_stages(Bundle *bundle, const Circuit *circuit)
{
    g_autofree char *transfers = region_print(circuit->analysis->region);
    g_autofree char *text = graph_print(circuit->graph);
    g_autofree char *picture = graph_dot(circuit->graph, circuit->ordering->cluster_of_site);
    add_region_file(bundle, circuit, "transfers.txt", transfers);
    add_region_file(bundle, circuit, "dataflow.txt", text);
    add_region_file(bundle, circuit, "dataflow.dot", picture);
    add_region_file(bundle, circuit, "dependence.c", circuit->dependence_test);
}

/* Returns the accelerator's identity. */
static uint32_t add_hardware(Bundle *bundle, const GPtrArray *circuits)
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
               {entry_of(circuit), template->text, partials, edges, edges, template->stream_ports,
                template->divides});
    }
    uint32_t identity = 0;
    g_autoptr(Design) design =
        accelerator_generate(AT(regions, AcceleratorRegion, 0), regions->len, &identity);
    design_add_to_bundle(design, bundle);
    return identity;
}

static Rewritten *rewrite(Code *code, const GPtrArray *circuits, const RewriteOptions *options,
                          GError **error)
{
    g_autoptr(GArray) offloads = ARRAY_OF(Offload);
    for (unsigned i = 0; i < circuits->len; i++) {
        const Circuit *circuit = circuits->pdata[i];
        APPEND(offloads, Offload,
               {entry_of(circuit), circuit->context, circuit->exits, circuit->ordering->edges->len,
                circuit->dependence_test, circuit->remembered, circuit->paying_steps,
                payoff_patience(circuit->payoff, circuit->paying_steps)});
    }
    return rewrite_program(code, offloads, options, error);
}

static int compare_ranges(const void *left, const void *right)
{
    uint32_t a = ((const ManifestRange *)left)->start;
    uint32_t b = ((const ManifestRange *)right)->start;
    return (a > b) - (a < b);
}

static void describe_code(const Region *region, GArray *ranges)
{
    g_autoptr(GArray) statements = ARRAY_OF(ManifestRange);
    FOR_EACH (Block, block, region->blocks)
        FOR_EACH (Step, step, block->steps)
            APPEND(statements, ManifestRange,
                   {address_of_bytes(statement_address(&step->statement)),
                    address_of_bytes(statement_next(&step->statement))});
    for (unsigned i = 0; i < region->divisions->len; i++)
        FOR_EACH (CodeAddress, address, ((const Division *)region->divisions->pdata[i])->code)
            APPEND(statements, ManifestRange,
                   {address_of_bytes(*address),
                    address_of_bytes(*address) + code_instruction(region->code, *address)->size});
    g_array_sort(statements, compare_ranges);
    FOR_EACH (ManifestRange, statement, statements) {
        ManifestRange *last = ranges->len ? AT(ranges, ManifestRange, ranges->len - 1) : NULL;
        if (last && statement->start <= last->end)
            last->end = MAX(last->end, statement->end);
        else
            g_array_append_val(ranges, *statement);
    }
}

static LocationSet junk_of(const Region *region)
{
    LocationSet junk = 0;
    for (unsigned i = 0; i < region->divisions->len; i++)
        junk |= ((const Division *)region->divisions->pdata[i])->junk;
    return junk;
}

static void describe_loops(const Timetable *timetable, GArray *loops)
{
    for (unsigned h = 0; h < timetable->graph->hyperblocks->len; h++) {
        const Passage *passage = &timetable->passages[h];
        ScheduleProblem problem = timetable_problem(timetable, h);
        if (passage->pace.interval)
            APPEND(loops, ManifestLoop,
                   {graph_hyperblock(timetable->graph, h)->address, passage->pace.interval,
                    passage->depth, schedule_limit(&problem, passage->pace)});
    }
}

static void describe(Manifest *manifest, Code *code, const Circuit *circuit,
                     const RewrittenRegion *stub)
{
    const Image *image = code_image(code);
    ManifestRegion *region = manifest_add_region(manifest);
    region->entry = entry_of(circuit);
    region->name = image_describe(image, address_of_bytes(region->entry));
    region->source = image_source_line(image, address_of_bytes(region->entry));
    region->frame_bytes = circuit->context.frame_bytes +
                          (circuit->analysis->region->divisions->len ? ROUTINE_STACK_BYTES : 0);
    region->stub = stub->stub;
    region->declined = stub->software;
    region->luts = circuit->template->area.luts;
    region->multipliers = circuit->template->area.multipliers;
    describe_code(circuit->analysis->region, region->code);
    describe_loops(circuit->timetable, region->loops);
    for (unsigned number = 0; number < circuit->exits->len; number++) {
        const RegionExit *exit = AT(circuit->exits, RegionExit, number);
        LocationSet unspecified =
            junk_of(circuit->analysis->region) & ~liveness_reads_at(code, exit->address);
        APPEND(region->exits, ManifestExit,
               {exit->address, exit->sp_offset, exit->live & ~unspecified,
                *AT(stub->exits, CodeAddress, number)});
    }
    FOR_EACH (ClusterNote, cluster, circuit->ordering->clusters)
        APPEND(region->clusters, ManifestCluster,
               {g_strdup(cluster->name), g_strdup(cluster->description)});
    FOR_EACH (EntryEdge, edge, circuit->ordering->edges)
        APPEND(region->edges, ManifestEdge, {g_strdup(edge->name), region->edges->len});
}

static void add_range(GArray *ranges, uint32_t start, uint32_t bytes)
{
    if (bytes)
        APPEND(ranges, ManifestRange, {start, start + bytes});
}

Bundle *assemble_bundle(const Program *program, Code *code, const GPtrArray *circuits,
                        Placement placement, GError **error)
{
    g_autoptr(Bundle) bundle = bundle_new();
    Manifest *manifest = bundle->manifest;
    manifest->platform_name = g_strdup(program->platform.name);
    manifest->platform_text = platform_format(&program->platform);
    manifest->identity = circuits->len ? add_hardware(bundle, circuits) : 0;

    RewriteOptions options = {manifest->identity, &program->platform, placement.code,
                              placement.data, placement.excluded};
    g_autoptr(Rewritten) rewritten = rewrite(code, circuits, &options, error);
    if (!rewritten)
        return NULL;
    bundle_add(bundle, BUNDLE_ORIGINAL, image_bytes(program->original));
    bundle_add(bundle, BUNDLE_PROGRAM, rewritten->elf);
    add_range(manifest->runtime_code, rewritten->code_address, rewritten->code_bytes);
    add_range(manifest->runtime_data, rewritten->data_address, rewritten->data_bytes);
    for (unsigned i = 0; i < circuits->len; i++) {
        add_stages(bundle, circuits->pdata[i]);
        describe(manifest, code, circuits->pdata[i], AT(rewritten->regions, RewrittenRegion, i));
    }
    return g_steal_pointer(&bundle);
}
