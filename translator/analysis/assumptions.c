#include "translator/analysis/assumptions.h"

#include "translator/analysis/induction.h"
#include "translator/analysis/prelude.h"
#include "translator/ir/fold.h"

/* Each costs the CPU a few cycles in every entry. */
enum { MAX_ASSUMPTIONS = 24, NEAR = 1 << 16 };

typedef struct {
    Input input;
    Linear value;  /* as the prelude leaves it */
    bool is_known; /* how it changes from one iteration to the next: */
    Linear step;
} Candidate;

static NodeId input_node(Graph *graph, Input input)
{
    return graph_add(graph, (Node){.op = input.is_slot ? OP_SLOT : OP_REGISTER,
                                   .number = (uint32_t)input.number,
                                   .bytes = input.is_slot ? 4 : 0});
}

static NodeId assumed_node(Graph *graph, const Assumption *assumption)
{
    if (assumption->base == BASE_ZERO)
        return graph_constant(graph, assumption->offset);
    NodeId base = assumption->base == BASE_BIAS ? graph_leaf(graph, OP_BIAS, 0)
                                                : input_node(graph, assumption->other);
    return fold_with(graph, OP_ADD, base, assumption->offset);
}

NodeId assumptions_apply(const GArray *assumptions, Graph *graph, NodeId input)
{
    for (unsigned i = 0; assumptions && i < assumptions->len; i++)
        if (input_node(graph, AT(assumptions, Assumption, i)->input) == input)
            return assumed_node(graph, AT(assumptions, Assumption, i));
    return input;
}

NodeId assumptions_hold(const GArray *assumptions, Graph *graph)
{
    NodeId hold = graph_constant(graph, 1);
    FOR_EACH (Assumption, assumption, assumptions)
        hold = fold_binary(graph, OP_AND, hold,
                           fold_binary(graph, OP_EQ, input_node(graph, assumption->input),
                                       assumed_node(graph, assumption)));
    return hold;
}

/* Marks what a value is made of, through sums, products and mus alone. */
static void mark_summands(const Graph *graph, NodeId id, bool *marks)
{
    const Node *node = graph_node(graph, id);
    if (marks[id])
        return;
    marks[id] = true;
    if (node->op == OP_ADD || node->op == OP_SUB || node->op == OP_SHL || node->op == OP_MUL) {
        mark_summands(graph, node->in[0], marks);
        mark_summands(graph, node->in[1], marks);
    }
    for (unsigned h = 0; node->op == OP_MU && h < graph->hyperblocks->len; h++)
        FOR_EACH (Branch, branch, graph_hyperblock(graph, h)->branches)
            if (branch->target == node->hyperblock)
                mark_summands(graph, branch_value(branch, id), marks);
}

static bool *find_relevant(const Graph *graph)
{
    bool *marks = g_new0(bool, graph->node_count);
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        if (op_has(node->op, OPF_ACCESS))
            mark_summands(graph, node->in[IN_ADDRESS], marks);
    }
    return marks;
}

/* An input's step in the region's own loop. It has none unless it reaches a mu there. */
static void find_step(Induction *induction, NodeId input, Candidate *candidate)
{
    const Graph *graph = induction_graph(induction);
    candidate->is_known = true;
    FOR_EACH (Branch, branch, graph_hyperblock(graph, 0)->branches) {
        FOR_EACH (Eta, eta, branch->etas) {
            if (eta->value != input || !shape_is_header(induction_shape(induction), branch->target))
                continue;
            candidate->step = induction_form(induction, eta->mu, branch->target);
            candidate->is_known =
                linear_add_term(&candidate->step, (Term){input, NO_VERTEX, UINT32_MAX}) &&
                linear_counts_loops(&candidate->step);
        }
    }
}

/* After a cold path, the CPU enters again in the middle of the loop, so a relation is only of use
 * if it holds in every iteration. */
static bool relate(const Candidate *candidate, const GArray *bases, NodeId bias, Assumption *found)
{
    const Linear *value = &candidate->value;
    Linear biased = linear_of_atom(bias);
    *found = (Assumption){.input = candidate->input, .offset = value->constant};
    if (candidate->step.count == 0 && (value->count == 0 || linear_same_terms(value, &biased))) {
        found->base = value->count ? BASE_BIAS : BASE_ZERO;
        return true;
    }
    FOR_EACH (Candidate, base, bases) {
        *found = (Assumption){candidate->input, BASE_INPUT, base->input,
                              value->constant - base->value.constant};
        if (linear_same_terms(value, &base->value) && found->offset + NEAR < 2 * NEAR &&
            linear_same_terms(&candidate->step, &base->step))
            return true;
    }
    return false;
}

GArray *assumptions_find(const Region *region, Graph *graph)
{
    GArray *assumptions = ARRAY_OF(Assumption);
    if (!region->is_loop)
        return assumptions;
    g_autoptr(Prelude) prelude = prelude_new(region->code, region->entry);
    g_autoptr(Induction) induction = induction_new(graph);
    g_autoptr(GArray) bases = ARRAY_OF(Candidate);
    g_autofree bool *relevant = find_relevant(graph);
    NodeId count = graph->node_count;
    APPEND(bases, Candidate, {{false, LOC_SP}, prelude_value(prelude, false, LOC_SP), true, {0}});
    for (NodeId id = 1; id < count; id++) {
        const Node *node = graph_node(graph, id);
        bool is_word = node->op == OP_SLOT ? node->bytes == 4
                                           : node->op == OP_REGISTER && node->number < LOC_PC &&
                                                 node->number != LOC_SP;
        if (!relevant[id] || !is_word)
            continue;
        Candidate candidate = {.input = {node->op == OP_SLOT, (int32_t)node->number}};
        candidate.value = prelude_value(prelude, candidate.input.is_slot, candidate.input.number);
        find_step(induction, id, &candidate);
        Assumption assumption;
        if (!candidate.is_known || assumptions->len == MAX_ASSUMPTIONS)
            continue;
        if (relate(&candidate, bases, prelude_bias(prelude), &assumption))
            g_array_append_val(assumptions, assumption);
        else
            g_array_append_val(bases, candidate);
    }
    return assumptions;
}
