/* The static and the paged mode. Costs are cycles that the core waits.
 *
 * The paper takes every arrival in a paged unit for a miss. That solution is only the first
 * candidate here: for each of several buffers, the trace is replayed on a solution, the program is
 * solved again with the loads that were counted, and so on. */
#include "translator/spm/place.h"

#include "translator/spm/emit.h"
#include "translator/spm/interrupts.h"
#include "translator/spm/replay.h"
#include "translator/spm/roots.h"

#include <math.h>

enum {
    LEAST_PAGED_BYTES = 512,
    LEAST_MMU_BYTES = 1024,
    MAX_BUFFER_BYTES = 255 * SPM_BUFFER_PAGE_BYTES
};

/* Of runtime/spm/manager.s: its resident bytes, the cycles of a miss apart from the copy, and the
 * words that a miss moves on the stack and from the page table. */
enum {
    MANAGER_BYTES = 300,
    THUMB_MANAGER_BYTES = 240,
    MISS_CYCLES = 110,
    MISS_CYCLES_A_GATE = 24,
    MISS_WORDS = 4
};

/* By which a paged unit may outgrow its measure, if it gets a root's gate. */
enum { GROWTH_BYTES = 4 };

/* Pinned code is best cut finely. Paged code is not, since each cut takes a gate. */
enum { STATIC_SPREAD = 3, PAGED_SPREAD = 8 };

enum { REFINEMENTS = 8, BUFFER_STEPS = 8, PAGED_CANDIDATES = 2, MAX_FITS = 12 };

typedef struct {
    const SpmProgram *program;
    const SpmWishes *wishes;
    SpmUnits *units;
    GArray *stacks; /* SpmStackChoice */
    SpmProblem problem;
} Placer;

/* A solution, and its cost with the loads that it really has. */
typedef struct {
    SpmSolution *solution;
    double cost;
} Attempt;

void spm_candidates_init(SpmCandidates *candidates)
{
    candidates->units = g_ptr_array_new_with_free_func((GDestroyNotify)spm_units_free);
    candidates->linked = g_ptr_array_new_with_free_func((GDestroyNotify)spm_linked_free);
}

void spm_candidates_clear(SpmCandidates *candidates)
{
    g_clear_pointer(&candidates->linked, g_ptr_array_unref);
    g_clear_pointer(&candidates->units, g_ptr_array_unref);
}

const char *spm_mode_obstacle(const SpmProgram *program, SpmMode mode)
{
    const Image *image = code_image(program->code);
    const ImageArchitecture *architecture = image_architecture(image);
    if (mode != SPM_MODE_STATIC && program->platform->scratchpad.size <
                                       (mode == SPM_MODE_MMU ? LEAST_MMU_BYTES : LEAST_PAGED_BYTES))
        return "the scratchpad is too small for the manager";
    if (mode != SPM_MODE_PAGED)
        return NULL;
    if (image_is_position_independent(image))
        return "the program is position-independent";
    if (architecture->profile == 'M' && !architecture->has_thumb2)
        return "the core has only Thumb-1";
    return interrupts_of(program->code).obstacle;
}

/* ---- The problem ---- */

static double load_cost(const Placer *placer, const SpmUnit *unit, bool has_stack)
{
    const SpmProgram *program = placer->program;
    return platform_burst_cycles(program->platform, unit->paged_bytes / 4) + MISS_CYCLES +
           MISS_CYCLES_A_GATE * unit->gates +
           program->costs.word * (1 + (has_stack ? 0 : MISS_WORDS));
}

/* `loads` is NULL if nothing is to be paged. */
static void set_costs(Placer *placer, const double *loads, double weight)
{
    SpmCosts costs = placer->program->costs;
    for (unsigned i = 0; i < placer->units->units->len; i++) {
        const SpmUnit *unit = AT(placer->units->units, SpmUnit, i);
        int64_t *own = AT(placer->problem.items, SpmItem, i)->costs;
        double moved = (double)unit->by_original * (costs.fetch + costs.jump);
        double gated = (double)unit->arrivals * 2 * costs.jump;
        own[SPM_EXTERNAL] =
            llround((double)unit->fetches * costs.fetch + (double)unit->literal_reads * costs.word);
        own[SPM_PINNED] = llround(moved + (double)unit->arrivals * costs.jump / 2);
        own[SPM_PAGED] =
            !loads || !unit->may_page
                ? SPM_NEVER
                : llround(moved + gated +
                          weight * loads[i] * load_cost(placer, unit, placer->stacks->len));
        if (placer->wishes->pages_all && loads && unit->may_page) {
            own[SPM_PINNED] = SPM_NEVER;
            own[SPM_PAGED] = 0;
        }
    }
}

static bool placer_init(Placer *placer, SpmCandidates *candidates, SpmUnits *units, bool pages,
                        GError **error)
{
    const SpmProgram *program = placer->program;
    uint32_t size = program->platform->scratchpad.size;
    uint32_t origin;
    g_ptr_array_add(candidates->units, units);
    if (!spm_measure(program, units, pages, error) || !spm_origin(program, &origin, error))
        return false;
    placer->units = units;
    uint32_t stack_bytes = placer->wishes->code_only ? 0 : size;
    placer->stacks = image_is_linux(code_image(program->code))
                         ? spm_stack_ranges(program, stack_bytes)
                         : spm_root_choices(program, stack_bytes, origin);
    bool is_thumb = image_architecture(code_image(program->code))->has_thumb2;
    placer->problem = (SpmProblem){ARRAY_OF(SpmItem), ARRAY_OF(SpmRoom), size,
                                   is_thumb ? THUMB_MANAGER_BYTES : MANAGER_BYTES};
    FOR_EACH (SpmUnit, unit, units->units)
        APPEND(placer->problem.items, SpmItem,
               {{0, unit->bytes, SPM_GATE_BYTES * unit->gates},
                unit->paged_bytes + GROWTH_BYTES,
                {0}});
    FOR_EACH (SpmStackChoice, choice, placer->stacks)
        APPEND(placer->problem.rooms, SpmRoom, {choice->bytes, llround(choice->saving)});
    return true;
}

static void placer_clear(Placer *placer)
{
    g_clear_pointer(&placer->stacks, g_array_unref);
    g_clear_pointer(&placer->problem.items, g_array_unref);
    g_clear_pointer(&placer->problem.rooms, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Placer, placer_clear)

/* ---- From a solution to a program that fits ---- */

static SpmPlan *plan_of(const Placer *placer, const SpmSolution *solution)
{
    SpmPlan *plan = spm_plan_new(SPM_MODE_STATIC, placer->units);
    for (unsigned i = 0; i < placer->units->units->len; i++) {
        plan->places[i] = solution->places[i];
        if (plan->places[i] == SPM_PAGED) {
            plan->mode = SPM_MODE_PAGED;
            plan->buffer_bytes = solution->buffer_bytes;
        }
    }
    if (solution->room >= 0) {
        const SpmStackChoice *stack = AT(placer->stacks, SpmStackChoice, solution->room);
        plan->stack_bytes = stack->bytes;
        plan->stack_depth = stack->depth;
        if (stack->roots)
            g_array_append_vals(plan->roots, stack->roots->data, stack->roots->len);
    }
    return plan;
}

/* A unit's size depends on where its neighbours are, so the capacity is corrected by what a link
 * shows, until the window just fits. */
static bool add_fitting(Placer *placer, uint32_t buffer_bytes, SpmCandidates *candidates,
                        GError **error)
{
    enum { CLOSE_ENOUGH = 48, TRIES_TO_GROW = 3 };
    SpmProblem problem = placer->problem;
    int64_t size = problem.capacity;
    int64_t least = buffer_bytes ? buffer_bytes + problem.manager_bytes : 0;
    int64_t capacity = size;
    g_autoptr(SpmLinked) best = NULL;
    for (unsigned tries = 1; tries <= MAX_FITS && (!best || tries <= TRIES_TO_GROW); tries++) {
        problem.capacity = MAX(tries == MAX_FITS ? 0 : capacity, least);
        g_autofree SpmSolution *solution = spm_solve_for_buffer(&problem, buffer_bytes);
        g_autoptr(SpmLinked) linked = spm_link(placer->program, plan_of(placer, solution), error);
        if (!linked)
            return false;
        if (linked->largest_paged > buffer_bytes)
            break;
        int64_t spare = size - linked->used_bytes;
        bool has_grown = !best || linked->used_bytes > best->used_bytes;
        if (spare >= 0 && has_grown) {
            g_clear_pointer(&best, spm_linked_free);
            best = g_steal_pointer(&linked);
        }
        if (spare >= 0 && (spare < CLOSE_ENOUGH || !has_grown))
            break;
        capacity += spare - (spare < 0 ? 8 * tries * tries : CLOSE_ENOUGH / 2);
    }
    if (best && (!buffer_bytes || best->plan->buffer_bytes))
        g_ptr_array_add(candidates->linked, g_steal_pointer(&best));
    return true;
}

bool spm_place_static(const SpmProgram *program, const SpmWishes *wishes, SpmCandidates *candidates,
                      GError **error)
{
    g_auto(Placer) placer = {.program = program, .wishes = wishes};
    uint32_t size = program->platform->scratchpad.size;
    if (!placer_init(&placer, candidates,
                     spm_units_new(program, CLAMP(size / 32, 64, 256), STATIC_SPREAD), false,
                     error))
        return false;
    set_costs(&placer, NULL, 1);
    return add_fitting(&placer, 0, candidates, error);
}

/* ---- Paging ---- */

static void attempt_clear(void *data)
{
    g_free(((Attempt *)data)->solution);
}

static double cost_with(Placer *placer, const SpmSolution *solution, const double *loads)
{
    set_costs(placer, loads, 1);
    double cost =
        solution->room < 0 ? 0 : -AT(placer->stacks, SpmStackChoice, solution->room)->saving;
    for (unsigned i = 0; i < placer->problem.items->len; i++)
        cost += (double)AT(placer->problem.items, SpmItem, i)->costs[solution->places[i]];
    return cost;
}

/* A load also evicts others, which its own cost does not show. */
#define LOAD_WEIGHT 1.5

/* Goes on from a solution, and keeps the best that it meets. The loads are averaged over the
 * rounds, since units that miss are dropped, after which they would no longer miss. */
static Attempt refine(Placer *placer, const SpmReplay *replay, SpmSolution *solution)
{
    unsigned count = placer->units->units->len;
    uint32_t buffer_bytes = solution->buffer_bytes;
    g_autofree double *counted = g_new0(double, count + 1);
    g_autofree double *loads = g_new0(double, count + 1);
    Attempt best = {.cost = INFINITY};
    spm_replay_loads(replay, solution, loads);
    g_free(solution);
    for (unsigned round = 0; round < REFINEMENTS; round++) {
        set_costs(placer, loads, LOAD_WEIGHT);
        solution = spm_solve_for_buffer(&placer->problem, buffer_bytes);
        spm_replay_loads(replay, solution, counted);
        Attempt attempt = {solution, cost_with(placer, solution, counted)};
        attempt_clear(attempt.cost < best.cost ? &best : &attempt);
        best = attempt.cost < best.cost ? attempt : best;
        for (unsigned i = 0; i < count; i++)
            loads[i] = sqrt((loads[i] + 1) * (counted[i] + 1)) - 1;
    }
    return best;
}

static SpmSolution *all_paged(const Placer *placer, uint32_t buffer_bytes)
{
    unsigned count = placer->units->units->len;
    SpmSolution *solution = g_malloc(sizeof *solution + count);
    *solution = (SpmSolution){.buffer_bytes = buffer_bytes, .room = -1};
    for (unsigned i = 0; i < count; i++) {
        const SpmUnit *unit = AT(placer->units->units, SpmUnit, i);
        solution->places[i] =
            unit->may_page && unit->paged_bytes <= buffer_bytes ? SPM_PAGED : SPM_EXTERNAL;
    }
    return solution;
}

static SpmSolution *solve_as_the_paper(Placer *placer)
{
    g_autofree double *arrivals = g_new0(double, placer->units->units->len + 1);
    for (unsigned i = 0; i < placer->units->units->len; i++)
        arrivals[i] = (double)AT(placer->units->units, SpmUnit, i)->arrivals;
    set_costs(placer, arrivals, 1);
    return spm_solve(&placer->problem);
}

static int by_cost(const void *left, const void *right)
{
    const Attempt *a = left;
    const Attempt *b = right;
    return COMPARE(a->cost, b->cost);
}

static GArray *attempt_buffers(Placer *placer)
{
    GArray *attempts = ARRAY_OF(Attempt);
    g_array_set_clear_func(attempts, attempt_clear);
    g_autoptr(SpmReplay) replay = spm_replay_new(placer->program, placer->units);
    uint32_t room = placer->problem.capacity - placer->problem.manager_bytes;
    uint32_t wished = placer->wishes->buffer_bytes;
    SpmSolution *paper = wished ? NULL : solve_as_the_paper(placer);
    if (paper && paper->buffer_bytes)
        APPEND(attempts, Attempt, refine(placer, replay, paper));
    else
        g_free(paper);
    for (unsigned step = 1, last = 0; step < BUFFER_STEPS; step++) {
        uint32_t bytes =
            MIN(wished ? wished : room * step / BUFFER_STEPS, MIN(room, MAX_BUFFER_BYTES)) &
            -SPM_BUFFER_PAGE_BYTES;
        if (bytes > last)
            APPEND(attempts, Attempt, refine(placer, replay, all_paged(placer, bytes)));
        last = bytes;
    }
    g_array_sort(attempts, by_cost);
    return attempts;
}

/* Only the pinned code is then left to choose, so that the loads stay as they were counted. */
static void keep_paged(Placer *placer, const SpmSolution *solution)
{
    set_costs(placer, NULL, 1);
    for (unsigned i = 0; i < placer->problem.items->len; i++) {
        int64_t *costs = AT(placer->problem.items, SpmItem, i)->costs;
        if (solution->places[i] == SPM_PAGED ||
            (placer->wishes->pages_all && AT(placer->units->units, SpmUnit, i)->may_page))
            costs[SPM_PINNED] = SPM_NEVER;
        if (solution->places[i] == SPM_PAGED)
            costs[SPM_PAGED] = 0;
    }
}

bool spm_place_paged(const SpmProgram *program, const SpmWishes *wishes, SpmCandidates *candidates,
                     GError **error)
{
    g_auto(Placer) placer = {.program = program, .wishes = wishes};
    uint32_t size = program->platform->scratchpad.size;
    uint32_t unit_bytes = wishes->buffer_bytes ? MIN(wishes->buffer_bytes / 2, size / 8) : size / 8;
    if (!placer_init(&placer, candidates,
                     spm_units_new(program, CLAMP(unit_bytes, 64, 1024), PAGED_SPREAD), true,
                     error))
        return false;
    g_autoptr(GArray) attempts = attempt_buffers(&placer);
    for (unsigned i = 0; i < attempts->len && i < PAGED_CANDIDATES; i++) {
        const Attempt *attempt = AT(attempts, Attempt, i);
        keep_paged(&placer, attempt->solution);
        if (!add_fitting(&placer, attempt->solution->buffer_bytes, candidates, error))
            return false;
    }
    return true;
}
