#include "translator/heap/judge.h"

#include "common/array.h"

enum { STAGES = 32 };

/* Another input may be less kind, so a cost within a limit but close to it is penalised a little.
 */
static const double SAFE_PART = 0.97, UNSAFE_WEIGHT = 3, EXCESS_WEIGHT = 10;

/* A replay is cut off at this many times the leader's score at the same stage, plus a share of the
 * leader's final score, which allows for a slow start. */
static const double HOPELESS_FACTOR = 1.5, HOPELESS_MARGIN = 0.1;

/* With or without a leader, no replay may take more than this many times the yardstick's accesses,
 * or searching long lists would make the time grow with the square of the trace. */
static const double MOST_WORK = 16, LEAST_WORK = 10000;

static const double UNFIT = 1e9;

typedef struct {
    Verdict verdict;
    double scores[STAGES]; /* at the end of each */
} Entry;

struct Judge {
    Workload workload;
    Objective objective;
    HeapCost yardstick;
    GPtrArray *replayers;
    GHashTable *known; /* description -> Entry */
    GPtrArray *entries;
    unsigned judged; /* so many entries have their verdict */
    int next;        /* the one that a thread takes next */
    const Entry *leader;
};

typedef struct {
    Judge *judge;
    Replayer *replayer;
    Entry *entry;
    unsigned done;
} Worker;

static bool keeps_up(void *data, const HeapCost *cost, unsigned done)
{
    Worker *worker = data;
    const Judge *judge = worker->judge;
    double score = objective_score(&judge->objective, cost, &judge->yardstick);
    unsigned stage = (uint64_t)done * (STAGES - 1) / judge->workload.trace->operations->len;
    worker->entry->scores[stage] = score;
    worker->done = done;
    if (cost->of[COST_ACCESSES] > MOST_WORK * MAX(judge->yardstick.of[COST_ACCESSES], LEAST_WORK))
        return false;
    const Entry *leader = judge->leader;
    if (!leader)
        return true;
    /* A leader that passes a limit has to give way to one that is slower but keeps it. */
    double slack =
        1 + EXCESS_WEIGHT * objective_excess(&judge->objective, &leader->verdict.cost, 1);
    return score <= slack * (HOPELESS_FACTOR * leader->scores[stage] +
                             HOPELESS_MARGIN * leader->scores[STAGES - 1]);
}

static void decide(Worker *worker)
{
    const Judge *judge = worker->judge;
    Verdict *verdict = &worker->entry->verdict;
    worker->done = 0;
    verdict->is_whole = replay(worker->replayer, &verdict->plan, keeps_up, worker, &verdict->cost);
    verdict->fitness = 2 * UNFIT - worker->done;
    if (!verdict->is_whole)
        return;
    double unsafe = objective_excess(&judge->objective, &verdict->cost, SAFE_PART);
    double excess = objective_excess(&judge->objective, &verdict->cost, 1);
    double score = worker->entry->scores[STAGES - 1] * objective_handicap(&verdict->plan);
    score *= 1 + UNSAFE_WEIGHT * unsafe + (excess > 0 ? 1 + EXCESS_WEIGHT * excess : 0);
    verdict->fitness = MIN(score, UNFIT);
}

static void *work(void *data)
{
    Worker *worker = data;
    Judge *judge = worker->judge;
    for (unsigned i; (i = g_atomic_int_add(&judge->next, 1)) < judge->entries->len;) {
        worker->entry = judge->entries->pdata[i];
        decide(worker);
    }
    return NULL;
}

void judge_batch(Judge *judge)
{
    unsigned count = MIN(judge->replayers->len, judge->entries->len - judge->judged);
    g_autofree Worker *workers = g_new0(Worker, count);
    g_autofree GThread **threads = g_new(GThread *, count);
    judge->next = (int)judge->judged;
    for (unsigned i = 0; i < count; i++) {
        workers[i] = (Worker){.judge = judge, .replayer = judge->replayers->pdata[i]};
        threads[i] = g_thread_new("replay", work, &workers[i]);
    }
    for (unsigned i = 0; i < count; i++)
        g_thread_join(threads[i]);
    for (; judge->judged < judge->entries->len; judge->judged++) {
        const Entry *entry = judge->entries->pdata[judge->judged];
        if (entry->verdict.is_whole &&
            (!judge->leader || entry->verdict.fitness < judge->leader->verdict.fitness))
            judge->leader = entry;
    }
}

const Verdict *judge_submit(Judge *judge, const HeapPlan *plan)
{
    g_autofree char *description = description_print(plan);
    Entry *entry = g_hash_table_lookup(judge->known, description);
    if (!entry) {
        entry = g_new0(Entry, 1);
        entry->verdict = (Verdict){.description = g_steal_pointer(&description), .plan = *plan};
        g_hash_table_insert(judge->known, entry->verdict.description, entry);
        g_ptr_array_add(judge->entries, entry);
    }
    return &entry->verdict;
}

/* Kingsley's may need more memory than there is, and only sets the scale. */
static bool measure_yardstick(Judge *judge, GError **error)
{
    Workload roomy = judge->workload;
    roomy.memory_bytes = 3U << 30;
    g_autoptr(Replayer) replayer = replayer_new(&roomy, error);
    HeapPlan plan;
    description_parse("kingsley", &roomy.setting, &plan, NULL);
    return replayer && (replay(replayer, &plan, NULL, NULL, &judge->yardstick) ||
                        fail(error, "the heap is too large to replay; profile a smaller input"));
}

Judge *judge_new(const Workload *workload, const Objective *objective, GError **error)
{
    g_autoptr(Judge) judge = g_new(Judge, 1);
    *judge = (Judge){.workload = *workload,
                     .objective = *objective,
                     .replayers = g_ptr_array_new_with_free_func((GDestroyNotify)replayer_free),
                     .known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                     .entries = g_ptr_array_new()};
    if (!measure_yardstick(judge, error))
        return NULL;
    for (unsigned i = 0; i < g_get_num_processors(); i++) {
        Replayer *replayer = replayer_new(workload, error);
        if (!replayer)
            return NULL;
        g_ptr_array_add(judge->replayers, replayer);
    }
    return g_steal_pointer(&judge);
}

void judge_free(Judge *judge)
{
    g_ptr_array_unref(judge->replayers);
    g_hash_table_unref(judge->known);
    g_ptr_array_unref(judge->entries);
    g_free(judge);
}

const HeapCost *judge_yardstick(const Judge *judge)
{
    return &judge->yardstick;
}

unsigned judge_count(const Judge *judge)
{
    return judge->entries->len;
}

static int fitter_first(const void *left, const void *right)
{
    double a = (*(Verdict *const *)left)->fitness;
    double b = (*(Verdict *const *)right)->fitness;
    return COMPARE(a, b);
}

static int smaller_first(const void *left, const void *right)
{
    double a = (*(Verdict *const *)left)->cost.of[COST_MEMORY];
    double b = (*(Verdict *const *)right)->cost.of[COST_MEMORY];
    return COMPARE(a, b);
}

GPtrArray *judge_ranking(const Judge *judge)
{
    GPtrArray *ranking = g_ptr_array_new();
    for (unsigned i = 0; i < judge->judged; i++) {
        Verdict *verdict = &((Entry *)judge->entries->pdata[i])->verdict;
        if (verdict->is_whole)
            g_ptr_array_add(ranking, verdict);
    }
    g_ptr_array_sort(ranking, fitter_first);
    return ranking;
}

/* Of several with equal costs, the fittest stays. */
GPtrArray *judge_front(const Judge *judge)
{
    g_autoptr(GPtrArray) ranking = judge_ranking(judge);
    GPtrArray *front = g_ptr_array_new();
    for (unsigned i = 0; i < ranking->len; i++) {
        Verdict *verdict = ranking->pdata[i];
        bool is_matched = false;
        for (unsigned f = 0; f < front->len && !is_matched; f++)
            is_matched = cost_dominates(&((Verdict *)front->pdata[f])->cost, &verdict->cost);
        for (unsigned f = front->len; !is_matched && f-- > 0;)
            if (cost_dominates(&verdict->cost, &((Verdict *)front->pdata[f])->cost))
                g_ptr_array_remove_index(front, f);
        if (!is_matched)
            g_ptr_array_add(front, verdict);
    }
    g_ptr_array_sort(front, smaller_first);
    return front;
}
