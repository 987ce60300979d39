#include "flow/translate/target.h"

#include "flow/translate/schedule_record.h"
#include "hls/veal/geometry.h"
#include "hls/veal/listing.h"
#include "hls/veal/loop.h"

static int ascending(const void *left, const void *right)
{
    return COMPARE(*(const unsigned *)left, *(const unsigned *)right);
}

static void add_design(Bundle *bundle, const GPtrArray *loops, RewriteOptions *options)
{
    g_autoptr(Design) design = geometry_design(options->platform);
    design_add_to_bundle(design, bundle);
    options->identity = VEAL_IDENTITY;
    VealSizes *sizes = &options->veal;
    g_autoptr(GArray) code_words = ARRAY_OF(unsigned);
    for (unsigned i = 0; i < loops->len; i++) {
        const TabledLoop *loop = loops->pdata[i];
        g_array_append_val(code_words, loop->code_words);
        sizes->scratch_words =
            MAX(sizes->scratch_words, MAX(loop->workspace_words, loop->scratch_words));
    }
    g_array_sort(code_words, ascending);
    sizes->entries = MIN(loops->len, options->platform->veal.code_cache);
    for (unsigned entry = 0; entry < sizes->entries; entry++)
        sizes->entry_starts[entry + 1] =
            sizes->entry_starts[entry] +
            *AT(code_words, unsigned, loops->len - sizes->entries + entry);
}

static void complete_offload(const Hardware *hardware, Offload *offload)
{
    offload->launch = ((const TabledLoop *)hardware)->launch;
}

static void describe(Bundle *bundle, const Hardware *hardware, ManifestRegion *region)
{
    const TabledLoop *loop = (const TabledLoop *)hardware;
    bundle_take_region_text(bundle, region->entry, "table.txt", listing_of_table(loop->table));
    bundle_take_region_text(bundle, region->entry, "launch.c", g_strdup(loop->launch));
    bundle_take_region_text(bundle, region->entry, "schedule.json", schedule_record_of_table(loop));
    region->float_operations = loop->float_operations;
    for (unsigned phase = 0; phase < loop->mappings->len; phase++) {
        const VealMapping *mapping = AT(loop->mappings, VealMapping, phase);
        APPEND(region->loops, ManifestLoop,
               {region->entry, mapping->interval, mapping->stages * mapping->interval, 0,
                tabled_loop_limit(loop, phase)});
    }
}

const TargetParts veal_parts = {"veal", add_design, complete_offload, describe};
