#include "flow/translate/assemble.h"

#include "flow/translate/target.h"
#include "translator/analysis/liveness.h"
#include "translator/analysis/substitute.h"

static Rewritten *rewrite(Code *code, const GPtrArray *regions, const TargetParts *parts,
                          const RewriteOptions *options, GError **error)
{
    g_autoptr(GArray) offloads = ARRAY_OF(Offload);
    for (unsigned i = 0; i < regions->len; i++) {
        const Hardware *hardware = regions->pdata[i];
        Offload offload = {.entry = hardware_entry(hardware),
                           .context = hardware->context,
                           .exits = hardware->exits,
                           .dependence_test = hardware->dependence_test,
                           .has_no_test = hardware->has_no_test,
                           .remembered = hardware->remembered,
                           .paying_cycles = hardware->paying_steps,
                           .patience = hardware_patience(hardware)};
        parts->complete_offload(hardware, &offload);
        g_array_append_val(offloads, offload);
    }
    return rewrite_program(code, offloads, options, error);
}

static int compare_ranges(const void *left, const void *right)
{
    return COMPARE(((const ManifestRange *)left)->start, ((const ManifestRange *)right)->start);
}

static void describe_code(const Region *region, GArray *ranges)
{
    g_autoptr(GArray) statements = ARRAY_OF(ManifestRange);
    FOR_EACH (Block, block, region->blocks)
        FOR_EACH (Step, step, block->steps)
            APPEND(statements, ManifestRange,
                   {address_of_bytes(statement_address(&step->statement)),
                    address_of_bytes(statement_next(&step->statement))});
    for (unsigned i = 0; i < region->substitutes->len; i++)
        FOR_EACH (CodeAddress, address,
                  ((const Substitute *)region->substitutes->pdata[i])->meaning->code)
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
    for (unsigned i = 0; i < region->substitutes->len; i++)
        junk |= ((const Substitute *)region->substitutes->pdata[i])->junk;
    return junk;
}

static ManifestRegion *describe(Manifest *manifest, Code *code, const Hardware *hardware,
                                const RewrittenRegion *stub)
{
    const Image *image = code_image(code);
    ManifestRegion *region = manifest_add_region(manifest);
    region->entry = hardware_entry(hardware);
    region->name = image_describe(image, address_of_bytes(region->entry));
    region->source = image_source_line(image, address_of_bytes(region->entry));
    region->frame_bytes = hardware->context.frame_bytes +
                          (hardware->analysis->region->substitutes->len ? ROUTINE_STACK_BYTES : 0);
    region->live = liveness_at(code, region->entry);
    region->stub = stub->stub;
    region->declined = stub->software;
    describe_code(hardware->analysis->region, region->code);
    for (unsigned number = 0; number < hardware->exits->len; number++) {
        const RegionExit *exit = AT(hardware->exits, RegionExit, number);
        LocationSet unspecified =
            junk_of(hardware->analysis->region) & ~liveness_near_reads(code, exit->address);
        APPEND(region->exits, ManifestExit,
               {exit->address, exit->sp_offset, exit->live & ~unspecified,
                *AT(stub->exits, CodeAddress, number)});
    }
    return region;
}

static void add_range(GArray *ranges, uint32_t start, uint32_t bytes)
{
    if (bytes)
        APPEND(ranges, ManifestRange, {start, start + bytes});
}

Bundle *assemble_bundle(const Program *program, Code *code, const GPtrArray *regions,
                        Placement placement, GError **error)
{
    g_autoptr(Bundle) bundle = program_new_bundle(program);
    Manifest *manifest = bundle->manifest;
    bool is_veal = regions->len && ((const Hardware *)regions->pdata[0])->target == HARDWARE_VEAL;
    const TargetParts *parts = is_veal ? &veal_parts : &circuit_parts;
    RewriteOptions options = {.platform = &program->platform,
                              .code = placement.code,
                              .data = placement.data,
                              .excluded = placement.excluded};
    if (regions->len)
        parts->add_design(bundle, regions, &options);
    manifest->target = g_strdup(parts->name);
    manifest->identity = options.identity;

    g_autoptr(Rewritten) rewritten = rewrite(code, regions, parts, &options, error);
    if (!rewritten)
        return NULL;
    bundle_add(bundle, BUNDLE_PROGRAM, rewritten->elf);
    add_range(manifest->runtime_code, rewritten->code_address, rewritten->code_bytes);
    add_range(manifest->runtime_data, rewritten->data_address, rewritten->data_bytes);
    manifest->mapping_start = rewritten->mapping_start;
    manifest->mapping_end = rewritten->mapping_end;
    uint32_t counted_units = 0;
    for (unsigned i = 0; i < regions->len; i++) {
        const Hardware *hardware = regions->pdata[i];
        ManifestRegion *region =
            describe(manifest, code, hardware, AT(rewritten->regions, RewrittenRegion, i));
        bundle_take_region_text(bundle, region->entry, "transfers.txt",
                                region_print(hardware->analysis->region));
        bundle_take_region_text(bundle, region->entry, "dependence.c",
                                g_strdup(hardware->dependence_test));
        /* A shared unit counts for the first region that uses it. */
        AreaEstimate area = hardware->area;
        area.shared_units &= ~counted_units;
        counted_units |= area.shared_units;
        region->live_values = hardware_live_values(hardware);
        region->luts = area_with_shared(area).luts;
        region->multipliers = area_with_shared(area).multipliers;
        parts->describe(bundle, hardware, region);
    }
    return g_steal_pointer(&bundle);
}
