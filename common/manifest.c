/* Each record is described once, as a table of its fields. Creating, freeing, printing and
 * parsing all walk the tables, so they cannot disagree. */
#include "common/manifest.h"

#include "common/array.h"
#include "common/json_text.h"
#include "runtime/accelerator.h"

#include <inttypes.h>
typedef enum {
    FIELD_WORD, /* written as "0x8400" */
    FIELD_SET,  /* the same, with up to 32 digits */
    FIELD_UNSIGNED,
    FIELD_SIGNED,
    FIELD_REAL,
    FIELD_TEXT,
    FIELD_LIST,
} FieldType;

typedef struct {
    const char *key;
    FieldType type;
    size_t offset;
    const struct Record *element; /* of a list */
    bool is_optional;
} Field;

typedef struct Record {
    size_t size;
    const Field *fields; /* up to one without a key */
} Record;

/* clang-format off */
#define FIELD(Type, member, type) {#member, FIELD_##type, offsetof(Type, member), NULL, false}
#define OPTIONAL(Type, member, type) {#member, FIELD_##type, offsetof(Type, member), NULL, true}
#define LIST(Type, member, element) {#member, FIELD_LIST, offsetof(Type, member), &(element), false}
#define RECORD(Type, ...) {sizeof(Type), (const Field[]){__VA_ARGS__, {0}}}

static const Record range_record = RECORD(ManifestRange,
    FIELD(ManifestRange, start, WORD),
    FIELD(ManifestRange, end, WORD));

static const Record exit_record = RECORD(ManifestExit,
    FIELD(ManifestExit, address, WORD),
    FIELD(ManifestExit, sp_offset, SIGNED),
    FIELD(ManifestExit, live, SET),
    FIELD(ManifestExit, stub, WORD));

static const Record loop_record = RECORD(ManifestLoop,
    FIELD(ManifestLoop, header, WORD),
    FIELD(ManifestLoop, initiation_interval, UNSIGNED),
    FIELD(ManifestLoop, depth, UNSIGNED),
    OPTIONAL(ManifestLoop, unrolled, UNSIGNED),
    FIELD(ManifestLoop, limit, TEXT));

static const Record cluster_record = RECORD(ManifestCluster,
    FIELD(ManifestCluster, name, TEXT),
    FIELD(ManifestCluster, description, TEXT));

static const Record edge_record = RECORD(ManifestEdge,
    FIELD(ManifestEdge, name, TEXT),
    FIELD(ManifestEdge, bit, UNSIGNED));

static const Record region_record = RECORD(ManifestRegion,
    FIELD(ManifestRegion, entry, WORD),
    FIELD(ManifestRegion, name, TEXT),
    FIELD(ManifestRegion, source, TEXT),
    LIST(ManifestRegion, code, range_record),
    LIST(ManifestRegion, exits, exit_record),
    FIELD(ManifestRegion, live, SET),
    FIELD(ManifestRegion, frame_bytes, UNSIGNED),
    FIELD(ManifestRegion, stub, WORD),
    FIELD(ManifestRegion, declined, WORD),
    LIST(ManifestRegion, loops, loop_record),
    LIST(ManifestRegion, clusters, cluster_record),
    LIST(ManifestRegion, edges, edge_record),
    FIELD(ManifestRegion, luts, UNSIGNED),
    FIELD(ManifestRegion, multipliers, UNSIGNED),
    OPTIONAL(ManifestRegion, live_values, UNSIGNED),
    OPTIONAL(ManifestRegion, float_operations, UNSIGNED));

static const Record candidate_record = RECORD(ManifestCandidate,
    FIELD(ManifestCandidate, address, WORD),
    FIELD(ManifestCandidate, name, TEXT),
    FIELD(ManifestCandidate, share, REAL),
    FIELD(ManifestCandidate, reason, TEXT));

static const Record file_record = RECORD(ManifestFile,
    FIELD(ManifestFile, path, TEXT),
    FIELD(ManifestFile, sha256, TEXT));

static const Record manifest_record = RECORD(Manifest,
    FIELD(Manifest, platform_name, TEXT),
    FIELD(Manifest, platform_text, TEXT),
    FIELD(Manifest, target, TEXT),
    FIELD(Manifest, mapping_start, WORD),
    FIELD(Manifest, mapping_end, WORD),
    FIELD(Manifest, identity, WORD),
    LIST(Manifest, regions, region_record),
    LIST(Manifest, runtime_code, range_record),
    LIST(Manifest, runtime_data, range_record),
    LIST(Manifest, left_out, candidate_record),
    LIST(Manifest, files, file_record));
/* clang-format on */

#define MEMBER(Type, data, field) G_STRUCT_MEMBER(Type, data, (field)->offset)

static void *element_at(const GArray *list, const Record *record, unsigned index)
{
    return list->data + index * record->size;
}

static void record_init(const Record *record, void *data)
{
    for (const Field *field = record->fields; field->key; field++)
        if (field->type == FIELD_LIST)
            MEMBER(GArray *, data, field) = g_array_new(FALSE, TRUE, field->element->size);
}

static void *record_append(const Record *record, GArray *list)
{
    g_array_set_size(list, list->len + 1);
    void *data = element_at(list, record, list->len - 1);
    record_init(record, data);
    return data;
}

static void record_clear(const Record *record, void *data)
{
    for (const Field *field = record->fields; field->key; field++) {
        if (field->type == FIELD_TEXT) {
            g_free(MEMBER(char *, data, field));
        } else if (field->type == FIELD_LIST) {
            GArray *list = MEMBER(GArray *, data, field);
            for (unsigned i = 0; i < list->len; i++)
                record_clear(field->element, element_at(list, field->element, i));
            g_array_unref(list);
        }
    }
}

Manifest *manifest_new(void)
{
    Manifest *manifest = g_new0(Manifest, 1);
    record_init(&manifest_record, manifest);
    return manifest;
}

void manifest_free(Manifest *manifest)
{
    record_clear(&manifest_record, manifest);
    g_free(manifest);
}

ManifestRegion *manifest_add_region(Manifest *manifest)
{
    return record_append(&region_record, manifest->regions);
}

static json_t *print_record(const Record *record, const void *data, json_t *object);

static json_t *print_set(ManifestSet set)
{
    if (!(set >> 64))
        return json_sprintf("0x%" PRIx64, (uint64_t)set);
    return json_sprintf("0x%" PRIx64 "%016" PRIx64, (uint64_t)(set >> 64), (uint64_t)set);
}

static json_t *print_list(const Record *record, const GArray *list)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < list->len; i++)
        json_array_append_new(array,
                              print_record(record, element_at(list, record, i), json_object()));
    return array;
}

static json_t *print_field(const Field *field, const void *data)
{
    switch (field->type) {
    case FIELD_WORD: return json_sprintf("0x%x", MEMBER(uint32_t, data, field));
    case FIELD_SET: return print_set(MEMBER(ManifestSet, data, field));
    case FIELD_UNSIGNED: return json_integer(MEMBER(uint32_t, data, field));
    case FIELD_SIGNED: return json_integer(MEMBER(int32_t, data, field));
    case FIELD_REAL: return json_real(MEMBER(double, data, field));
    case FIELD_TEXT: return json_text(MEMBER(char *, data, field));
    case FIELD_LIST: return print_list(field->element, MEMBER(GArray *, data, field));
    }
    g_assert_not_reached();
}

static json_t *print_record(const Record *record, const void *data, json_t *object)
{
    for (const Field *field = record->fields; field->key; field++)
        json_object_set_new(object, field->key, print_field(field, data));
    return object;
}

char *manifest_print(const Manifest *manifest)
{
    json_auto_t *root =
        print_record(&manifest_record, manifest, json_pack("{si}", "format", MANIFEST_FORMAT));
    return json_file_text(root, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
}

static bool parse_set(const json_t *value, ManifestSet *set)
{
    const char *text = json_string_value(value);
    if (!text || !g_regex_match_simple("^0x[[:xdigit:]]{1,32}\\z", text, G_REGEX_RAW, 0))
        return false;
    for (*set = 0, text += 2; *text; text++)
        *set = *set << 4 | (unsigned)g_ascii_xdigit_value(*text);
    return true;
}

static bool parse_word(const json_t *value, uint32_t *word)
{
    ManifestSet wide = 0;
    bool is_word = parse_set(value, &wide) && wide <= UINT32_MAX;
    *word = (uint32_t)wide;
    return is_word;
}

static bool is_integer_within(const json_t *value, json_int_t least, json_int_t most)
{
    return json_is_integer(value) && json_integer_value(value) >= least &&
           json_integer_value(value) <= most;
}

/* Of a list, this checks only that it is one. */
static bool parse_field(const Field *field, const json_t *value, void *data)
{
    switch (field->type) {
    case FIELD_WORD: return parse_word(value, &MEMBER(uint32_t, data, field));
    case FIELD_SET: return parse_set(value, &MEMBER(ManifestSet, data, field));
    case FIELD_UNSIGNED:
        MEMBER(uint32_t, data, field) = (uint32_t)json_integer_value(value);
        return is_integer_within(value, 0, UINT32_MAX);
    case FIELD_SIGNED:
        MEMBER(int32_t, data, field) = (int32_t)json_integer_value(value);
        return is_integer_within(value, INT32_MIN, INT32_MAX);
    case FIELD_REAL:
        MEMBER(double, data, field) = json_number_value(value);
        return json_is_number(value);
    case FIELD_TEXT:
        MEMBER(char *, data, field) = g_strdup(json_string_value(value));
        return json_is_string(value) || json_is_null(value);
    case FIELD_LIST: return json_is_array(value);
    }
    g_assert_not_reached();
}

static bool parse_record(const Record *record, const json_t *object, void *data, GError **error)
{
    for (const Field *field = record->fields; field->key; field++) {
        const json_t *value = json_object_get(object, field->key);
        if ((value || !field->is_optional) && !parse_field(field, value, data))
            return fail(error, "%s is missing or has a wrong value", field->key);
        for (size_t i = 0; i < json_array_size(value); i++) {
            void *element = record_append(field->element, MEMBER(GArray *, data, field));
            if (!parse_record(field->element, json_array_get(value, i), element, error)) {
                g_prefix_error(error, "%s[%zu].", field->key, i);
                return false;
            }
        }
    }
    return true;
}

static bool is_plain_relative_path(const char *path)
{
    return path && g_regex_match_simple("^\\w[\\w.-]*(/\\w[\\w.-]*)*\\z", path, G_REGEX_RAW, 0);
}

/* What the readers of a manifest rely on, beyond the types of its fields. */
static bool validate(const Manifest *manifest, GError **error)
{
    if (!manifest->platform_name || !manifest->platform_text)
        return fail(error, "it has no platform");
    if (manifest->regions->len > ACCELERATOR_MAX_REGIONS)
        return fail(error, "it has more than %d regions", ACCELERATOR_MAX_REGIONS);
    FOR_EACH (ManifestFile, file, manifest->files)
        if (!is_plain_relative_path(file->path) || !file->sha256)
            return fail(error, "it lists a file without a hash, or one outside the bundle");
    return true;
}

Manifest *manifest_parse(const char *text, size_t size, GError **error)
{
    json_error_t syntax;
    json_auto_t *root = json_loadb(text, size, JSON_REJECT_DUPLICATES, &syntax);
    if (!root) {
        fail(error, "line %d: %s", syntax.line, syntax.text);
        return NULL;
    }
    if (!is_integer_within(json_object_get(root, "format"), MANIFEST_FORMAT, MANIFEST_FORMAT)) {
        fail(error, "this version of binhls reads only format %d", MANIFEST_FORMAT);
        return NULL;
    }
    g_autoptr(Manifest) manifest = manifest_new();
    if (!parse_record(&manifest_record, root, manifest, error) || !validate(manifest, error))
        return NULL;
    return g_steal_pointer(&manifest);
}

bool manifest_is_veal(const Manifest *manifest)
{
    return g_strcmp0(manifest->target, "veal") == 0;
}

bool manifest_ranges_contain(const GArray *ranges, uint32_t address)
{
    FOR_EACH (ManifestRange, range, ranges)
        if (address >= range->start && address < range->end)
            return true;
    return false;
}
