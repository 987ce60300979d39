#include "flow/spm/spm.h"

#include "flow/profiling.h"
#include "flow/run/run.h"
#include "flow/spm/record.h"
#include "sim/timing/energy.h"

/* Far more than it costs to run all from external memory. */
enum { MOST_SLOWDOWN = 100 };

/* How one training run of the input ended. */
typedef struct {
    char *const *arguments;
    MachineEnd end;
    int exit_status;
    char *effects;
} Training;

typedef struct {
    const Program *program;
    const SpmOptions *options;
    SpmOutcome *outcome;
    GArray *trainings; /* Training */
    bool is_cut_short; /* some run did not come to its end, so that times cannot be compared */
} Job;

typedef enum { VERDICT_SAME, VERDICT_SLOWER, VERDICT_DIFFERENT, VERDICT_FAILED } Verdict;

static void warn(const Job *job, char *text)
{
    if (text)
        g_ptr_array_add(job->outcome->warnings, text);
}

/* ---- Runs ---- */

/* As in the paper, the next larger cache is taken if one has under 90% of the scratchpad's area. */
static PlatformCache cache_of_equal_area(const Job *job, unsigned ways)
{
    const Platform *platform = &job->program->platform;
    double area = energy_area(platform->scratchpad.size, 0);
    if (job->options->mode == SPM_MODE_MMU && !job->options->keeps_cache)
        area += energy_area(platform->scratchpad.minicache, 1);
    PlatformCache cache = {ways * platform->icache.line, ways, platform->icache.line};
    while (energy_area(cache.size, ways) < 0.9 * area)
        cache.size *= 2;
    return cache;
}

/* Runs the input once, or with `bundle` a candidate, and adds to the measurement. */
static Run *rehearse(const Job *job, const Bundle *bundle, MachineOptions machine,
                     SpmMeasurement *measurement, MachineResult *result, GError **error)
{
    Platform platform = job->program->platform;
    if (!bundle)
        platform.icache = measurement->cache;
    machine.rehearsal = true;
    g_autoptr(Run) run = run_new(job->program->original, bundle ? bundle : job->program->earlier,
                                 &platform, &(RunOptions){.machine = machine}, error);
    RunResult outcome = {0};
    if (!run || !run_execute(run, &outcome, error))
        return NULL;
    *result = outcome.machine;
    measurement->cycles += result->cycles;
    measurement->energy_nj += result->energy_nj;
    measurement->memory_energy_nj += result->memory_energy_nj;
    return g_steal_pointer(&run);
}

static MachineOptions machine_for(const Job *job, const Training *training)
{
    MachineOptions machine = *job->options->run;
    machine.arguments = training->arguments;
    return machine;
}

static bool train(Job *job, char *const *arguments, GError **error)
{
    SpmOutcome *outcome = job->outcome;
    Training training = {.arguments = arguments};
    MachineOptions machine = machine_for(job, &training);
    machine.profile = machine.trace = true;
    MachineResult result;
    g_autoptr(Run) run = rehearse(job, NULL, machine, &outcome->four_way, &result, error);
    if (!run)
        return false;
    if (result.denial)
        return fail(error, "%s", result.denial);
    if (result.reason)
        warn(job, g_strdup_printf("the profile ends early: %s", result.reason));
    job->is_cut_short |= result.end == MACHINE_CYCLE_LIMIT;
    APPEND(job->trainings, Training,
           {arguments, result.end, result.exit_status, g_strdup(result.effects)});
    profile_merge(outcome->profile, run_take_profile(run));
    return true;
}

/* Repeats the training runs, and gives up once they have taken `limit` cycles. */
static Verdict repeat(const Job *job, const Bundle *bundle, uint64_t limit,
                      SpmMeasurement *measurement, GError **error)
{
    FOR_EACH (Training, training, job->trainings) {
        MachineOptions machine = machine_for(job, training);
        machine.max_cycles = limit - measurement->cycles;
        MachineResult result;
        g_autoptr(Run) run = rehearse(job, bundle, machine, measurement, &result, error);
        if (!run)
            return VERDICT_FAILED;
        if (measurement->cycles >= limit)
            return VERDICT_SLOWER;
        if (result.end != training->end || result.exit_status != training->exit_status ||
            strcmp(result.effects, training->effects) != 0)
            return VERDICT_DIFFERENT;
    }
    return VERDICT_SAME;
}

/* ---- The program's code ---- */

/* `run` watches some instructions of the stubs. The others that it must find as they were are the
 * exits, to which a stub may jump in ways that no analysis follows. */
static void note_stubs(const Manifest *manifest, SpmOutcome *outcome)
{
    FOR_EACH (ManifestRegion, region, manifest->regions) {
        g_array_append_vals(outcome->watched, (CodeAddress[]){region->stub, region->declined}, 2);
        FOR_EACH (ManifestExit, exit, region->exits)
            g_array_append_vals(outcome->watched, (CodeAddress[]){exit->stub, exit->address}, 2);
        FOR_EACH (ManifestRange, range, manifest->runtime_code)
            if (region->stub >= range->start && region->stub < range->end)
                outcome->program.stubs = (PlatformRange){range->start, range->end - range->start};
    }
    /* The mapper's marks have no Thumb bit. */
    for (CodeAddress thumb = 0; manifest->mapping_start && thumb < 2; thumb++)
        g_array_append_vals(
            outcome->watched,
            (CodeAddress[]){manifest->mapping_start | thumb, manifest->mapping_end | thumb}, 2);
    addresses_sort(outcome->watched);
}

static void find_blocks(const Job *job)
{
    const Program *program = job->program;
    SpmOutcome *outcome = job->outcome;
    warn(job, profiling_library_warning(program->original, outcome->profile));
    outcome->code = code_discover(program->original, outcome->profile);
    outcome->program = (SpmProgram){.code = outcome->code,
                                    .profile = outcome->profile,
                                    .platform = &program->platform,
                                    .keeps_cache = job->options->keeps_cache,
                                    .place = job->options->place,
                                    .watched = outcome->watched};
    if (program->earlier)
        note_stubs(program->earlier->manifest, outcome);
    spm_find_blocks(&outcome->program);
}

/* ---- Candidates ---- */

/* The static placement is among the paged mode's, which therefore is never the worse. */
static bool propose(const Job *job, SpmMode mode, GError **error)
{
    const SpmWishes *wishes = &job->options->wishes;
    const SpmProgram *program = &job->outcome->program;
    SpmCandidates *candidates = &job->outcome->candidates;
    if (mode == SPM_MODE_MMU)
        return spm_place_mmu(program, wishes, candidates, error);
    if (mode == SPM_MODE_PAGED && !spm_place_paged(program, wishes, candidates, error))
        return false;
    return (wishes->buffer_bytes && candidates->linked->len > 0) ||
           spm_place_static(program, wishes, candidates, error);
}

static uint64_t time_limit(const SpmOutcome *outcome)
{
    enum { START_CYCLES = 1000000 };
    return outcome->scratchpad.cycles ? outcome->scratchpad.cycles
                                      : MOST_SLOWDOWN * outcome->four_way.cycles + START_CYCLES;
}

/* Sets the outcome to the quickest candidate, but stops at one that behaves
 * otherwise than the input. Without whole runs to compare, the likeliest is taken on trust. */
static Verdict choose(const Job *job, GError **error)
{
    SpmOutcome *outcome = job->outcome;
    for (unsigned i = 0; i < outcome->candidates.linked->len; i++) {
        const SpmLinked *linked = outcome->candidates.linked->pdata[i];
        g_autoptr(Bundle) bundle = program_new_bundle(job->program);
        spm_record_add(bundle, &outcome->program, linked);
        SpmMeasurement measurement = {0};
        Verdict verdict = job->is_cut_short
                              ? VERDICT_SAME
                              : repeat(job, bundle, time_limit(outcome), &measurement, error);
        if (verdict == VERDICT_SLOWER)
            continue;
        if (verdict != VERDICT_SAME)
            return verdict;
        g_clear_pointer(&outcome->bundle, bundle_free);
        outcome->bundle = g_steal_pointer(&bundle);
        outcome->chosen = linked;
        outcome->scratchpad = measurement;
        if (job->is_cut_short)
            break;
    }
    return outcome->bundle ? VERDICT_SAME : VERDICT_SLOWER;
}

static bool place(const Job *job, GError **error)
{
    SpmMode mode = job->options->mode;
    const char *obstacle = spm_mode_obstacle(&job->outcome->program, mode);
    if (obstacle) {
        warn(job, g_strdup_printf("falling back to static placement: %s", obstacle));
        mode = SPM_MODE_STATIC;
    }
    job->options->progress("placing");
    if (!propose(job, mode, error))
        return false;
    Verdict verdict = choose(job, error);
    if (verdict == VERDICT_DIFFERENT)
        fail(error, "in its trial the moved program did not give the original's output; a program "
                    "that reads its own code or counts cycles can only be placed without a trial, "
                    "by ending its training run early with --max-cycles");
    if (verdict == VERDICT_SLOWER)
        fail(error,
             "the moved program takes over %d times as long, as it does when interrupts leave it "
             "no time; give it a larger --size, or --keep-cache",
             MOST_SLOWDOWN);
    return verdict == VERDICT_SAME;
}

static void clear_training(void *training)
{
    g_free(((Training *)training)->effects);
}

bool spm_program(const Program *program, const SpmOptions *options, SpmOutcome *outcome,
                 GError **error)
{
    *outcome = (SpmOutcome){.warnings = g_ptr_array_new_with_free_func(g_free),
                            .profile = profile_new(),
                            .watched = ARRAY_OF(CodeAddress)};
    spm_candidates_init(&outcome->candidates);
    g_autoptr(GArray) trainings = ARRAY_OF(Training);
    g_array_set_clear_func(trainings, clear_training);
    Job job = {program, options, outcome, trainings, false};
    if (!image_require_executable(program->original, error))
        return false;
    if (options->mode == SPM_MODE_MMU && image_architecture(program->original)->profile != 'A')
        return fail(error, "%s is for a core without an MMU; take --mode paged or static",
                    image_name(program->original));

    outcome->four_way.cache = cache_of_equal_area(&job, 4);
    outcome->direct_mapped.cache = cache_of_equal_area(&job, 1);
    bool is_trained = train(&job, options->run->arguments, error);
    for (unsigned i = 0; is_trained && i < options->more_runs->len; i++)
        is_trained = train(&job, options->more_runs->pdata[i], error);
    if (!is_trained)
        return false;
    find_blocks(&job);
    return place(&job, error) && (!options->compares || job.is_cut_short ||
                                  repeat(&job, NULL, MOST_SLOWDOWN * outcome->four_way.cycles,
                                         &outcome->direct_mapped, error) != VERDICT_FAILED);
}

void spm_outcome_clear(SpmOutcome *outcome)
{
    g_clear_pointer(&outcome->bundle, bundle_free);
    g_clear_pointer(&outcome->warnings, g_ptr_array_unref);
    spm_candidates_clear(&outcome->candidates);
    spm_program_clear(&outcome->program);
    g_clear_pointer(&outcome->watched, g_array_unref);
    g_clear_pointer(&outcome->code, code_free);
    g_clear_pointer(&outcome->profile, profile_free);
}
