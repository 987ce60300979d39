#include "translator/analysis/induction.h"

#include "translator/ir/fold.h"
#include "translator/ir/predicate.h"

typedef enum { MU_UNSEEN, MU_OPAQUE, MU_INDUCTIVE } MuKind;

typedef struct {
    bool has_birth, has_form, has_step;
    unsigned birth; /* the hyperblock of the latest mu or load that it depends on, or NO_VERTEX */
    Linear form;    /* with every mu as an atom */
    MuKind kind;
    NodeId first;
    Linear step;
} Facts;

struct Induction {
    Graph *graph;
    Shape *shape;
    GPtrArray *facts; /* by node, as they are asked for */
    unsigned scope;
};

static Linear expand(Induction *induction, const Linear *form, unsigned within, unsigned viewer);

Induction *induction_new(Graph *graph)
{
    Induction *induction = g_new(Induction, 1);
    *induction =
        (Induction){graph, graph_shape(graph), g_ptr_array_new_with_free_func(g_free), NO_VERTEX};
    return induction;
}

void induction_free(Induction *induction)
{
    g_ptr_array_unref(induction->facts);
    shape_free(induction->shape);
    g_free(induction);
}

Graph *induction_graph(const Induction *induction)
{
    return induction->graph;
}

const Shape *induction_shape(const Induction *induction)
{
    return induction->shape;
}

static Facts *facts_of(Induction *induction, NodeId id)
{
    if (id >= induction->facts->len)
        g_ptr_array_set_size(induction->facts, (int)induction->graph->node_count);
    if (!induction->facts->pdata[id])
        induction->facts->pdata[id] = g_new0(Facts, 1);
    return induction->facts->pdata[id];
}

static unsigned birth_of(Induction *induction, NodeId id)
{
    const Node *node = graph_node(induction->graph, id);
    Facts *facts = facts_of(induction, id);
    if (!node_floats(node))
        return node->hyperblock;
    if (!facts->has_birth) {
        facts->has_birth = true;
        /* The stub does no floating point, so such a value is no run-time constant. */
        facts->birth = op_has(node->op, OPF_FLOAT) ? 0 : NO_VERTEX;
        for (unsigned i = 0; i < op_arity(node->op); i++) {
            unsigned operand = birth_of(induction, node->in[i]);
            if (facts->birth == NO_VERTEX || (operand != NO_VERTEX && operand > facts->birth))
                facts->birth = operand;
        }
    }
    return facts->birth;
}

bool induction_is_invariant(Induction *induction, NodeId id, unsigned loop)
{
    unsigned birth = id ? birth_of(induction, id) : NO_VERTEX;
    return birth == NO_VERTEX || !shape_loop_holds(induction->shape, loop, birth);
}

static const Linear *shallow_form(Induction *induction, NodeId id);

static bool decompose(Induction *induction, const Node *node, Linear *sum)
{
    const Node *left = graph_node(induction->graph, node->in[0]);
    const Node *right = graph_node(induction->graph, node->in[1]);
    bool by_constant = right->op == OP_CONST;
    bool adds = node->op == OP_ADD || (node->op == OP_OR && !(left->bits.mask & right->bits.mask));
    if (adds || node->op == OP_SUB)
        return linear_add(sum, shallow_form(induction, node->in[0]), 1) &&
               linear_add(sum, shallow_form(induction, node->in[1]), adds ? 1 : UINT32_MAX);
    if (by_constant && (node->op == OP_MUL || node->op == OP_SHL))
        return linear_add(sum, shallow_form(induction, node->in[0]),
                          op_evaluate(node->op, 1, right->number, 0));
    if (by_constant && node->op == OP_XOR && right->number == UINT32_MAX) {
        sum->constant = UINT32_MAX;
        return linear_add(sum, shallow_form(induction, node->in[0]), UINT32_MAX);
    }
    sum->constant = node->number;
    return node->op == OP_CONST;
}

static const Linear *shallow_form(Induction *induction, NodeId id)
{
    Facts *facts = facts_of(induction, id);
    if (!facts->has_form && !decompose(induction, graph_node(induction->graph, id), &facts->form))
        facts->form = linear_of_atom(id);
    facts->has_form = true;
    return &facts->form;
}

static bool is_invariant_form(Induction *induction, const Linear *form, unsigned loop)
{
    for (const Term *term = form->terms; term < form->terms + form->count; term++)
        if (!induction_is_invariant(induction, term->atom, loop) ||
            (term->loop != NO_VERTEX && shape_loop_holds(induction->shape, loop, term->loop)))
            return false;
    return true;
}

/* By how much a branch back advances a mu, if that is invariant and counts no loop itself. */
static bool step_on(Induction *induction, NodeId mu, NodeId next, unsigned latch, Linear *step)
{
    unsigned loop = graph_node(induction->graph, mu)->hyperblock;
    *step = expand(induction, shallow_form(induction, next), loop, latch);
    return linear_add_term(step, (Term){mu, NO_VERTEX, UINT32_MAX}) &&
           is_invariant_form(induction, step, loop) && !linear_counts_loops(step);
}

/* These two fail if another branch has told otherwise. */
static bool note_first(Facts *facts, NodeId first)
{
    if (facts->first && facts->first != first)
        return false;
    facts->first = first;
    return true;
}

static bool note_step(Facts *facts, const Linear *step)
{
    if (facts->has_step &&
        (!linear_same_terms(step, &facts->step) || step->constant != facts->step.constant))
        return false;
    facts->step = *step;
    facts->has_step = true;
    return true;
}

static bool note_branch(Induction *induction, NodeId mu, unsigned from, const Branch *branch)
{
    Facts *facts = facts_of(induction, mu);
    NodeId value = branch_value(branch, mu);
    if (!value)
        return false;
    if (!shape_goes_back(induction->shape, from, branch->target))
        return note_first(facts, value);
    Linear step;
    return step_on(induction, mu, value, from, &step) && note_step(facts, &step);
}

/* All ways into the mu's loop have to agree on its first value, and all ways back on its step. */
static bool find_first_and_step(Induction *induction, NodeId mu)
{
    unsigned loop = graph_node(induction->graph, mu)->hyperblock;
    const Vertex *header = &induction->shape->vertices[loop];
    if (!shape_is_header(induction->shape, loop) || header->irreducible)
        return false;
    FOR_EACH (unsigned, from, header->predecessors)
        FOR_EACH (Branch, branch, graph_hyperblock(induction->graph, *from)->branches)
            if (branch->target == loop && !note_branch(induction, mu, *from, branch))
                return false;
    return true;
}

static bool is_inductive(Induction *induction, NodeId mu)
{
    Facts *facts = facts_of(induction, mu);
    if (facts->kind == MU_UNSEEN) {
        facts->kind = MU_OPAQUE;
        if (find_first_and_step(induction, mu))
            facts->kind = MU_INDUCTIVE;
    }
    return facts->kind == MU_INDUCTIVE;
}

static bool expand_mu(Induction *induction, NodeId mu, unsigned within, Linear *sum)
{
    unsigned loop = graph_node(induction->graph, mu)->hyperblock;
    if (loop == within || !shape_loop_holds(induction->shape, within, loop) ||
        !is_inductive(induction, mu))
        return false;
    const Facts *facts = facts_of(induction, mu);
    *sum = expand(induction, shallow_form(induction, facts->first), within, loop);
    for (const Term *term = facts->step.terms; term < facts->step.terms + facts->step.count; term++)
        if (!linear_add_term(sum, (Term){term->atom, loop, term->coefficient}))
            return false;
    return linear_add_term(sum, (Term){NO_NODE, loop, facts->step.constant});
}

/* A row number times a run-time row length. */
static bool expand_product(Induction *induction, NodeId index, NodeId length, unsigned within,
                           unsigned viewer, Linear *sum)
{
    Graph *graph = induction->graph;
    if (!induction_is_invariant(induction, length, NO_VERTEX) ||
        induction_is_invariant(induction, index, NO_VERTEX))
        return false;
    Linear factor = expand(induction, shallow_form(induction, index), within, viewer);
    *sum = (Linear){0};
    for (const Term *term = factor.terms; term < factor.terms + factor.count; term++) {
        NodeId atom = term->atom ? fold_binary(graph, OP_MUL, term->atom, length) : length;
        if (!linear_add_term(sum, (Term){atom, term->loop, term->coefficient}))
            return false;
    }
    return linear_add_term(sum, (Term){length, NO_VERTEX, factor.constant});
}

static Linear expand_atom(Induction *induction, NodeId atom, unsigned within, unsigned viewer)
{
    const Node *node = graph_node(induction->graph, atom);
    Linear sum;
    if (node->op == OP_MU && expand_mu(induction, atom, within, &sum))
        return sum;
    for (unsigned i = 0; node->op == OP_MUL && i < 2; i++)
        if (expand_product(induction, node->in[i], node->in[1 - i], within, viewer, &sum))
            return sum;
    return linear_of_atom(atom);
}

static const Branch *only_way_out(const Induction *induction, unsigned loop, unsigned viewer)
{
    const Branch *way_out = NULL;
    for (unsigned h = loop; h < induction->shape->count; h++) {
        if (!shape_loop_holds(induction->shape, loop, h))
            continue;
        FOR_EACH (Branch, branch, graph_hyperblock(induction->graph, h)->branches) {
            bool finishes = graph_hyperblock(induction->graph, branch->target)->branches->len == 0;
            if (shape_loop_holds(induction->shape, loop, branch->target) ||
                (finishes && branch->target != viewer))
                continue;
            if (way_out)
                return NULL;
            way_out = branch;
        }
    }
    return way_out;
}

/* After a loop that ended because two values met, its count is known: the form `gap` is zero, so
 * a multiple of it can be added to cancel the count. */
static void settle_count(Induction *induction, Linear *form, Term count, unsigned within,
                         unsigned viewer)
{
    const Branch *way_out = only_way_out(induction, count.loop, viewer);
    g_autoptr(GArray) conditions = ARRAY_OF(NodeId);
    if (way_out)
        predicate_conjuncts(induction->graph, way_out->predicate, conditions);
    FOR_EACH (NodeId, id, conditions) {
        const Node *test = graph_node(induction->graph, *id);
        if (test->op != OP_EQ || birth_of(induction, *id) == NO_VERTEX ||
            induction->shape->vertices[birth_of(induction, *id)].loop != count.loop)
            continue;
        Linear sides = *shallow_form(induction, test->in[0]);
        if (!linear_add(&sides, shallow_form(induction, test->in[1]), UINT32_MAX))
            continue;
        Linear gap = expand(induction, &sides, within, count.loop);
        Linear rest;
        int32_t stride = 0;
        Linear settled = *form;
        if (induction_split(induction, &gap, count.loop, &rest, &stride) && stride &&
            (int64_t)(int32_t)count.coefficient % stride == 0 &&
            linear_add(&settled, &gap, (uint32_t)(-(int64_t)(int32_t)count.coefficient / stride))) {
            *form = settled;
            return;
        }
    }
}

/* Expands the mus of the loops inside `within`. */
static Linear expand(Induction *induction, const Linear *form, unsigned within, unsigned viewer)
{
    Linear sum = {.constant = form->constant};
    for (const Term *term = form->terms; term < form->terms + form->count; term++) {
        Linear part = expand_atom(induction, term->atom, within, viewer);
        if (!linear_add(&sum, &part, term->coefficient))
            return *form;
    }
    /* Inner loops sort last, and settling one can only bring in the counts of earlier ones. */
    for (unsigned below = NO_VERTEX, i = sum.count; i > 0;) {
        Term term = sum.terms[--i];
        if (term.atom || term.loop >= below ||
            shape_loop_holds(induction->shape, term.loop, viewer))
            continue;
        settle_count(induction, &sum, term, within, viewer);
        below = term.loop;
        i = sum.count;
    }
    return sum;
}

void induction_set_scope(Induction *induction, unsigned loop)
{
    induction->scope = loop;
}

Linear induction_form(Induction *induction, NodeId id, unsigned viewer)
{
    return expand(induction, shallow_form(induction, id), induction->scope, viewer);
}

Linear induction_address(Induction *induction, const Node *access)
{
    Linear address = induction_form(induction, access->in[IN_ADDRESS], access->hyperblock);
    address.constant += access->number;
    return address;
}

bool induction_split(Induction *induction, const Linear *form, unsigned loop, Linear *first,
                     int32_t *stride)
{
    *first = (Linear){.constant = form->constant};
    *stride = 0;
    for (const Term *term = form->terms; term < form->terms + form->count; term++) {
        if (term->loop == loop && !term->atom)
            *stride = (int32_t)term->coefficient;
        else
            first->terms[first->count++] = *term;
    }
    return is_invariant_form(induction, first, loop);
}

static const Branch *only_branch(const Induction *induction, unsigned from, unsigned to)
{
    const Branch *only = NULL;
    FOR_EACH (Branch, branch, graph_hyperblock(induction->graph, from)->branches) {
        if (branch->target == to && only)
            return NULL;
        only = branch->target == to ? branch : only;
    }
    return only;
}

/* The one branch by which control first comes to a hyperblock, or NULL. */
static const Branch *only_way_in(const Induction *induction, unsigned h)
{
    const Vertex *vertex = &induction->shape->vertices[h];
    FOR_EACH (unsigned, from, vertex->predecessors)
        if (*from != vertex->dominator && !shape_dominates(induction->shape, h, *from))
            return NULL;
    return only_branch(induction, vertex->dominator, h);
}

static GArray *conditions_on_way(Induction *induction, unsigned loop, unsigned latch)
{
    GArray *conditions = ARRAY_OF(NodeId);
    const Branch *branch = only_branch(induction, latch, loop);
    for (unsigned h = latch;; h = induction->shape->vertices[h].dominator) {
        if (branch)
            predicate_conjuncts(induction->graph, branch->predicate, conditions);
        if (h == loop)
            return conditions;
        branch = only_way_in(induction, h);
    }
}

static void keep_common(GArray *conditions, const GArray *others)
{
    for (unsigned i = conditions->len; i-- > 0;) {
        bool is_common = false;
        FOR_EACH (NodeId, other, others)
            is_common |= *other == *AT(conditions, NodeId, i);
        if (!is_common)
            g_array_remove_index(conditions, i);
    }
}

GArray *induction_back_conditions(Induction *induction, unsigned loop)
{
    const Vertex *header = &induction->shape->vertices[loop];
    GArray *common = NULL;
    FOR_EACH (unsigned, from, header->predecessors) {
        if (header->irreducible || !shape_goes_back(induction->shape, *from, loop))
            continue;
        g_autoptr(GArray) conditions = conditions_on_way(induction, loop, *from);
        if (common)
            keep_common(common, conditions);
        else
            common = g_steal_pointer(&conditions);
    }
    return common ? common : ARRAY_OF(NodeId);
}
