/* The placement's solver against a search of every placement, buffer and room. */
#include "common/array.h"
#include "tests/unit/support/testing.h"
#include "translator/spm/solver.h"

enum { PROBLEMS = 400, MAX_ITEMS = 7 };

static uint32_t some_bytes(GRand *random, int32_t most)
{
    return 4 * (uint32_t)g_rand_int_range(random, 1, most / 4);
}

static SpmProblem random_problem(GRand *random)
{
    SpmProblem problem = {ARRAY_OF(SpmItem), ARRAY_OF(SpmRoom), some_bytes(random, 1200),
                          some_bytes(random, 120)};
    for (int left = g_rand_int_range(random, 0, MAX_ITEMS + 1); left > 0; left--) {
        uint32_t bytes = some_bytes(random, 400);
        SpmItem item = {{0, bytes, some_bytes(random, 40)}, bytes + some_bytes(random, 40), {0}};
        item.costs[SPM_EXTERNAL] = g_rand_int_range(random, 0, 10000);
        for (SpmPlace place = SPM_PINNED; place < SPM_PLACES; place++)
            item.costs[place] = g_rand_int_range(random, 0, 8)
                                    ? g_rand_int_range(random, 0, 2000 * (int)place)
                                    : SPM_NEVER;
        g_array_append_val(problem.items, item);
    }
    for (int left = g_rand_int_range(random, 0, 3); left > 0; left--)
        APPEND(problem.rooms, SpmRoom,
               {some_bytes(random, 500), g_rand_int_range(random, 0, 12000)});
    return problem;
}

/* SPM_NEVER if the placement breaks a constraint. */
static int64_t cost_of(const SpmProblem *problem, const uint8_t *places, uint32_t buffer_bytes,
                       int room)
{
    uint32_t used = buffer_bytes ? buffer_bytes + problem->manager_bytes : 0;
    int64_t cost = 0;
    for (unsigned i = 0; i < problem->items->len; i++) {
        const SpmItem *item = AT(problem->items, SpmItem, i);
        if (item->costs[places[i]] == SPM_NEVER ||
            (places[i] == SPM_PAGED && item->buffer_bytes > buffer_bytes))
            return SPM_NEVER;
        used += item->bytes[places[i]];
        cost += item->costs[places[i]];
    }
    if (room >= 0) {
        used += AT(problem->rooms, SpmRoom, room)->bytes;
        cost -= AT(problem->rooms, SpmRoom, room)->saving;
    }
    return used <= problem->capacity ? cost : SPM_NEVER;
}

static int64_t search_all(const SpmProblem *problem)
{
    int64_t best = SPM_NEVER;
    uint8_t places[MAX_ITEMS + 1] = {0};
    while (!places[problem->items->len]) {
        for (uint32_t buffer = 0; buffer <= problem->capacity; buffer += SPM_BUFFER_PAGE_BYTES)
            for (int room = -1; room < (int)problem->rooms->len; room++)
                best = MIN(best, cost_of(problem, places, buffer, room));
        for (uint8_t *digit = places; ++*digit == SPM_PLACES; digit++)
            *digit = 0;
    }
    return best;
}

static void the_objective_is_that_of_an_exhaustive_search(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned with_buffer = 0, with_room = 0;
    for (unsigned i = 0; i < PROBLEMS; i++) {
        SpmProblem problem = random_problem(random);
        g_autofree SpmSolution *solution = spm_solve(&problem);
        assert_int_equal(solution->cost, search_all(&problem));
        assert_int_equal(solution->cost, cost_of(&problem, solution->places, solution->buffer_bytes,
                                                 solution->room));
        with_buffer += solution->buffer_bytes > 0;
        with_room += solution->room >= 0;
        g_array_unref(problem.items);
        g_array_unref(problem.rooms);
    }
    assert_in_range(with_buffer, PROBLEMS / 8, PROBLEMS - PROBLEMS / 8);
    assert_in_range(with_room, PROBLEMS / 8, PROBLEMS - PROBLEMS / 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_objective_is_that_of_an_exhaustive_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
