#include "flow/automatic.h"

#include "flow/spending.h"
#include "flow/trial.h"
#include "hls/partition/selection.h"
#include "translator/analysis/frequency.h"

/* Code that takes less of the cycles than this is no candidate. */
static const double HOT_SHARE = 0.002;

/* After this many trials, what still loses cycles is given up whole. */
enum { MAX_TRIALS = 4 };

typedef struct {
    const Program *program;
    Code *code;
    const Profiled *profiled;
    const TranslateOptions *options;
    GArray *candidates;
    AreaEstimate room;
} Search;

static void consider(const Search *search, RegionRequest request, const Spending *spent)
{
    if (!spent || (double)spent->cycles < HOT_SHARE * (double)search->profiled->cycles)
        return;
    g_autoptr(Frequency) frequency = frequency_around(request.profile, request.entry);
    uint64_t arrivals = frequency_count(frequency, request.entry);
    if (arrivals)
        APPEND(search->candidates, Candidate,
               {.request = request, .cycles = spent->cycles, .arrivals = arrivals});
}

static int hotter_first(const void *left, const void *right)
{
    uint64_t a = ((const Candidate *)left)->cycles;
    uint64_t b = ((const Candidate *)right)->cycles;
    return (a < b) - (a > b);
}

static void find_candidates(const Search *search, RegionRequest request)
{
    g_autoptr(GHashTable) spendings = spending_from_profile(search->code, request.profile);
    const GPtrArray *functions = code_functions(search->code);
    for (unsigned f = 0; f < functions->len; f++) {
        const CodeFunction *function = functions->pdata[f];
        request.entry = function->entry;
        request.loop = NULL;
        consider(search, request, g_hash_table_lookup(spendings, function));
        for (unsigned l = 0; l < function->loops->len; l++) {
            request.loop = function->loops->pdata[l];
            request.entry = request.loop->header;
            consider(search, request, g_hash_table_lookup(spendings, request.loop));
        }
    }
    g_array_sort(search->candidates, hotter_first);
}

static void build_candidates(const Search *search)
{
    const TranslateOptions *options = search->options;
    CircuitOptions circuit_options = {&search->program->platform, options->ordered,
                                      options->always_offload, &search->room};
    for (unsigned c = 0; c < search->candidates->len; c++) {
        Candidate *candidate = AT(search->candidates, Candidate, c);
        g_autofree char *progress =
            g_strdup_printf("weighing candidate %u of %u", c + 1, search->candidates->len);
        options->progress(progress);
        const char *obstacle = rewrite_obstacle(search->code, candidate->request.entry);
        if (obstacle)
            candidate_refuse(candidate, "[cannot-patch] %s", obstacle);
        else
            candidate_build(candidate, search->code, &circuit_options);
    }
}

static Bundle *assemble_chosen(const Search *search, GError **error)
{
    g_autoptr(GPtrArray) circuits = g_ptr_array_new();
    FOR_EACH (Candidate, candidate, search->candidates)
        if (candidate->chosen)
            g_ptr_array_add(circuits, (void *)candidate->chosen);
    return assemble_bundle(search->program, search->code, circuits, search->options->placement,
                           error);
}

/* The steps that a circuit ran tell how much of the foreseen work it really did. */
static double measured_saving(const Circuit *circuit, const RunRegion *measured)
{
    double steps = (double)(measured->counters.hardware_cycles - measured->counters.stall_cycles);
    double software = steps * circuit->payoff.software / circuit->payoff.hardware;
    return software - steps - (double)measured->overhead_cycles;
}

/* Returns whether any region was dropped. If the whole is slower, the worst one is in any case. */
static bool drop_losers(const Search *search, const Trial *trial, bool drops_all)
{
    const RunRegion *measured = AT(trial->regions, RunRegion, 0);
    Candidate *worst = NULL;
    double least = G_MAXDOUBLE;
    bool has_dropped = false;
    FOR_EACH (Candidate, candidate, search->candidates) {
        if (!candidate->chosen)
            continue;
        double saving = measured_saving(candidate->chosen, measured);
        if (saving < 0 || drops_all) {
            candidate_refuse(candidate,
                             "[no-gain] it did not pay in simulation, where %" G_GUINT64_FORMAT
                             " of %" G_GUINT64_FORMAT " entries ran in hardware",
                             measured->counters.offloads, measured->entries);
            has_dropped = true;
        } else if (saving < least) {
            worst = candidate;
            least = saving;
        }
        measured++;
    }
    if (has_dropped || !worst || trial->cycles < search->profiled->cycles)
        return has_dropped;
    candidate_refuse(worst, "[no-gain] with it, the program was no faster in simulation");
    return true;
}

static void note_left_out(const Search *search, Manifest *manifest)
{
    FOR_EACH (Candidate, candidate, search->candidates) {
        CodeAddress entry = candidate->request.entry;
        if (!candidate->chosen)
            APPEND(manifest->left_out, ManifestCandidate,
                   {entry, image_describe(search->program->original, address_of_bytes(entry)),
                    (double)candidate->cycles / (double)search->profiled->cycles,
                    candidate_reason(candidate)});
    }
}

bool automatic_translate(const Program *program, Code *code, const Profiled *profiled,
                         const RegionRequest *common, const TranslateOptions *options,
                         Translation *translation, GError **error)
{
    g_autoptr(GArray) candidates = candidates_new();
    Search search = {program,    code,
                     profiled,   options,
                     candidates, options->room ? *options->room : area_room(&program->platform)};
    find_candidates(&search, *common);
    build_candidates(&search);
    selection_choose(candidates, search.room, profiled->cycles);
    for (unsigned number = 1;; number++) {
        g_clear_pointer(&translation->bundle, bundle_free);
        translation->bundle = assemble_chosen(&search, error);
        if (!translation->bundle)
            return false;
        if (translation->bundle->manifest->regions->len == 0)
            break;
        options->progress("compiling the circuits, to try them");
        g_auto(Trial) trial = {0};
        if (!trial_run(program, translation->bundle, options->run, profiled, &trial, error))
            return false;
        bool gives_up = number >= MAX_TRIALS && trial.cycles >= profiled->cycles;
        if (!drop_losers(&search, &trial, gives_up)) {
            translation->original_cycles = profiled->cycles;
            translation->cycles = trial.cycles;
            break;
        }
    }
    note_left_out(&search, translation->bundle->manifest);
    return true;
}
