#include "flow/translate/automatic.h"

#include "flow/loops/spending.h"
#include "flow/translate/trial.h"
#include "hls/partition/selection.h"
#include "translator/analysis/frequency.h"

/* Code that takes less of the cycles than this is no candidate. */
static const double HOT_SHARE = 0.002;

typedef struct {
    const Program *program;
    Code *code;
    const Profiled *profiled;
    const TranslateOptions *options;
    GArray *candidates;
    AreaEstimate room;
} Search;

static const Spending *hot_spending(const Search *search, GHashTable *spendings, const void *part)
{
    const Spending *spent = g_hash_table_lookup(spendings, part);
    return spent && (double)spent->cycles >= HOT_SHARE * (double)search->profiled->cycles ? spent
                                                                                          : NULL;
}

static void consider(const Search *search, GHashTable *spendings, const CodeFunction *function,
                     RegionRequest request)
{
    const Spending *spent =
        hot_spending(search, spendings, request.loop ? (const void *)request.loop : function);
    if (!spent)
        return;
    uint64_t own_cycles = spent->own_cycles;
    for (unsigned l = 0; l < function->loops->len; l++) {
        const CodeLoop *loop = function->loops->pdata[l];
        const Spending *inner = hot_spending(search, spendings, loop);
        own_cycles -= inner && loop->parent == request.loop ? inner->own_cycles : 0;
    }
    request.entry = request.loop ? request.loop->header : function->entry;
    g_autoptr(Frequency) frequency = frequency_around(request.profile, request.entry);
    uint64_t arrivals = frequency_count(frequency, request.entry);
    if (arrivals)
        APPEND(search->candidates, Candidate,
               {.request = request,
                .cycles = spent->cycles,
                .own_cycles = own_cycles,
                .arrivals = arrivals,
                .lowest_price = selection_lowest_price(search->profiled->cycles)});
}

static int hotter_first(const void *left, const void *right)
{
    uint64_t a = ((const Candidate *)left)->cycles;
    uint64_t b = ((const Candidate *)right)->cycles;
    return COMPARE(b, a);
}

static void find_candidates(const Search *search, RegionRequest request)
{
    g_autoptr(GHashTable) spendings = spending_from_profile(search->code, request.profile);
    const GPtrArray *functions = code_functions(search->code);
    for (unsigned f = 0; f < functions->len; f++) {
        const CodeFunction *function = functions->pdata[f];
        request.loop = NULL;
        if (search->options->hardware.target == HARDWARE_CIRCUIT)
            consider(search, spendings, function, request);
        for (unsigned l = 0; l < function->loops->len; l++) {
            request.loop = function->loops->pdata[l];
            consider(search, spendings, function, request);
        }
    }
    g_array_sort(search->candidates, hotter_first);
}

static void build_candidates(const Search *search)
{
    const TranslateOptions *options = search->options;
    HardwareOptions hardware_options = options->hardware;
    hardware_options.room = &search->room;
    for (unsigned c = 0; c < search->candidates->len; c++) {
        Candidate *candidate = AT(search->candidates, Candidate, c);
        g_autofree char *progress =
            g_strdup_printf("weighing candidate %u of %u", c + 1, search->candidates->len);
        options->progress(progress);
        const char *obstacle = rewrite_obstacle(search->code, candidate->request.entry);
        if (obstacle)
            candidate_refuse(candidate, "[cannot-patch] %s", obstacle);
        else
            candidate_build(candidate, search->code, &hardware_options);
    }
}

static Bundle *assemble_chosen(const Search *search, GError **error)
{
    g_autoptr(GPtrArray) built = g_ptr_array_new();
    FOR_EACH (Candidate, candidate, search->candidates)
        if (candidate->chosen)
            g_ptr_array_add(built, (void *)candidate->chosen);
    return assemble_bundle(search->program, search->code, built, search->options->placement, error);
}

/* The share of the foreseen work that a circuit really did. Its guards and its test may have kept
 * much of that on the CPU, and in a run that never ends it gets more done than the profile did. */
static double work_done(const Candidate *candidate, const RunRegion *measured)
{
    double foreseen = region_instructions_run(candidate->chosen->analysis->region);
    return (double)measured->instructions / foreseen;
}

static double miss_cycles_of(const Profile *profile)
{
    double cycles = 0;
    for (unsigned i = 0; i < profile->contexts->len; i++)
        FOR_EACH (ProfileSite, site, ((const ProfileContext *)profile->contexts->pdata[i])->sites)
            cycles += (double)site->miss_cycles;
    return cycles;
}

/* Most stalls are misses that the core would have had too, here or in other code. Those beyond all
 * that the original had are the region's own. */
static double measured_saving(const Candidate *candidate, const RunRegion *measured, bool has_steps,
                              double original_misses)
{
    Payoff payoff = candidate->chosen->payoff;
    const RegionCounters *counters = &measured->counters;
    double done = work_done(candidate, measured);
    double excused = MIN((double)counters->stall_cycles, MAX(done, 1) * original_misses);
    double hardware =
        has_steps ? (double)counters->hardware_cycles - excused : done * payoff.hardware;
    return done * payoff.software - hardware - (double)measured->overhead_cycles;
}

/* A large region that leaves much of its work undone may be worth less than the regions inside it.
 * Returns whether any is to be weighed again, which each is only once. */
static bool note_shortfalls(const Search *search, const Trial *trial)
{
    const double notable = 0.1; /* of the whole program */
    const RunRegion *measured = AT(trial->regions, RunRegion, 0);
    bool has_noted = false;
    FOR_EACH (Candidate, candidate, search->candidates) {
        if (!candidate->chosen)
            continue;
        double undone = candidate->outside - work_done(candidate, measured++);
        if (candidate->shortfall == 0 && undone * payoff_saving(candidate->chosen->payoff) >
                                             notable * (double)search->profiled->cycles) {
            candidate->shortfall = undone / candidate->outside;
            has_noted = true;
        }
    }
    return has_noted;
}

/* Returns whether any region was dropped. While trials are cheap, so is one that falls far short,
 * since others could use its area. If the whole is no faster, the worst one goes in any case. */
static bool drop_losers(const Search *search, const Trial *trial, bool has_steps)
{
    const RunRegion *measured = AT(trial->regions, RunRegion, 0);
    Candidate *worst = NULL;
    double least = G_MAXDOUBLE;
    double misses = miss_cycles_of(search->profiled->profile);
    bool has_dropped = false;
    FOR_EACH (Candidate, candidate, search->candidates) {
        if (!candidate->chosen)
            continue;
        double saving = measured_saving(candidate, measured, has_steps, misses);
        if (saving <= 0 ||
            (!has_steps &&
             saving < candidate->outside * payoff_saving(candidate->chosen->payoff) / 3)) {
            candidate_refuse(candidate,
                             "[no-gain] it did not pay in simulation, where %" G_GUINT64_FORMAT
                             " of %" G_GUINT64_FORMAT
                             " entries ran in hardware, and did %.0f%% of its work",
                             measured->counters.offloads, measured->entries,
                             100 * MIN(work_done(candidate, measured), 1));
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

/* Sets *is_final if every region pays. */
static bool try_chosen(const Search *search, Translation *translation, bool *is_final,
                       GError **error)
{
    const TranslateOptions *options = search->options;
    g_clear_pointer(&translation->bundle, bundle_free);
    translation->bundle = assemble_chosen(search, error);
    *is_final = true;
    translation->cycles = 0;
    if (!translation->bundle || translation->bundle->manifest->regions->len == 0)
        return translation->bundle;
    /* The loop accelerator has no graphs to interpret, and its model is compiled only once. */
    for (int interpreted = options->hardware.target == HARDWARE_CIRCUIT;
         *is_final && interpreted >= false; interpreted--) {
        options->progress(interpreted ? "trying the stubs" : "compiling the hardware, to try them");
        g_auto(Trial) trial = {0};
        if (!trial_run(search->program, translation->bundle, options->run, search->profiled,
                       interpreted, &trial, error))
            return false;
        *is_final = !drop_losers(search, &trial, !interpreted) &&
                    !(interpreted && note_shortfalls(search, &trial));
        translation->cycles = trial.cycles;
    }
    return true;
}

static int larger_share_first(const void *left, const void *right)
{
    double a = ((const ManifestCandidate *)left)->share;
    double b = ((const ManifestCandidate *)right)->share;
    return COMPARE(b, a);
}

static void note_left_out(const Search *search, Manifest *manifest)
{
    FOR_EACH (Candidate, candidate, search->candidates) {
        CodeAddress entry = candidate->request.entry;
        if (!candidate->chosen)
            APPEND(manifest->left_out, ManifestCandidate,
                   {entry, image_describe(search->program->original, address_of_bytes(entry)),
                    MAX(candidate->outside, 0) * (double)candidate->own_cycles /
                        (double)search->profiled->cycles,
                    candidate_reason(candidate)});
    }
    g_array_sort(manifest->left_out, larger_share_first);
}

bool automatic_translate(const Program *program, Code *code, const Profiled *profiled,
                         const RegionRequest *common, const TranslateOptions *options,
                         Translation *translation, GError **error)
{
    g_autoptr(GArray) candidates = candidates_new();
    const AreaEstimate *room = options->hardware.room;
    Search search = {program, code,       profiled,
                     options, candidates, room ? *room : area_room(&program->platform)};
    find_candidates(&search, *common);
    build_candidates(&search);
    /* Each round but the last takes a candidate out of the running, or marks one down. */
    for (bool is_final = false; !is_final;) {
        selection_choose(candidates, search.room, profiled->cycles);
        if (!try_chosen(&search, translation, &is_final, error))
            return false;
    }
    translation->original_cycles = profiled->cycles;
    note_left_out(&search, translation->bundle->manifest);
    return true;
}
