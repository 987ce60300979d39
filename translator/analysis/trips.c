#include "translator/analysis/trips.h"

#include "translator/ir/fold.h"
#include "translator/ir/predicate.h"

enum { MAX_STRIDE = 1 << 20 };

static bool is_usable(int32_t stride)
{
    return stride != 0 && stride > -MAX_STRIDE && stride < MAX_STRIDE;
}

/* while (a != b) */
static bool until_equal(Induction *induction, unsigned loop, Linear a, const Linear *b,
                        Trips *trips)
{
    Linear first;
    int32_t stride = 0;
    if (!linear_add(&a, b, UINT32_MAX) || !induction_split(induction, &a, loop, &first, &stride) ||
        !is_usable(stride))
        return false;
    *trips = (Trips){.stride = (uint32_t)ABS(stride), .must_divide = true};
    return linear_add(&trips->distance, &first, stride > 0 ? UINT32_MAX : 1);
}

static Linear complement(const Linear *form)
{
    Linear result = {.constant = UINT32_MAX};
    linear_add(&result, form, UINT32_MAX);
    return result;
}

/* while (a < b), or a <= b, unsigned, where a rises to a fixed b. */
static bool while_below(Induction *induction, unsigned loop, const Linear *a, const Linear *b,
                        bool or_equal, Trips *trips)
{
    Linear first;
    Linear limit;
    int32_t stride = 0;
    int32_t limit_stride = 0;
    if (!induction_split(induction, a, loop, &first, &stride) || stride < 0 || !is_usable(stride) ||
        !induction_split(induction, b, loop, &limit, &limit_stride) || limit_stride)
        return false;
    /* The last value to pass is limit - 1 + or_equal, and one more stride must not wrap. If the
     * first value fails already, the distance is wrong, but no count is less than the true 0. */
    uint32_t overshoot = (uint32_t)stride - 1 + or_equal;
    *trips = (Trips){.distance = limit,
                     .stride = (uint32_t)stride,
                     .limit = limit,
                     .highest_limit = UINT32_MAX - overshoot};
    trips->distance.constant += overshoot;
    return linear_add(&trips->distance, &first, UINT32_MAX);
}

bool trips_of_condition(Induction *induction, unsigned loop, NodeId condition, Trips *trips)
{
    const Graph *graph = induction_graph(induction);
    NodeId negated = predicate_negated(graph, condition);
    const Node *test = graph_node(graph, negated ? negated : condition);
    if (test->op != OP_EQ && test->op != OP_ULT && test->op != OP_SLT)
        return false;
    Linear low = induction_form(induction, test->in[negated ? 1 : 0], loop);
    Linear high = induction_form(induction, test->in[negated ? 0 : 1], loop);
    if (test->op == OP_EQ)
        return negated && until_equal(induction, loop, low, &high, trips);

    /* Adding 2^31 turns a signed order into an unsigned one, and complementing reverses it. */
    if (test->op == OP_SLT) {
        low.constant += 1U << 31;
        high.constant += 1U << 31;
    }
    Linear reversed_low = complement(&high);
    Linear reversed_high = complement(&low);
    return while_below(induction, loop, &low, &high, negated, trips) ||
           while_below(induction, loop, &reversed_low, &reversed_high, negated, trips);
}

GArray *trips_find(Induction *induction, unsigned loop)
{
    GArray *found = ARRAY_OF(Trips);
    g_autoptr(GArray) conditions = induction_back_conditions(induction, loop);
    FOR_EACH (NodeId, condition, conditions) {
        Trips trips;
        if (trips_of_condition(induction, loop, *condition, &trips))
            g_array_append_val(found, trips);
    }
    return found;
}

NodeId trips_divide(Graph *graph, NodeId distance, uint32_t stride)
{
    if (!(stride & (stride - 1)))
        return fold_with(graph, OP_SHR, distance, bits_trailing_zeros(stride));
    return fold_with(graph, OP_UMULH, distance, UINT32_MAX / stride + 1);
}
