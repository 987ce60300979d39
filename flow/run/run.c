/* The simulator knows devices, not regions. What is counted and checked for a region comes from
 * watching the places in its stub that the manifest names. */
#include "flow/run/run.h"

#include "common/array.h"
#include "common/steps.h"
#include "flow/heap/record.h"
#include "flow/run/check.h"
#include "flow/run/interpreted.h"
#include "flow/spm/record.h"
#include "hls/veal/geometry.h"
#include "netlists/gates.h"

typedef struct {
    Run *run;
    RunRegion *region;
    const ManifestExit *exit; /* NULL at the stub's start, and where declined entries go on */
} Watch;

struct Run {
    Image *patched;
    Image *reference; /* what `translate` read, if that is not the original */
    Machine *machine;
    AcceleratorDevice *device;
    Check *check;
    HeapMeter *heap_meter;
    SpmRecord *spm;
    GArray *regions;    /* RunRegion; until the end, its overhead includes the circuit's cycles */
    GPtrArray *watches; /* Watch */
    uint64_t checked_entries;

    /* The entry that is in its stub. One that a handler interrupts by entering a stub itself is
     * forgotten: it goes unchecked, and its overhead uncounted. */
    RunRegion *entered;
    uint64_t entry_cycle;

    /* The loop accelerator has one doorbell, so its counters go to the entry that is under way. */
    bool is_veal;
    RegionCounters before;
    uint64_t mapping_cycle, mapping_instruction;
};

static void on_enter(void *data, Machine *machine, G_GNUC_UNUSED uint32_t address)
{
    const Watch *watch = data;
    Run *run = watch->run;
    run->entered = watch->region;
    run->entry_cycle = machine_cycles(machine);
    watch->region->entries++;
    run->before = device_counters(run->device, 0);
    if (run->check)
        check_enter(run->check, watch->region->region, watch->region->entries);
}

static void charge_accelerator(const Run *run, bool has_offloaded, RegionCounters *counters)
{
    RegionCounters now = device_counters(run->device, 0);
    counters->offloads += has_offloaded;
    counters->hardware_cycles += now.hardware_cycles - run->before.hardware_cycles;
    counters->stall_cycles += now.stall_cycles - run->before.stall_cycles;
}

static void on_mapping_start(void *data, Machine *machine, G_GNUC_UNUSED uint32_t address)
{
    Run *run = ((const Watch *)data)->run;
    run->mapping_cycle = machine_cycles(machine);
    run->mapping_instruction = machine_instructions(machine);
}

static void on_mapping_end(void *data, Machine *machine, G_GNUC_UNUSED uint32_t address)
{
    const Run *run = ((const Watch *)data)->run;
    if (!run->entered)
        return;
    run->entered->mappings++;
    run->entered->mapping_cycles += machine_cycles(machine) - run->mapping_cycle;
    run->entered->mapping_instructions += machine_instructions(machine) - run->mapping_instruction;
}

static void on_leave(void *data, Machine *machine, G_GNUC_UNUSED uint32_t address)
{
    const Watch *watch = data;
    Run *run = watch->run;
    if (run->entered != watch->region)
        return; /* A later iteration of a loop that was kept in software. */
    run->entered = NULL;
    if (run->is_veal)
        charge_accelerator(run, watch->exit, &watch->region->counters);
    watch->region->overhead_cycles += machine_cycles(machine) - run->entry_cycle;
    if (run->check) {
        check_leave(run->check, watch->exit);
        run->checked_entries++;
        watch->region->instructions += watch->exit ? check_instructions(run->check) : 0;
    }
}

static void add_watch(CodeAddress address, MachineWatcher *watcher, Watch watch)
{
    Run *run = watch.run;
    Watch *kept = g_memdup2(&watch, sizeof watch);
    g_ptr_array_add(run->watches, kept);
    uint32_t bias = machine_load_bias(run->machine);
    machine_watch(run->machine, address + bias, watcher, kept);
    /* Control passes either an instruction or its copy in the scratchpad. */
    for (unsigned i = 0; run->spm && i < run->spm->aliases->len; i++) {
        const SpmAlias *alias = AT(run->spm->aliases, SpmAlias, i);
        if (address_of_bytes(alias->original) == address_of_bytes(address))
            machine_watch(run->machine, alias->copy + bias, watcher, kept);
    }
}

static void watch_regions(Run *run, const Manifest *manifest)
{
    FOR_EACH (ManifestRegion, region, manifest->regions)
        APPEND(run->regions, RunRegion, {.region = region});
    FOR_EACH (RunRegion, counted, run->regions) {
        add_watch(counted->region->stub, on_enter, (Watch){run, counted, NULL});
        add_watch(counted->region->declined, on_leave, (Watch){run, counted, NULL});
        FOR_EACH (ManifestExit, exit, counted->region->exits)
            if (exit->stub)
                add_watch(exit->stub, on_leave, (Watch){run, counted, exit});
    }
    run->is_veal = manifest_is_veal(manifest);
    if (run->is_veal) {
        add_watch(manifest->mapping_start, on_mapping_start, (Watch){.run = run});
        add_watch(manifest->mapping_end, on_mapping_end, (Watch){.run = run});
    }
}

static AcceleratorDevice *build_device(const Bundle *bundle, const Platform *platform,
                                       const RunOptions *options, GError **error)
{
    Engine *engine = options->engine;
    if (options->interpreted) {
        engine = interpreted_engine_new(bundle, error);
    } else if (!engine) {
        g_autoptr(Design) design = design_from_bundle(bundle, error);
        if (design && manifest_is_veal(bundle->manifest) && !options->synthesized) {
            geometry_apply(design, platform);
            design_drop_idle_units(design, bundle->manifest);
        }
        if (design && options->synthesized) {
            g_autoptr(Design) source = design;
            design = gates_design(source, options->synthesized, error);
        }
        engine = design ? engine_verilator_new(design, &options->verilator, error) : NULL;
    }
    if (!engine)
        return NULL;
    const GArray *regions = bundle->manifest->regions;
    CodeAddress entries[ACCELERATOR_MAX_REGIONS];
    for (unsigned i = 0; i < regions->len; i++)
        entries[i] = AT(regions, ManifestRegion, i)->entry;
    return device_new(engine, &(DeviceOptions){.entries = entries,
                                               .region_count = regions->len,
                                               .stall_seed = options->stall_seed,
                                               .edges_off = options->edges_off});
}

/* The likely mistake is an image of the original, or of an earlier translation. */
static bool check_flash(const Run *run, const Manifest *manifest, GError **error)
{
    FOR_EACH (ManifestRange, range, manifest->runtime_code) {
        uint32_t size = range->end - range->start;
        const uint8_t *expected = image_data_at(run->patched, range->start, size);
        g_autofree uint8_t *found = expected ? g_malloc(size) : NULL;
        if (!found || !machine_read(run->machine, range->start, found, size) ||
            memcmp(expected, found, size) != 0)
            return fail(error, "--flash: the image does not hold this bundle's stubs; make it from "
                               "the bundle's " BUNDLE_PROGRAM " with objcopy -O binary");
    }
    return true;
}

static bool start_check(Run *run, const Image *original, const Bundle *bundle, GError **error)
{
    GBytes *input = steps_input(bundle, STEP_TRANSLATE);
    if (input && !g_bytes_equal(input, image_bytes(original))) {
        original = run->reference = image_from_bytes("the input of translate", input, error);
        if (!original)
            return false;
    }
    run->check = check_new(run->machine, original, bundle->manifest, error);
    return run->check;
}

static bool load_bundle(Run *run, const Image *original, const Bundle *bundle,
                        const Platform *platform, const RunOptions *options, GError **error)
{
    MachineOptions machine = options->machine;
    bool has_regions = bundle->manifest->regions->len > 0;
    if (has_regions) {
        run->device = build_device(bundle, platform, options, error);
        if (!run->device)
            return false;
        machine.accelerator = device_interface(run->device);
    }
    if (spm_record_exists(bundle)) {
        run->spm = spm_record_read(bundle, platform, options->check, error);
        if (!run->spm)
            return false;
        machine.scratchpad = &run->spm->machine;
    }
    run->patched = image_from_bytes(BUNDLE_PROGRAM, bundle_get(bundle, BUNDLE_PROGRAM), error);
    run->machine = run->patched ? machine_new(run->patched, platform, &machine, error) : NULL;
    if (!run->machine || (machine.flash && !check_flash(run, bundle->manifest, error)))
        return false;
    watch_regions(run, bundle->manifest);
    return !has_regions || !options->check || start_check(run, original, bundle, error);
}

Run *run_new(const Image *original, const Bundle *bundle, const Platform *platform,
             const RunOptions *options, GError **error)
{
    g_autoptr(Run) run = g_new0(Run, 1);
    run->regions = ARRAY_OF(RunRegion);
    run->watches = g_ptr_array_new_with_free_func(g_free);
    if (!bundle || bundle->manifest->regions->len == 0)
        engine_free(options->engine);
    if (!bundle)
        run->machine = machine_new(original, platform, &options->machine, error);
    if (bundle ? !load_bundle(run, original, bundle, platform, options, error) : !run->machine)
        return NULL;
    /* The meter knows the allocator by its addresses, which a scratchpad changes. */
    if (options->meters_heap && !run->spm)
        run->heap_meter = heap_record_meter(run->machine, original, bundle);
    return g_steal_pointer(&run);
}

void run_free(Run *run)
{
    g_clear_pointer(&run->check, check_free);
    g_clear_pointer(&run->machine, machine_free);
    g_clear_pointer(&run->heap_meter, heap_meter_free);
    g_clear_pointer(&run->spm, spm_record_free);
    g_clear_pointer(&run->device, device_free);
    g_clear_pointer(&run->patched, image_free);
    g_clear_pointer(&run->reference, image_free);
    g_array_unref(run->regions);
    g_ptr_array_unref(run->watches);
    g_free(run);
}

static bool is_fault(const MachineResult *result)
{
    int signal = result->exit_status - 128;
    return result->end == MACHINE_SIGNALLED &&
           (signal == SIGSEGV || signal == SIGBUS || signal == SIGILL);
}

bool run_execute(Run *run, RunResult *result, GError **error)
{
    bool succeeded = machine_run(run->machine, &result->machine, error);
    const char *name = run->entered ? run->entered->region->name : NULL;
    if (!succeeded && name)
        g_prefix_error(error, "in %s: ", name);
    if (succeeded && run->check && run->entered && is_fault(&result->machine)) {
        succeeded = check_fault(run->check, error);
        run->checked_entries++;
    }
    if (run->entered && result->machine.cycles > run->entry_cycle)
        run->entered->overhead_cycles += result->machine.cycles - run->entry_cycle;
    for (unsigned i = 0; i < run->regions->len; i++) {
        RunRegion *region = AT(run->regions, RunRegion, i);
        if (!run->is_veal)
            region->counters = device_counters(run->device, i);
        region->overhead_cycles -= MIN(region->overhead_cycles, region->counters.hardware_cycles);
    }
    result->regions = run->regions;
    result->checked_entries = run->checked_entries;
    result->has_scratchpad = run->spm;
    result->has_heap = run->heap_meter;
    if (run->heap_meter)
        result->heap = heap_meter_usage(run->heap_meter);
    return succeeded;
}

Profile *run_take_profile(Run *run)
{
    return machine_take_profile(run->machine);
}
