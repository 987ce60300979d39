#include "hls/partition/selection.h"

#include "runtime/accelerator.h"

#include <math.h>

/* A later candidate, and the share of its arrivals that happen within a circuit. */
typedef struct {
    unsigned candidate;
    double share;
} Overlap;

typedef struct {
    unsigned candidate;
    const Hardware *hardware;
    double saving, size; /* cycles, and a share of the room as it is being priced */
    GArray *overlaps;
} Item;

typedef struct {
    const GArray *candidates;
    GArray *items;
    AreaEstimate room;
    double price; /* in cycles, of the whole room */
} Knapsack;

/* By candidate: its item, or NULL. */
typedef const Item **Choice;

static Choice choice_copy(const Knapsack *knapsack, Choice choice)
{
    return g_memdup2(choice, knapsack->candidates->len * sizeof(const Item *));
}

static GArray *find_overlaps(const GArray *candidates, unsigned own, const Region *region)
{
    GArray *overlaps = ARRAY_OF(Overlap);
    for (unsigned c = own + 1; c < candidates->len; c++) {
        const Candidate *other = AT(candidates, Candidate, c);
        double runs = region_runs_of(region, other->request.entry);
        if (runs > 0)
            APPEND(overlaps, Overlap, {c, runs / (double)other->arrivals});
    }
    return overlaps;
}

static void clear_item(void *item)
{
    g_array_unref(((Item *)item)->overlaps);
}

/* The innermost first, so that a region has to beat the best choice of its parts. */
static GArray *list_items(const GArray *candidates)
{
    GArray *items = ARRAY_OF(Item);
    g_array_set_clear_func(items, clear_item);
    for (unsigned c = candidates->len; c-- > 0;) {
        const GPtrArray *variants = AT(candidates, Candidate, c)->variants;
        for (unsigned v = 0; variants && v < variants->len; v++) {
            const Hardware *hardware = variants->pdata[v];
            APPEND(items, Item,
                   {c, hardware,
                    (1 - AT(candidates, Candidate, c)->shortfall) * payoff_saving(hardware->payoff),
                    0, find_overlaps(candidates, c, hardware->analysis->region)});
        }
    }
    return items;
}

/* Drops the items that do not earn their price, and returns what the rest earn beyond it. */
static double settle(const Knapsack *knapsack, Choice choice)
{
    g_autofree double *taken = g_new0(double, knapsack->candidates->len);
    double profit = 0;
    uint32_t shared_units = 0;
    for (unsigned c = 0; c < knapsack->candidates->len; c++) {
        const Item *item = choice[c];
        if (!item)
            continue;
        double outside = 1 - taken[c];
        double earned = outside * item->saving - knapsack->price * item->size;
        if (earned <= 0) {
            choice[c] = NULL;
            continue;
        }
        profit += earned;
        shared_units |= item->hardware->area.shared_units;
        FOR_EACH (Overlap, overlap, item->overlaps)
            taken[overlap->candidate] += outside * overlap->share;
    }
    return profit - knapsack->price * area_share(area_of_shared(shared_units), knapsack->room);
}

static bool fits(const Knapsack *knapsack, Choice choice)
{
    AreaEstimate sum = {0};
    unsigned count = 0;
    for (unsigned c = 0; c < knapsack->candidates->len; c++) {
        if (choice[c])
            area_add(&sum, choice[c]->hardware->area);
        count += choice[c] != NULL;
    }
    return area_share(area_with_shared(sum), knapsack->room) <= 1 &&
           count <= ACCELERATOR_MAX_REGIONS;
}

/* A function that begins with a loop is two candidates, and has room for one patch. */
static void put_in(const Knapsack *knapsack, Choice choice, const Item *item)
{
    CodeAddress entry = hardware_entry(item->hardware);
    for (unsigned c = 0; c < knapsack->candidates->len; c++)
        if (AT(knapsack->candidates, Candidate, c)->request.entry == entry)
            choice[c] = NULL;
    choice[item->candidate] = item;
}

static void climb(const Knapsack *knapsack, Choice *choice, bool must_fit)
{
    double profit = settle(knapsack, *choice);
    for (bool has_improved = true; has_improved;) {
        has_improved = false;
        FOR_EACH (Item, item, knapsack->items) {
            g_autofree Choice trial = choice_copy(knapsack, *choice);
            put_in(knapsack, trial, item);
            double trial_profit = settle(knapsack, trial);
            if (trial_profit <= profit || (must_fit && !fits(knapsack, trial)))
                continue;
            g_free(*choice);
            *choice = g_steal_pointer(&trial);
            profit = trial_profit;
            has_improved = true;
        }
    }
}

/* Each price that fits gives a choice, whose spare room is then filled at ever lower prices. */
static Choice search(Knapsack *knapsack, double lowest_price, double highest_price)
{
    enum { ROUNDS = 12 };
    Choice best = g_new0(const Item *, knapsack->candidates->len);
    double best_profit = 0;
    double too_low = lowest_price;
    double enough = highest_price;
    for (unsigned round = 0; round < ROUNDS && enough > too_low; round++) {
        g_autofree Choice choice = g_new0(const Item *, knapsack->candidates->len);
        knapsack->price = round == 0 ? lowest_price : sqrt(too_low * enough);
        climb(knapsack, &choice, false);
        if (!fits(knapsack, choice)) {
            too_low = knapsack->price;
            continue;
        }
        enough = knapsack->price;
        while (knapsack->price > lowest_price) {
            knapsack->price = MAX(knapsack->price / 2, lowest_price);
            climb(knapsack, &choice, true);
        }
        double profit = settle(knapsack, choice);
        if (profit > best_profit) {
            g_free(best);
            best = g_steal_pointer(&choice);
            best_profit = profit;
        }
    }
    return best;
}

/* Returns whether any item's size has changed. */
static bool weigh_items(const Knapsack *knapsack, double multiplier_weight)
{
    bool has_changed = false;
    FOR_EACH (Item, item, knapsack->items) {
        AreaEstimate area = item->hardware->area;
        area.multipliers = (unsigned)(multiplier_weight * area.multipliers);
        double size = area_share(area, knapsack->room);
        has_changed |= size != item->size;
        item->size = size;
    }
    return has_changed;
}

/* Multipliers may be plentiful or scarce, which shows only once the choice is made. */
static Choice search_all_weights(Knapsack *knapsack, double lowest_price, double highest_price)
{
    static const double weights[] = {1, 0.5, 0};
    Choice best = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(weights); i++) {
        if (!weigh_items(knapsack, weights[i]) && best)
            break;
        Choice choice = search(knapsack, lowest_price, highest_price);
        knapsack->price = lowest_price;
        bool is_better = !best || settle(knapsack, choice) > settle(knapsack, best);
        g_free(is_better ? best : choice);
        best = is_better ? choice : best;
    }
    return best;
}

static void find_around(GArray *candidates, const GArray *items)
{
    FOR_EACH (Candidate, candidate, candidates)
        candidate->around = NULL;
    FOR_EACH (Item, item, items) {
        Candidate *candidate = AT(candidates, Candidate, item->candidate);
        FOR_EACH (Overlap, overlap, item->overlaps)
            if (!candidate->around)
                candidate->around = AT(candidates, Candidate, overlap->candidate)->chosen;
    }
}

static void record(GArray *candidates, Choice choice)
{
    g_autofree double *most = g_new0(double, candidates->len);
    FOR_EACH (Candidate, candidate, candidates)
        candidate->outside = 1;
    for (unsigned c = 0; c < candidates->len; c++) {
        Candidate *candidate = AT(candidates, Candidate, c);
        candidate->chosen = choice[c] ? choice[c]->hardware : NULL;
        if (!choice[c])
            continue;
        FOR_EACH (Overlap, overlap, choice[c]->overlaps) {
            Candidate *other = AT(candidates, Candidate, overlap->candidate);
            double share = candidate->outside * overlap->share;
            other->outside -= share;
            if (share > most[overlap->candidate])
                other->inside = candidate->chosen;
            most[overlap->candidate] = MAX(most[overlap->candidate], share);
        }
    }
}

/* Even spare area costs time to build, and to simulate. */
double selection_lowest_price(uint64_t profiled_cycles)
{
    return 0.02 * (double)profiled_cycles;
}

void selection_choose(GArray *candidates, AreaEstimate room, uint64_t profiled_cycles)
{
    const double highest_price = 64;
    g_autoptr(GArray) items = list_items(candidates);
    Knapsack knapsack = {candidates, items, room, 0};
    g_autofree Choice choice =
        search_all_weights(&knapsack, selection_lowest_price(profiled_cycles),
                           highest_price * (double)profiled_cycles);
    record(candidates, choice);
    find_around(candidates, items);
}
