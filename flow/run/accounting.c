#include "flow/run/accounting.h"

#include "common/array.h"

static void add_item(GArray *items, AccountItem item)
{
    FOR_EACH (AccountItem, known, items) {
        if (known->is_software == item.is_software && g_str_equal(known->key, item.key)) {
            known->cycles += item.cycles;
            return;
        }
    }
    if (item.cycles)
        g_array_append_val(items, item);
}

uint64_t accounting_bound(const RegionCounters *counters)
{
    const uint64_t *spent = counters->loop_cycles;
    return spent[CHARGE_ITERATIONS] + spent[CHARGE_PORTS] + spent[CHARGE_RECURRENCES];
}

/* Returns the cycles that it has accounted for. */
static uint64_t add_region(GArray *items, const RunRegion *region, bool is_veal)
{
    static const AccountItem charges[CHARGE_KINDS] = {
        [CHARGE_ITERATIONS] = {.key = "iterations", .text = "loop iterations, at one a cycle"},
        [CHARGE_PORTS] = {.key = "ports", .text = "waiting for ports and units"},
        [CHARGE_RECURRENCES] = {.key = "recurrences", .text = "waiting for recurrences"},
        [CHARGE_MEMORY_ORDER] = {.key = "memory_order", .text = "waiting for memory order"},
    };
    const RegionCounters *counters = &region->counters;
    uint64_t steps = counters->hardware_cycles - counters->stall_cycles;
    for (unsigned kind = 0; kind < CHARGE_KINDS; kind++) {
        AccountItem item = charges[kind];
        item.cycles = MIN(counters->loop_cycles[kind], steps);
        steps -= item.cycles;
        add_item(items, item);
    }
    /* The loop accelerator does not report on its loops, so all its steps are left. */
    const char *others =
        is_veal ? "steps of the loop accelerator" : "filling pipelines, and other steps";
    add_item(items, (AccountItem){"other_steps", others, false, steps});
    add_item(items, (AccountItem){"stalls", "cache misses and divisions in hardware", false,
                                  counters->stall_cycles});
    add_item(items,
             (AccountItem){"entries", "entering and leaving", false, region->overhead_cycles});
    return counters->hardware_cycles + region->overhead_cycles;
}

/* A reason begins with its tag: "[area] the estimated ...". */
static AccountItem item_for_reason(const char *reason, uint64_t cycles)
{
    g_autofree char *tag = g_strndup(reason + 1, strcspn(reason + 1, "]"));
    g_autofree char *text = g_strdup_printf("in software: %s", tag);
    return (AccountItem){g_intern_string(tag), g_intern_string(text), true, cycles};
}

static bool has_tagged_share(const ManifestCandidate *candidate)
{
    return candidate->reason && candidate->reason[0] == '[' && candidate->share > 0 &&
           candidate->share <= 1;
}

static void add_software(GArray *items, const Manifest *manifest, uint64_t cycles,
                         uint64_t original_cycles)
{
    double foreseen = 0;
    FOR_EACH (ManifestCandidate, candidate, manifest->left_out)
        foreseen += has_tagged_share(candidate) ? candidate->share : 0;
    double scale = foreseen > 0 ? MIN((double)original_cycles, (double)cycles / foreseen) : 0;
    FOR_EACH (ManifestCandidate, candidate, manifest->left_out) {
        if (!has_tagged_share(candidate))
            continue;
        uint64_t part = MIN((uint64_t)(candidate->share * scale), cycles);
        add_item(items, item_for_reason(candidate->reason, part));
        cycles -= part;
    }
    add_item(items, (AccountItem){"other", scale > 0 ? "in software: other code" : "in software",
                                  true, cycles});
}

static int most_cycles_first(const void *left, const void *right)
{
    return COMPARE(((const AccountItem *)right)->cycles, ((const AccountItem *)left)->cycles);
}

GArray *accounting_items(const RunResult *result, const Manifest *manifest,
                         uint64_t original_cycles)
{
    GArray *items = ARRAY_OF(AccountItem);
    uint64_t software = result->machine.cycles;
    FOR_EACH (RunRegion, region, result->regions) {
        uint64_t cycles = add_region(items, region, manifest_is_veal(manifest));
        software -= MIN(cycles, software);
    }
    add_software(items, manifest, software, original_cycles);
    g_array_sort(items, most_cycles_first);
    return items;
}
