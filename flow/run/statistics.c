#include "flow/run/statistics.h"

#include "common/array.h"
#include "common/json_text.h"
#include "flow/heap/record.h"
#include "flow/run/accounting.h"

static void set_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static json_t *region_statistics(const RunRegion *counted)
{
    const ManifestRegion *region = counted->region;
    json_t *object =
        json_pack("{so ss?}", "address", json_address(region->entry), "name", region->name);
    set_count(object, "entries", counted->entries);
    set_count(object, "offloads", counted->counters.offloads);
    set_count(object, "hardware_cycles", counted->counters.hardware_cycles);
    set_count(object, "stall_cycles", counted->counters.stall_cycles);
    set_count(object, "overhead_cycles", counted->overhead_cycles);
    set_count(object, "bound_cycles", accounting_bound(&counted->counters));
    set_count(object, "reconfigurations", counted->counters.reconfigurations);
    if (counted->mappings) {
        set_count(object, "mappings", counted->mappings);
        set_count(object, "mapping_cycles", counted->mapping_cycles);
        set_count(object, "mapping_instructions", counted->mapping_instructions);
    }
    return object;
}

static json_t *scratchpad_statistics(const ScratchpadCounters *counters)
{
    json_t *object = json_object();
    set_count(object, "fetches", counters->fetches);
    set_count(object, "reads", counters->reads);
    set_count(object, "writes", counters->writes);
    set_count(object, "copies", counters->copies);
    set_count(object, "copied_bytes", 4 * counters->copied_words);
    set_count(object, "page_faults", counters->page_faults);
    set_count(object, "checked_accesses", counters->checked_accesses);
    return object;
}

static json_t *account_statistics(const RunResult *result, const Manifest *manifest,
                                  uint64_t original_cycles)
{
    json_t *software = json_object();
    json_t *account = json_pack("{so}", "software", software);
    g_autoptr(GArray) items = accounting_items(result, manifest, original_cycles);
    FOR_EACH (AccountItem, item, items)
        set_count(item->is_software ? software : account, item->key, item->cycles);
    return account;
}

char *run_statistics(const Bundle *bundle, const RunResult *result, int exit_status,
                     uint64_t original_cycles)
{
    json_auto_t *root = json_pack("{si si}", "format", 1, "exit_status", exit_status);
    set_count(root, "cycles", result->machine.cycles);
    if (original_cycles)
        set_count(root, "original_cycles", original_cycles);
    set_count(root, "instructions", result->machine.instructions);
    set_count(root, "icache_misses", result->machine.icache_misses);
    set_count(root, "dcache_misses", result->machine.dcache_misses);
    json_object_set_new(root, "energy_nj", json_real(result->machine.energy_nj));
    json_object_set_new(root, "memory_energy_nj", json_real(result->machine.memory_energy_nj));
    if (result->has_scratchpad)
        json_object_set_new(root, "scratchpad", scratchpad_statistics(&result->machine.scratchpad));
    set_count(root, "checked_entries", result->checked_entries);
    json_t *regions = json_array();
    FOR_EACH (RunRegion, region, result->regions)
        json_array_append_new(regions, region_statistics(region));
    json_object_set_new(root, "regions", regions);
    if (result->regions->len)
        json_object_set_new(root, "account",
                            account_statistics(result, bundle->manifest, original_cycles));
    if (result->has_heap)
        json_object_set_new(root, "heap", heap_usage_json(&result->heap));
    return json_file_text(root, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
}
