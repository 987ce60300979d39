#include "translator/heap/evolve.h"

#include "common/array.h"

enum { CODONS = 48, TOURNAMENT = 3, ELITE = 2, TRIES_FOR_NOVELTY = 4 };

typedef struct {
    uint16_t codons[CODONS];
    unsigned used;
    const Verdict *verdict; /* NULL if the codons give no whole text */
} Individual;

typedef struct {
    const Grammar *grammar;
    const HeapSetting *setting;
    const Evolution *evolution;
    Judge *judge;
    GRand *random;
    GError *error;
} Search;

static unsigned below(const Search *search, unsigned bound)
{
    return g_rand_int_range(search->random, 0, (int)bound);
}

static bool happens(const Search *search, double probability)
{
    return g_rand_double(search->random) < probability;
}

static void develop(Search *search, Individual *individual)
{
    g_autofree char *text =
        grammar_derive(search->grammar, individual->codons, CODONS, &individual->used);
    individual->verdict = NULL;
    HeapPlan plan;
    if (!text || search->error)
        return;
    if (description_parse(text, search->setting, &plan, &search->error))
        individual->verdict = judge_submit(search->judge, &plan);
    else
        g_prefix_error(&search->error, "the grammar produces `%s`, but ", g_strstrip(text));
}

static int fitter_first(const void *left, const void *right, G_GNUC_UNUSED void *data)
{
    const Verdict *a = ((const Individual *)left)->verdict;
    const Verdict *b = ((const Individual *)right)->verdict;
    if (!a || !b)
        return !a - !b;
    return COMPARE(a->fitness, b->fitness);
}

/* The population is sorted. */
static const Individual *select_parent(const Search *search, const Individual *population)
{
    unsigned best = search->evolution->population;
    for (unsigned i = 0; i < TOURNAMENT; i++) {
        unsigned rival = below(search, search->evolution->population);
        best = MIN(best, rival);
    }
    return &population[best];
}

/* The cut falls among the codons that the first parent uses. */
static Individual breed(const Search *search, const Individual *population)
{
    Individual child = *select_parent(search, population);
    if (happens(search, search->evolution->crossover)) {
        const Individual *other = select_parent(search, population);
        for (unsigned i = below(search, child.used + 1); i < CODONS; i++)
            child.codons[i] = other->codons[i];
    }
    for (unsigned i = 0; i < CODONS; i++)
        if (happens(search, search->evolution->mutation))
            child.codons[i] = g_rand_int(search->random);
    return child;
}

static bool has_twin(const Individual *generation, unsigned index)
{
    for (unsigned i = 0; i < index; i++)
        if (generation[i].verdict == generation[index].verdict)
            return true;
    return false;
}

/* Twins would soon be all that there is, so one gets a few chances to become something else. */
static void next_generation(Search *search, const Individual *parents, Individual *children)
{
    unsigned count = search->evolution->population;
    for (unsigned i = 0; i < count; i++) {
        Individual *child = &children[i];
        *child = i < ELITE && i + 1 < count ? parents[i] : breed(search, parents);
        develop(search, child);
        for (unsigned tries = 0;
             tries < TRIES_FOR_NOVELTY && search->evolution->mutation > 0 && has_twin(children, i);
             tries++) {
            child->codons[below(search, MAX(child->used, 1))] = g_rand_int(search->random);
            develop(search, child);
        }
    }
}

bool evolve(const Grammar *grammar, const HeapSetting *setting, const Evolution *evolution,
            Judge *judge, GError **error)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(evolution->seed);
    Search search = {grammar, setting, evolution, judge, random, NULL};
    unsigned count = evolution->population;
    g_autofree Individual *population = g_new(Individual, count);
    for (unsigned i = 0; i < count; i++) {
        for (unsigned c = 0; c < CODONS; c++)
            population[i].codons[c] = g_rand_int(random);
        develop(&search, &population[i]);
        /* Small batches soon find one that sets the pace, so that the rest can be cut off. */
        if ((i & (i + 1)) == 0)
            judge_batch(judge);
    }
    for (unsigned generation = 1; !search.error; generation++) {
        g_autofree char *progress =
            g_strdup_printf("generation %u of %u: %u allocators tried", generation,
                            evolution->generations, judge_count(judge));
        evolution->progress(progress);
        judge_batch(judge);
        if (generation == evolution->generations)
            return true;
        g_qsort_with_data(population, (int)count, sizeof *population, fitter_first, NULL);
        g_autofree Individual *parents = g_memdup2(population, count * sizeof *population);
        next_generation(&search, parents, population);
    }
    g_propagate_error(error, search.error);
    return false;
}
