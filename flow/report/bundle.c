/* What the report takes from a bundle. Files go into the page as they are, for its script to read,
 * and only a region's listing is put together here, since that needs the ELF file. */
#include "flow/report/data.h"

#include "common/array.h"
#include "flow/heap/record.h"
#include "flow/report/sources.h"
#include "flow/spm/record.h"

/* NULL if there are no bytes. */
static char *text_of(GBytes *bytes)
{
    gsize size = bytes ? g_bytes_get_size(bytes) : 0;
    return size ? g_utf8_make_valid(g_bytes_get_data(bytes, NULL), (gssize)size) : NULL;
}

static char *region_file(const Bundle *bundle, const ManifestRegion *region, const char *name)
{
    g_autofree char *path = bundle_region_path(region->entry, name);
    return text_of(bundle_get(bundle, path));
}

/* Frees the text. */
static json_t *take_text(char *text)
{
    json_t *string = json_text(text);
    g_free(text);
    return string;
}

/* Frees the text, which may be NULL. What is not JSON becomes null. */
static json_t *take_json(char *text)
{
    json_t *value = text ? json_loads(text, 0, NULL) : NULL;
    g_free(text);
    return value ? value : json_null();
}

static json_t *instruction_json(const Image *image, Sources *sources, uint32_t address,
                                const char *text)
{
    const ImageSymbol *symbol = image_symbol_around(image, address);
    unsigned line = 0;
    const char *path = image_source_path(image, address, &line);
    return json_pack("{so so so so}", "text", json_text(text), "function",
                     json_text(symbol ? symbol->name : NULL), "place",
                     take_text(image_source_line(image, address)), "source",
                     json_text(path ? sources_line(sources, path, line) : NULL));
}

/* The instructions by address, from the comments of transfers.txt: "; 8400: ldr r0, [r1]". One that
 * was inlined or unrolled occurs there many times, with different notes. */
static json_t *listing_json(const Program *program, const ManifestRegion *region, Sources *sources)
{
    json_t *listing = json_object();
    g_autofree char *transfers = region_file(program->bundle, region, "transfers.txt");
    g_autoptr(GRegex) comment =
        g_regex_new("^ *; ([0-9a-f]{1,8}): (.*?)( \\([a-z ]+\\))?$", 0, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(transfers ? transfers : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(comment, *line, 0, &match))
            continue;
        g_autofree char *digits = g_match_info_fetch(match, 1);
        g_autofree char *text = g_match_info_fetch(match, 2);
        g_autofree char *key = g_strconcat("0x", digits, NULL);
        if (!json_object_get(listing, key))
            json_object_set_new(listing, key,
                                instruction_json(program->original, sources,
                                                 (uint32_t)g_ascii_strtoull(digits, NULL, 16),
                                                 text));
    }
    return listing;
}

static json_t *region_json(const Program *program, const ManifestRegion *region, Sources *sources)
{
    const Bundle *bundle = program->bundle;
    const char *graph = manifest_is_veal(bundle->manifest) ? "table.txt" : "dataflow.txt";
    return json_pack("{so so so so}", "address", json_address(region->entry), "listing",
                     listing_json(program, region, sources), "graph",
                     take_text(region_file(bundle, region, graph)), "schedule",
                     take_json(region_file(bundle, region, "schedule.json")));
}

/* The kinds of each operator's operands, which tell tokens and predicates from data. */
static json_t *operators_json(void)
{
    json_t *operators = json_object();
#define OP(id, text, operands, flags) json_object_set_new(operators, text, json_string(operands));
#include "translator/ir/ops.def"
#undef OP
    return operators;
}

void report_add_bundle(json_t *root, const Program *program, char *const *source_folders)
{
    const Bundle *bundle = program->bundle;
    g_autoptr(Sources) sources = sources_new(source_folders);
    json_t *regions = json_array();
    FOR_EACH (ManifestRegion, region, bundle->manifest->regions)
        json_array_append_new(regions, region_json(program, region, sources));
    g_autofree char *summary_path = g_build_filename(program->path, "netlists/summary.json", NULL);
    g_autoptr(GBytes) summary = image_read_file(summary_path, NULL);
    json_object_update_new(
        root,
        json_pack("{so so so so so so}", "manifest", take_json(manifest_print(bundle->manifest)),
                  "regions", regions, "operators", operators_json(), "scratchpad",
                  take_json(text_of(bundle_get(bundle, SPM_PLACEMENT_PATH))), "heap",
                  take_json(text_of(bundle_get(bundle, HEAP_RECORD_PATH))), "synthesis",
                  take_json(text_of(summary))));
}
