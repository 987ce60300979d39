#include "translator/spm/solver.h"

#include "common/array.h"

enum { MAX_CELLS = 4096 };

static uint32_t cells_of(uint32_t bytes, uint32_t grain)
{
    return (bytes + grain - 1) / grain;
}

/* best[n] is the least cost of the items so far within n cells. Going down, it is updated in place.
 */
static void add_item(const SpmItem *item, uint32_t buffer_bytes, uint32_t grain, uint32_t cells,
                     int64_t *best, uint8_t *choices)
{
    uint32_t sizes[SPM_PLACES];
    for (SpmPlace place = SPM_PINNED; place < SPM_PLACES; place++) {
        bool is_possible = item->costs[place] < item->costs[SPM_EXTERNAL] &&
                           (place != SPM_PAGED || item->buffer_bytes <= buffer_bytes);
        sizes[place] = is_possible ? cells_of(item->bytes[place], grain) : UINT32_MAX;
    }
    for (uint32_t n = cells + 1; n-- > 0;) {
        int64_t least = best[n] + item->costs[SPM_EXTERNAL];
        for (SpmPlace place = SPM_PINNED; place < SPM_PLACES; place++) {
            if (sizes[place] <= n && best[n - sizes[place]] + item->costs[place] < least) {
                least = best[n - sizes[place]] + item->costs[place];
                choices[n] = place;
            }
        }
        best[n] = least;
    }
}

SpmSolution *spm_solve_for_buffer(const SpmProblem *problem, uint32_t buffer_bytes)
{
    unsigned count = problem->items->len;
    uint32_t grain = 4 * MAX(cells_of(problem->capacity, 4 * MAX_CELLS), 1);
    uint32_t cells =
        (problem->capacity - (buffer_bytes ? buffer_bytes + problem->manager_bytes : 0)) / grain;
    size_t row = cells + 1;
    g_autofree int64_t *best = g_new0(int64_t, row);
    g_autofree uint8_t *choices = g_new0(uint8_t, count * row);
    for (unsigned i = 0; i < count; i++)
        add_item(AT(problem->items, SpmItem, i), buffer_bytes, grain, cells, best,
                 choices + i * row);

    SpmSolution *solution = g_malloc(sizeof *solution + count);
    *solution = (SpmSolution){best[cells], buffer_bytes, -1};
    uint32_t left = cells;
    for (unsigned i = 0; i < problem->rooms->len; i++) {
        const SpmRoom *room = AT(problem->rooms, SpmRoom, i);
        uint32_t size = cells_of(room->bytes, grain);
        if (size <= cells && best[cells - size] - room->saving < solution->cost) {
            solution->cost = best[cells - size] - room->saving;
            solution->room = (int)i;
            left = cells - size;
        }
    }
    for (unsigned i = count; i-- > 0;) {
        SpmPlace place = solution->places[i] = choices[i * row + left];
        if (place != SPM_EXTERNAL)
            left -= cells_of(AT(problem->items, SpmItem, i)->bytes[place], grain);
    }
    return solution;
}

SpmSolution *spm_solve(const SpmProblem *problem)
{
    SpmSolution *best = spm_solve_for_buffer(problem, 0);
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    FOR_EACH (SpmItem, item, problem->items) {
        uint32_t buffer_bytes =
            cells_of(item->buffer_bytes, SPM_BUFFER_PAGE_BYTES) * SPM_BUFFER_PAGE_BYTES;
        if (item->costs[SPM_PAGED] >= item->costs[SPM_EXTERNAL] ||
            (uint64_t)buffer_bytes + problem->manager_bytes > problem->capacity ||
            !g_hash_table_add(tried, GUINT_TO_POINTER(buffer_bytes)))
            continue;
        SpmSolution *solution = spm_solve_for_buffer(problem, buffer_bytes);
        bool is_better = solution->cost < best->cost;
        g_free(is_better ? best : solution);
        best = is_better ? solution : best;
    }
    return best;
}
