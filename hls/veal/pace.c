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

/* For how many iterations a condition holds, at least; NO_NODE if it is no counter's. */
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
        if (count && induction_is_invariant(induction, count, NO_VERTEX))
            least = fold_smaller(graph, count, least);
        else
            g_array_append_val(others, *condition);
    }
    return least;
}

/* value = first + step * iteration + rest, and the stub can compute the first two. */
typedef struct {
    Linear first, step, rest;
} Parts;

/* Leaves the form's constant out. Fails if only the accelerator could compute the step. */
static bool split_form(Induction *induction, const Linear *form, Parts *parts)
{
    *parts = (Parts){0};
    for (const Term *term = form->terms; term < form->terms + form->count; term++) {
        Term plain = {term->atom, NO_VERTEX, term->coefficient};
        bool is_known = induction_is_invariant(induction, term->atom, NO_VERTEX);
        if (term->loop == NO_VERTEX)
            linear_add_term(is_known ? &parts->first : &parts->rest, plain);
        else if (!is_known)
            return false;
        else if (term->atom)
            linear_add_term(&parts->step, plain);
        else
            parts->step.constant = term->coefficient;
    }
    return true;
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
    Parts parts;
    if (!split_form(induction, &form, &parts) || parts.rest.count)
        return false;
    progression->step = linear_to_node(graph, &parts.step);
    return true;
}

StreamAddress pace_address(Induction *induction, const Node *access)
{
    enum { MAX_SHIFT = 3 };
    Graph *graph = induction_graph(induction);
    Linear form = induction_address(induction, access);
    StreamAddress address = {.offset = form.constant, .shift = MAX_SHIFT};
    Parts parts;
    if (!split_form(induction, &form, &parts)) {
        parts = (Parts){.rest = linear_of_atom(access->in[IN_ADDRESS])};
        address.offset = access->number;
    }
    address.stream.first = linear_to_node(graph, &parts.first);
    address.stream.step = linear_to_node(graph, &parts.step);
    Linear *index = &parts.rest;
    for (unsigned i = 0; i < index->count; i++)
        address.shift = MIN(address.shift, bits_trailing_zeros(index->terms[i].coefficient));
    for (unsigned i = 0; i < index->count; i++)
        index->terms[i].coefficient =
            (uint32_t)((int32_t)index->terms[i].coefficient >> address.shift);
    if (index->count)
        address.index = linear_to_node(graph, index);
    return address;
}
