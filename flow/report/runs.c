/* The report's measurements: where the original spends its cycles, and where the bundle does. */
#include "flow/report/data.h"

#include "common/array.h"
#include "flow/loops/loops.h"
#include "flow/run/accounting.h"
#include "flow/run/statistics.h"

#include <unistd.h>

static json_t *spending_json(CodeAddress address, const char *name, const Spending *spent)
{
    return json_pack("{so so sI sI sI sI}", "address", json_address(address), "name",
                     json_text(name), "cycles", (json_int_t)spent->cycles, "own_cycles",
                     (json_int_t)spent->own_cycles, "entries", (json_int_t)spent->entries,
                     "iterations", (json_int_t)spent->iterations);
}

static json_t *profile_json(const LoopReport *profile)
{
    json_t *loops = json_array();
    json_t *functions = json_array();
    FOR_EACH (LoopRow, row, profile->loops) {
        if (!row->spent.cycles)
            continue;
        json_t *loop = spending_json(row->loop->header, row->name, &row->spent);
        json_object_set_new(loop, "source", json_text(row->source));
        json_object_set_new(loop, "refusal", json_text(row->refusal));
        json_array_append_new(loops, loop);
    }
    FOR_EACH (FunctionRow, row, profile->functions)
        json_array_append_new(functions,
                              spending_json(row->function->entry, row->name, &row->spent));
    return json_pack("{sI so so}", "cycles", (json_int_t)profile->cycles, "loops", loops,
                     "functions", functions);
}

static json_t *account_json(const RunResult *result, const Manifest *manifest,
                            uint64_t original_cycles)
{
    json_t *account = json_array();
    g_autoptr(GArray) items = accounting_items(result, manifest, original_cycles);
    FOR_EACH (AccountItem, item, items)
        json_array_append_new(account,
                              json_pack("{so so sb sI}", "key", json_text(item->key), "text",
                                        json_text(item->text), "software", item->is_software,
                                        "cycles", (json_int_t)item->cycles));
    return account;
}

/* The account of a run that consisted of this region alone. */
static json_t *region_account_json(const RunRegion *region, const Manifest *manifest)
{
    g_autoptr(GArray) alone = ARRAY_OF(RunRegion);
    g_array_append_vals(alone, region, 1);
    return account_json(&(RunResult){.regions = alone}, manifest, 0);
}

/* What `run --stats` writes, with accounts that carry their wording. */
static json_t *run_json(const Bundle *bundle, const RunResult *result, uint64_t original_cycles)
{
    g_autofree char *text =
        run_statistics(bundle, result, result->machine.exit_status, original_cycles);
    json_t *run = json_loads(text, 0, NULL);
    json_object_set_new(run, "account", account_json(result, bundle->manifest, original_cycles));
    for (unsigned i = 0; i < result->regions->len; i++)
        json_object_set_new(
            json_array_get(json_object_get(run, "regions"), i), "account",
            region_account_json(AT(result->regions, RunRegion, i), bundle->manifest));
    return run;
}

static bool add_bundle_run(json_t *root, const Program *program, const MachineOptions *machine,
                           const LoopReport *profile, GPtrArray *warnings, GError **error)
{
    RunOptions options = {.machine = *machine};
    g_autoptr(Run) run =
        run_new(program->original, program->bundle, &program->platform, &options, error);
    RunResult result = {0};
    if (!run || !run_execute(run, &result, error))
        return false;
    const MachineResult *end = &result.machine;
    bool is_alike = !end->reason && !profile->early_end && end->exit_status == profile->exit_status;
    if (end->reason)
        g_ptr_array_add(warnings, g_strdup_printf("the bundle's run ends early: %s", end->reason));
    if (!is_alike)
        g_ptr_array_add(warnings, g_strdup("there is no speedup to give, since the two runs did "
                                           "not both exit with the same status"));
    if (end->denial)
        g_ptr_array_add(warnings, g_strdup(end->denial));
    json_object_set_new(root, "run",
                        run_json(program->bundle, &result, is_alike ? profile->cycles : 0));
    return true;
}

bool report_add_runs(json_t *root, const Program *program, const MachineOptions *run,
                     GPtrArray *warnings, GError **error)
{
    g_autoptr(Recording) recording = recording_new(STDIN_FILENO);
    MachineOptions machine = *run;
    machine.rehearsal = true;
    machine.recording = recording;
    g_autoptr(LoopReport) profile = loops_report(program, &machine, error);
    if (!profile)
        return false;
    if (run->interrupt && *run->interrupt)
        return fail(error, "interrupted");
    for (unsigned i = 0; i < profile->warnings->len; i++)
        g_ptr_array_add(warnings, g_strdup(profile->warnings->pdata[i]));
    json_object_set_new(root, "profile", profile_json(profile));
    return !program->bundle || add_bundle_run(root, program, &machine, profile, warnings, error);
}
