#include "flow/heap/record.h"

#include "common/array.h"
#include "common/json_text.h"
#include "translator/heap/library.h"

json_t *heap_usage_json(const HeapUsage *usage)
{
    return json_pack("{sI sI sI sI sf}", "peak_bytes", (json_int_t)usage->peak_bytes, "cycles",
                     (json_int_t)usage->cycles, "accesses", (json_int_t)usage->accesses, "calls",
                     (json_int_t)usage->calls, "energy_nj", usage->energy_nj);
}

static json_t *cost_json(const char *description, const HeapCost *cost)
{
    return json_pack("{ss sI sI sI}", "allocator", description, "accesses",
                     (json_int_t)cost->of[COST_ACCESSES], "peak_bytes",
                     (json_int_t)cost->of[COST_MEMORY], "energy_nj",
                     (json_int_t)cost->of[COST_ENERGY]);
}

static json_t *search_json(const Judge *judge)
{
    json_t *points = json_array();
    g_autoptr(GPtrArray) front = judge_front(judge);
    for (unsigned i = 0; i < front->len; i++) {
        const Verdict *verdict = front->pdata[i];
        json_array_append_new(points, cost_json(verdict->description, &verdict->cost));
    }
    return json_pack("{si so so}", "tried", judge_count(judge), "yardstick",
                     cost_json("kingsley", judge_yardstick(judge)), "front", points);
}

void heap_record_add(Bundle *bundle, const HeapOutcome *outcome, const GArray *entries,
                     PlatformRange tables)
{
    json_t *listed = json_array();
    FOR_EACH (HeapEntry, entry, entries)
        json_array_append_new(listed, json_pack("[Iib]", (json_int_t)entry->address, entry->call,
                                                entry->has_context));
    json_auto_t *root =
        json_pack("{ss? ss? si so so? so? so s[II]}", "allocator", outcome->description,
                  "rejection", outcome->rejection, "operations", outcome->operations, "original",
                  heap_usage_json(&outcome->original.heap), "built",
                  outcome->description ? heap_usage_json(&outcome->built.heap) : NULL, "search",
                  outcome->judge ? search_json(outcome->judge) : NULL, "entries", listed, "tables",
                  (json_int_t)tables.start, (json_int_t)tables.size);
    bundle_take_text(bundle, HEAP_RECORD_PATH,
                     json_file_text(root, JSON_INDENT(2) | JSON_REAL_PRECISION(12)));
}

static uint32_t word_at(const json_t *array, size_t index)
{
    return (uint32_t)json_integer_value(json_array_get(array, index));
}

HeapMeter *heap_record_meter(Machine *machine, const Image *image, const Bundle *bundle)
{
    json_auto_t *root = bundle ? bundle_get_json(bundle, HEAP_RECORD_PATH) : NULL;
    g_autoptr(GArray) entries = root ? ARRAY_OF(HeapEntry) : library_entries(image);
    size_t index;
    json_t *entry;
    json_array_foreach (json_object_get(root, "entries"), index, entry)
        APPEND(entries, HeapEntry,
               {word_at(entry, 0), word_at(entry, 1), json_is_true(json_array_get(entry, 2))});
    const json_t *tables = json_object_get(root, "tables");
    PlatformRange range = {word_at(tables, 0), word_at(tables, 1)};
    return entries->len ? heap_meter_new(machine, entries, range, false) : NULL;
}
