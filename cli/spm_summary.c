#include "cli/spm_summary.h"

#include "cli/table.h"
#include "flow/spm/record.h"
#include "sim/timing/energy.h"

enum { STAYS_SHOWN = 3 };

static void print_places(const SpmOutcome *outcome, FILE *report)
{
    const SpmPlan *plan = outcome->chosen->plan;
    g_autoptr(Table) table = table_new("code\t>units\t>bytes\t>fetches");
    for (SpmPlace place = SPM_PINNED, shown = 0; shown < SPM_PLACES;
         shown++, place = (place + 1) % SPM_PLACES) {
        uint64_t count = 0, bytes = 0, fetches = 0;
        for (unsigned i = 0; i < plan->units->units->len; i++) {
            const SpmUnit *unit = AT(plan->units->units, SpmUnit, i);
            count += plan->places[i] == place;
            bytes += plan->places[i] == place ? outcome->chosen->unit_bytes[i] : 0;
            fetches += plan->places[i] == place ? unit->fetches : 0;
        }
        if (count)
            table_add(table, "%s\t%s\t%s\t%.1f%%", spm_plan_place_name(plan, place), GROUPED(count),
                      GROUPED(bytes), percent(fetches, outcome->program.fetches));
    }
    table_print(table, report);
    if (plan->buffer_bytes)
        terminal_print(report, "execution buffer: %s\n", COUNTED(plan->buffer_bytes, "byte"));
    if (!plan->stack_bytes)
        return;
    terminal_print(report, "stack: %s%s", COUNTED(plan->stack_bytes, "byte"),
                   plan->roots->len             ? ", from"
                   : plan->mode == SPM_MODE_MMU ? " are paged"
                                                : " are pinned");
    FOR_EACH (CodeAddress, root, plan->roots) {
        g_autofree char *name = image_describe(code_image(outcome->code), address_of_bytes(*root));
        terminal_print(report, name ? " 0x%x %s" : " 0x%x", address_of_bytes(*root), name);
    }
    terminal_print(report, "\n");
}

static void print_stays(const SpmOutcome *outcome, FILE *report)
{
    const double noticeable = 0.1;
    unsigned shown = 0;
    FOR_EACH (SpmStay, stay, outcome->program.stays) {
        double share = percent(stay->fetches, outcome->program.fetches);
        if (share < noticeable || shown++ >= STAYS_SHOWN)
            continue;
        g_autofree char *name =
            image_describe(code_image(outcome->code), address_of_bytes(stay->address));
        terminal_print(report, "0x%x%s%s stays, %.1f%% of the fetches: %s\n",
                       address_of_bytes(stay->address), name ? " " : "", name ? name : "", share,
                       stay->reason);
    }
}

static void add_measurement(Table *table, const char *name, uint32_t bytes, double area,
                            const SpmMeasurement *own, const SpmMeasurement *base)
{
    table_add(table, "%s\t%s\t%.3f\t%s\t%.3f\t%.3f\t%.3f", name, GROUPED(bytes), area,
              GROUPED(own->cycles), (double)own->cycles / (double)base->cycles,
              own->energy_nj / base->energy_nj, own->memory_energy_nj / base->memory_energy_nj);
}

/* With the cache that stands beside it, if any. */
static double scratchpad_area(const SpmOutcome *outcome, const Platform *platform)
{
    double area = energy_area(platform->scratchpad.size, 0);
    if (outcome->program.keeps_cache)
        return area + energy_area(platform->icache.size, platform->icache.ways);
    if (outcome->chosen->plan->mode == SPM_MODE_MMU)
        return area + energy_area(platform->scratchpad.minicache, 1);
    return area;
}

static void print_comparison(const SpmOutcome *outcome, const Platform *platform, FILE *report)
{
    if (!outcome->scratchpad.cycles) {
        terminal_print(
            report, "a training run was cut short, so the placement was neither tried nor timed\n");
        return;
    }
    const SpmMeasurement *base = &outcome->four_way;
    const SpmMeasurement *direct = &outcome->direct_mapped;
    SpmMode mode = outcome->chosen->plan->mode;
    bool keeps_cache = outcome->program.keeps_cache;
    g_autofree char *name = g_strdup_printf("scratchpad, %s%s", spm_mode_name(mode),
                                            keeps_cache ? ", with the cache" : "");
    g_autoptr(Table) table =
        table_new("memory\t>bytes\t>mm2\t>cycles\t>time\t>energy\t>memory energy");
    add_measurement(table, "four-way cache", base->cache.size, energy_area(base->cache.size, 4),
                    base, base);
    add_measurement(table, "direct-mapped cache", direct->cache.size,
                    energy_area(direct->cache.size, 1), direct, base);
    add_measurement(table, name, platform->scratchpad.size, scratchpad_area(outcome, platform),
                    &outcome->scratchpad, base);
    table_print(table, report);
    terminal_print(
        report,
        "on platform %s; area and energy are estimates, and the four-way cache takes %s nJ\n",
        platform->name, GROUPED((uint64_t)base->energy_nj));
}

void spm_summary_print(const SpmOutcome *outcome, const Platform *platform, FILE *report)
{
    print_places(outcome, report);
    print_stays(outcome, report);
    print_comparison(outcome, platform, report);
}

static json_t *measurement_json(uint32_t bytes, double area, const SpmMeasurement *measured)
{
    return json_pack("{si sf sI sf sf}", "bytes", bytes, "area_mm2", area, "cycles",
                     (json_int_t)measured->cycles, "energy_nj", measured->energy_nj,
                     "memory_energy_nj", measured->memory_energy_nj);
}

static json_t *cache_json(const SpmMeasurement *measured, unsigned ways)
{
    return measurement_json(measured->cache.size, energy_area(measured->cache.size, ways),
                            measured);
}

json_t *spm_summary_json(const SpmOutcome *outcome, const Platform *platform)
{
    json_t *root = bundle_get_json(outcome->bundle, SPM_PLACEMENT_PATH);
    if (outcome->scratchpad.cycles)
        json_object_update_new(
            root,
            json_pack("{so so so}", "four_way", cache_json(&outcome->four_way, 4), "direct_mapped",
                      cache_json(&outcome->direct_mapped, 1), "scratchpad",
                      measurement_json(platform->scratchpad.size,
                                       scratchpad_area(outcome, platform), &outcome->scratchpad)));
    return root;
}
