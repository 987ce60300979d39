#include "flow/heap/heap.h"

#include "common/array.h"
#include "common/assets.h"
#include "common/numbers.h"
#include "common/text_file.h"
#include "flow/heap/record.h"
#include "flow/profiling.h"
#include "translator/heap/filter.h"
#include "translator/heap/source.h"

enum { FINALISTS = 3, LINUX_MEMORY = 1 << 30, MOST_SLOWDOWN = 100 };

/* A rehearsal with the allocator under the meter. */
typedef struct {
    Machine *machine;
    HeapMeter *meter;
    MachineResult result;
} Metered;

typedef struct {
    const Program *program;
    const HeapOptions *options;
    HeapOutcome *outcome;
    Grammar *grammar;
    Code *code;
    HeapLibrary *library;
    Metered traced;
    Workload workload;
    char *source; /* of the allocator that was built last */
    Rewritten *rewritten;
} Job;

static void metered_clear(Metered *metered)
{
    g_clear_pointer(&metered->machine, machine_free);
    g_clear_pointer(&metered->meter, heap_meter_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Metered, metered_clear)

static void job_clear(Job *job)
{
    g_clear_pointer(&job->grammar, grammar_free);
    g_clear_pointer(&job->code, code_free);
    g_clear_pointer(&job->library, library_free);
    metered_clear(&job->traced);
    g_free(job->source);
    g_clear_pointer(&job->rewritten, rewritten_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

void heap_outcome_clear(HeapOutcome *outcome)
{
    g_clear_pointer(&outcome->bundle, bundle_free);
    g_clear_pointer(&outcome->warnings, g_ptr_array_unref);
    g_clear_pointer(&outcome->judge, judge_free);
    g_free(outcome->description);
    g_free(outcome->rejection);
}

/* ---- Runs ---- */

/* On bare metal the start-up clears all the allocator's data, used or not. */
static PlatformRange tables_of(const Job *job)
{
    return job->rewritten && !image_is_linux(job->program->original)
               ? (PlatformRange){job->rewritten->data_address, job->rewritten->data_bytes}
               : (PlatformRange){0, 0};
}

static bool rehearse(const Job *job, const Image *image, Metered *metered, GError **error)
{
    bool traces = metered == &job->traced;
    MachineOptions run = *job->options->run;
    run.rehearsal = true;
    if (!traces && job->traced.result.end != MACHINE_CYCLE_LIMIT)
        run.max_cycles = MOST_SLOWDOWN * job->traced.result.cycles;
    metered->machine = machine_new(image, &job->program->platform, &run, error);
    if (!metered->machine)
        return false;
    metered->meter =
        heap_meter_new(metered->machine, job->library->entries, tables_of(job), traces);
    return machine_run(metered->machine, &metered->result, error) &&
           (!metered->result.denial || fail(error, "%s", metered->result.denial));
}

static HeapMeasurement measurement_of(const Metered *metered)
{
    return (HeapMeasurement){heap_meter_usage(metered->meter), metered->result.cycles};
}

/* On bare metal, the heap is taken to have the rest of the RAM that the program's data is in. */
static Size platform_memory(const Program *program)
{
    if (image_is_linux(program->original))
        return LINUX_MEMORY;
    const PlatformRanges *ram = &program->platform.memory.ram;
    Size rest = LINUX_MEMORY;
    FOR_EACH (ImageSegment, segment, image_segments(program->original))
        for (const PlatformRange *range = ram->items; range < ram->items + ram->count; range++)
            if (segment->writable && segment->address - range->start < range->size)
                rest = range->size -
                       MIN(segment->address - range->start + segment->memory_bytes, range->size);
    return MIN(rest, LINUX_MEMORY);
}

static void warn_of_trace(const MachineResult *result, const HeapTrace *trace, GPtrArray *warnings)
{
    profiling_warn_of_end("trace", result->reason, result->exit_status, warnings);
    if (trace->is_cut_short)
        g_ptr_array_add(warnings, g_strdup_printf("the search saw only the first %s",
                                                  COUNTED(HEAP_MAX_OPERATIONS, "operation")));
}

static bool trace_original(Job *job, GError **error)
{
    const Program *program = job->program;
    if (!rehearse(job, program->original, &job->traced, error))
        return false;
    const HeapTrace *trace = heap_meter_trace(job->traced.meter);
    warn_of_trace(&job->traced.result, trace, job->outcome->warnings);
    job->outcome->original = measurement_of(&job->traced);
    job->outcome->operations = trace->operations->len;
    if (trace->realloc_frees != trace->realloc_keeps)
        job->library->realloc_frees = trace->realloc_frees;
    /* A heap may also lie within the program's data, or in another RAM. */
    Size memory =
        MAX(platform_memory(program), MIN(job->outcome->original.heap.peak_bytes, 2U << 30));
    memory = job->options->memory_bytes ? job->options->memory_bytes : memory;
    job->workload =
        (Workload){trace, &program->platform,
                   filter_setting(trace, image_is_linux(program->original), memory), memory};
    return true;
}

/* ---- Building and confirming ---- */

static bool behaves_alike(const MachineResult *original, const MachineResult *patched)
{
    /* A run that was stopped has got further in the same time, so only a fault tells. */
    if (original->end == MACHINE_CYCLE_LIMIT)
        return patched->end != MACHINE_SIGNALLED;
    return patched->exit_status == original->exit_status &&
           g_str_equal(patched->effects, original->effects);
}

/* Fails unless the program does with the new allocator what it did with the old. */
static bool build(Job *job, const HeapPlan *plan, GError **error)
{
    const Program *program = job->program;
    const HeapOptions *options = job->options;
    HeapOutcome *outcome = job->outcome;
    options->evolution.progress("building the allocator");
    g_free(outcome->description);
    outcome->description = description_print(plan);
    g_free(job->source);
    job->source = source_write(plan, job->library, image_is_linux(program->original));
    Replacement replacement = {job->source, job->library->replaced, job->library->imported,
                               plan->state_bytes};
    RewriteOptions rewriting = {.platform = &program->platform,
                                .code = options->code_place,
                                .data = options->data_place,
                                .replacement = &replacement};
    g_autoptr(GArray) no_offloads = ARRAY_OF(Offload);
    g_clear_pointer(&job->rewritten, rewritten_free);
    job->rewritten = rewrite_program(job->code, no_offloads, &rewriting, error);
    g_autoptr(Image) patched =
        job->rewritten ? image_from_bytes(BUNDLE_PROGRAM, job->rewritten->elf, error) : NULL;
    g_auto(Metered) trial = {0};
    if (!patched || !rehearse(job, patched, &trial, error))
        return false;
    outcome->built = measurement_of(&trial);
    return behaves_alike(&job->traced.result, &trial.result) ||
           fail(error, "with another allocator, the program did not give the same output; it may "
                       "print or sort by addresses, use memory that it has freed or never set, or "
                       "have run out of memory");
}

/* For each call, which is what compares when two runs were stopped at the same cycle. */
static HeapCost cost_of(const HeapUsage *usage, uint64_t calls)
{
    double scale = (double)calls / (double)MAX(usage->calls, 1);
    return (HeapCost){{[COST_ACCESSES] = scale * (double)usage->accesses,
                       [COST_MEMORY] = (double)usage->peak_bytes,
                       [COST_ENERGY] = scale * usage->energy_nj}};
}

/* Why the allocator that was built is not worth having, or NULL. */
static const char *find_fault(const Job *job)
{
    const Objective *objective = &job->options->objective;
    const HeapMeasurement *before = &job->outcome->original, *after = &job->outcome->built;
    HeapCost old = cost_of(&before->heap, before->heap.calls);
    HeapCost new = cost_of(&after->heap, before->heap.calls);
    bool time_matters =
        objective->weights[COST_ACCESSES] > 0 || objective->weights[COST_ENERGY] > 0;
    if (objective_excess(objective, &new, 1) > 0)
        return "the best allocator found does not keep within the limits";
    if (!objective->limits[COST_MEMORY] && new.of[COST_MEMORY] > old.of[COST_MEMORY])
        return "the best allocator found needs more memory, which --max-memory could allow";
    if (objective_score(objective, &new, &old) >= 1)
        return "the best allocator found is no better";
    if (time_matters && job->traced.result.end != MACHINE_CYCLE_LIMIT &&
        after->cycles >= before->cycles)
        return "the program is no faster with the best allocator found";
    return NULL;
}

/* Whether an allocator could succeed where `failed` did not, if its estimates are off as much. */
static bool has_hope(const Job *job, const Objective *objective, const Verdict *failed,
                     const Verdict *verdict)
{
    HeapCost expected = cost_of(&job->outcome->built.heap, job->outcome->original.heap.calls);
    for (CostKind kind = 0; kind < COST_KINDS; kind++)
        expected.of[kind] *= verdict->cost.of[kind] / MAX(failed->cost.of[kind], 1);
    return !cost_dominates(&failed->cost, &verdict->cost) &&
           objective_excess(objective, &expected, 1) == 0;
}

static bool confirm_finalists(Job *job, const Objective *objective, GError **error)
{
    g_autoptr(GPtrArray) ranking = judge_ranking(job->outcome->judge);
    const char *fault = "every allocator of the grammar is far too slow, or runs out of memory";
    const Verdict *failed = NULL;
    for (unsigned i = 0, left = FINALISTS; fault && left > 0 && i < ranking->len; i++) {
        const Verdict *verdict = ranking->pdata[i];
        if (failed && !has_hope(job, objective, failed, verdict))
            continue;
        if (!build(job, &verdict->plan, error))
            return false;
        fault = find_fault(job);
        failed = verdict;
        left--;
    }
    job->outcome->rejection = g_strdup(fault);
    return true;
}

static bool search(Job *job, GError **error)
{
    HeapOutcome *outcome = job->outcome;
    if (outcome->operations == 0) {
        outcome->rejection = g_strdup("it allocated nothing in this run");
        return true;
    }
    Objective objective = job->options->objective;
    if (!objective.limits[COST_MEMORY])
        objective.limits[COST_MEMORY] = (double)outcome->original.heap.peak_bytes;
    if (!filter_grammar(job->grammar, &job->workload, error))
        return false;
    outcome->judge = judge_new(&job->workload, &objective, error);
    if (!outcome->judge || !evolve(job->grammar, &job->workload.setting, &job->options->evolution,
                                   outcome->judge, error))
        return false;
    if (judge_count(outcome->judge) == 0)
        return fail(error,
                    "the grammar's rules never come to an end; give each a choice that does");
    return confirm_finalists(job, &objective, error);
}

static bool read_description(const char *text, const HeapSetting *setting, HeapPlan *plan,
                             GError **error)
{
    if (description_parse(text, setting, plan, error))
        return true;
    g_prefix_error(error, "--allocator: ");
    return false;
}

static bool build_described(Job *job, GError **error)
{
    HeapPlan plan;
    return read_description(job->options->allocator, &job->workload.setting, &plan, error) &&
           build(job, &plan, error);
}

/* ---- The whole ---- */

/* Mistakes in what the user wrote come out before the program is run. */
static bool read_wishes(Job *job, GError **error)
{
    const HeapOptions *options = job->options;
    HeapPlan plan;
    if (options->allocator)
        return read_description(options->allocator, &(HeapSetting){0}, &plan, error);
    const char *path = options->grammar_file;
    g_autofree char *text =
        path ? text_file_read(path, error) : g_strdup(asset_text("runtime/heap/grammar.bnf"));
    job->grammar = text ? grammar_parse(text, path ? path : "the grammar", error) : NULL;
    return job->grammar;
}

static Bundle *assemble(Job *job)
{
    const HeapOutcome *outcome = job->outcome;
    Bundle *bundle = program_new_bundle(job->program);
    if (outcome->rejection) {
        g_clear_pointer(&job->rewritten, rewritten_free);
    } else {
        const Rewritten *rewritten = job->rewritten;
        bundle_add(bundle, BUNDLE_PROGRAM, rewritten->elf);
        bundle_add_text(bundle, "allocator.c", job->source);
        /* Its data is not listed as the runtime's: --check has to compare what offloads store
         * there. */
        APPEND(bundle->manifest->runtime_code, ManifestRange,
               {rewritten->code_address, rewritten->code_address + rewritten->code_bytes});
    }
    if (outcome->judge)
        bundle_take_text(bundle, "grammar.bnf", grammar_print(job->grammar));
    heap_record_add(bundle, outcome, job->library->entries, tables_of(job));
    return bundle;
}

bool heap_program(const Program *program, const HeapOptions *options, HeapOutcome *outcome,
                  GError **error)
{
    outcome->warnings = g_ptr_array_new_with_free_func(g_free);
    g_auto(Job) job = {.program = program, .options = options, .outcome = outcome};
    if (!image_require_executable(program->original, error) || !read_wishes(&job, error))
        return false;
    job.code = code_discover(program->original, NULL);
    job.library = library_find(job.code, options->symbols, error);
    if (!job.library || !trace_original(&job, error) ||
        !(options->allocator ? build_described(&job, error) : search(&job, error)))
        return false;
    outcome->bundle = assemble(&job);
    return true;
}
