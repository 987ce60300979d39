#include "hls/veal/pace.h"

#include "translator/analysis/trips.h"
#include "translator/ir/fold.h"

/* Times any factor of rolling, a count still fits a word. The CPU runs the rest of a longer loop.
 */
#define MAX_COUNT (1U << 27)

NodeId pace_first_value(Graph *graph, NodeId mu)
{
    FOR_EACH (Branch, branch, graph_hyperblock(graph, 0)->branches)
        if (branch_value(branch, mu))
            return branch_value(branch, mu);
    return graph_constant(graph, 0);
}

static NodeId first_value_of(void *graph, NodeId mu)
{
    return pace_first_value(graph, mu);
}

/* For how many iterations a condition holds, at least; NO_NODE if the entry cannot tell. */
static NodeId count_for(Induction *induction, NodeId condition)
{
    Graph *graph = induction_graph(induction);
    NodeId none = graph_constant(graph, 0);
    if (induction_is_invariant(induction, condition, NO_VERTEX))
        return fold(graph, OP_MUX, condition, graph_constant(graph, MAX_COUNT), none);
    Trips trips;
    if (!trips_of_condition(induction, LOOP_HYPERBLOCK, condition, &trips))
        return NO_NODE;
    NodeId count = fold(graph, OP_UDIV, linear_to_node(graph, &trips.distance),
                        graph_constant(graph, trips.stride), graph_constant(graph, 1));
    if (trips.must_divide)
        return count;
    NodeId holds_at_first = fold_substitute(graph, condition, first_value_of, graph);
    if (!induction_is_invariant(induction, holds_at_first, NO_VERTEX))
        return NO_NODE;
    NodeId may_wrap = fold_binary(graph, OP_ULT, graph_constant(graph, trips.highest_limit),
                                  linear_to_node(graph, &trips.limit));
    return fold(graph, OP_MUX,
                fold_binary(graph, OP_AND, holds_at_first, fold_not(graph, may_wrap)), count, none);
}

NodeId pace_count(Induction *induction, const GArray *conditions, GArray *others)
{
    Graph *graph = induction_graph(induction);
    NodeId least = graph_constant(graph, MAX_COUNT);
    FOR_EACH (NodeId, condition, conditions) {
        NodeId count = count_for(induction, *condition);
        if (count)
            least = fold_smaller(graph, count, least);
        else
            g_array_append_val(others, *condition);
    }
    return least;
}

/* Sorts the terms of a form into its first value, its step, and those that are neither. */
static void split_form(Induction *induction, const Linear *form, Linear parts[3])
{
    parts[0] = parts[1] = parts[2] = (Linear){0};
    for (const Term *term = form->terms; term < form->terms + form->count; term++) {
        Term plain = {term->atom, NO_VERTEX, term->coefficient};
        if (term->loop != NO_VERTEX && !term->atom)
            parts[1].constant = term->coefficient;
        else if (term->loop != NO_VERTEX)
            linear_add_term(&parts[1], plain);
        else
            linear_add_term(
                &parts[induction_is_invariant(induction, term->atom, NO_VERTEX) ? 0 : 2], plain);
    }
}

bool pace_progression(Induction *induction, NodeId mu, Progression *progression)
{
    Graph *graph = induction_graph(induction);
    NodeId next = branch_value(graph_back_branch(graph, LOOP_HYPERBLOCK), mu);
    *progression = (Progression){.first = pace_first_value(graph, mu)};
    if (induction_is_invariant(induction, next, NO_VERTEX)) {
        progression->later = next;
        return true;
    }
    Linear form = induction_form(induction, mu, LOOP_HYPERBLOCK);
    Linear parts[3];
    split_form(induction, &form, parts);
    if (parts[2].count == 0)
        progression->step = linear_to_node(graph, &parts[1]);
    return parts[2].count == 0;
}

StreamAddress pace_address(Induction *induction, const Node *access)
{
    enum { MAX_SHIFT = 3 };
    Graph *graph = induction_graph(induction);
    Linear form = induction_address(induction, access);
    Linear parts[3];
    split_form(induction, &form, parts);
    StreamAddress address = {
        {linear_to_node(graph, &parts[0]), linear_to_node(graph, &parts[1]), NO_NODE},
        form.constant,
        NO_NODE,
        MAX_SHIFT};
    Linear *index = &parts[2];
    for (unsigned i = 0; i < index->count; i++)
        address.shift = MIN(address.shift, bits_trailing_zeros(index->terms[i].coefficient));
    for (unsigned i = 0; i < index->count; i++)
        index->terms[i].coefficient =
            (uint32_t)((int32_t)index->terms[i].coefficient >> address.shift);
    if (index->count)
        address.index = linear_to_node(graph, index);
    return address;
}
