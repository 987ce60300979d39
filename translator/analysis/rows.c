#include "translator/analysis/rows.h"

#include "translator/ir/fold.h"

#include <string.h>

enum { LEAST_ROWS = 3, MOST_PITCHES = 256 };

/* Whether two bases differ by a small multiple of one atom. */
static bool differ_by_pitch(Induction *induction, const Range *a, const Range *b, Term *difference)
{
    if (!a->is_known || !b->is_known || a->extent != b->extent)
        return false;
    Linear gap = induction_form(induction, b->base, 0);
    Linear start = induction_form(induction, a->base, 0);
    if (!linear_add(&gap, &start, UINT32_MAX) || gap.count != 1 || gap.constant)
        return false;
    *difference = gap.terms[0];
    return difference->coefficient + MOST_PITCHES <= 2 * MOST_PITCHES;
}

static Range join_by(Induction *induction, const Range *ranges, unsigned count, unsigned first,
                     NodeId pitch, bool *is_row)
{
    Graph *graph = induction_graph(induction);
    Range hull = ranges[first];
    int32_t lowest = 0;
    int32_t highest = 0;
    unsigned rows = 1;
    memset(is_row, 0, count * sizeof *is_row);
    is_row[first] = true;
    for (unsigned i = 0; i < count; i++) {
        Term difference;
        Range moved = ranges[i];
        moved.base = hull.base;
        if (!differ_by_pitch(induction, &ranges[first], &ranges[i], &difference) ||
            difference.atom != pitch || !range_absorb(graph, &hull, &moved, RANGE_NEAR))
            continue;
        lowest = MIN(lowest, (int32_t)difference.coefficient);
        highest = MAX(highest, (int32_t)difference.coefficient);
        is_row[i] = true;
        rows++;
    }
    if (rows < LEAST_ROWS)
        return (Range){0};

    Linear base = induction_form(induction, hull.base, 0);
    if (!linear_add_term(&base, (Term){pitch, NO_VERTEX, (uint32_t)lowest}))
        return (Range){0};
    hull.base = linear_to_node(graph, &base);
    return range_sweep(graph, hull, pitch, (uint32_t)(highest - lowest));
}

Range rows_join(Induction *induction, const Range *ranges, unsigned count, unsigned first,
                bool *is_row)
{
    for (unsigned i = 0; i < count; i++) {
        Term difference;
        if (!differ_by_pitch(induction, &ranges[first], &ranges[i], &difference))
            continue;
        Range hull = join_by(induction, ranges, count, first, difference.atom, is_row);
        if (hull.is_known)
            return hull;
    }
    return (Range){0};
}
