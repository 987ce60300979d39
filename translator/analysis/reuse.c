#include "translator/analysis/reuse.h"

#include "translator/analysis/alias.h"
#include "translator/analysis/inputs.h"
#include "translator/analysis/sharing.h"
#include "translator/ir/fold.h"
#include "translator/ir/predicate.h"
#include "translator/ir/simplify.h"

typedef struct {
    NodeId load, source;
} Reuse;

typedef struct {
    Graph *graph;
    const Analysis *analysis;
    Alias *alias;
    unsigned hyperblock;
    const GArray *effects;
    const bool *decides; /* by node: a branch of this hyperblock depends on it */
} Search;

static NodeId effect_at(const Search *search, unsigned index)
{
    return *AT(search->effects, NodeId, index);
}

static NodeId value_left_by(Graph *graph, NodeId access)
{
    Node *node = graph_node(graph, access);
    node->optional = false;
    if (node->op != OP_STORE)
        return access;
    return fold_with(graph, OP_AND, node->in[IN_DATA], bits_low_mask(8 * node->bytes));
}

static bool may_be_watched(const Search *search, NodeId load)
{
    const Footprint *footprint = alias_footprint(search->alias, load);
    return search->decides[load] && footprint->is_strided && footprint->is_exact &&
           footprint->stride == 0;
}

static NodeId source_within(const Search *search, unsigned index)
{
    NodeId id = effect_at(search, index);
    const Node *load = graph_node(search->graph, id);
    while (index-- > 0) {
        NodeId earlier_id = effect_at(search, index);
        const Node *earlier = graph_node(search->graph, earlier_id);
        if (earlier->in[IN_ADDRESS] == load->in[IN_ADDRESS] && earlier->number == load->number &&
            earlier->bytes == load->bytes && op_has(earlier->op, OPF_ACCESS) &&
            !(earlier->op == OP_LOAD ? sharing_is_static(search->graph, search->analysis, id)
                                     : may_be_watched(search, id)) &&
            predicate_implies(search->graph, load->in[IN_PREDICATE], earlier->in[IN_PREDICATE]))
            return earlier_id;
        if (earlier->op == OP_STORE && alias_within(search->alias, earlier_id, id))
            break;
    }
    return NO_NODE;
}

static bool is_one_step_ahead(const Search *search, NodeId source, NodeId load)
{
    const Node *node = graph_node(search->graph, source);
    const Footprint *ahead = alias_footprint(search->alias, source);
    const Footprint *behind = alias_footprint(search->alias, load);
    const Branch *back = graph_back_branch(search->graph, search->hyperblock);
    return ahead->is_exact && linear_same_terms(&ahead->core, &behind->core) &&
           ahead->from == behind->from + (uint32_t)behind->stride &&
           node->bytes == graph_node(search->graph, load)->bytes &&
           (behind->stride != 0 || node->op == OP_STORE) &&
           predicate_implies(search->graph, back->predicate, node->in[IN_PREDICATE]);
}

/* A loop that resets a static variable, and does not just update it, may be emptying a mailbox. */
static bool may_collect(const Search *search, NodeId store, NodeId load)
{
    if (!sharing_is_static(search->graph, search->analysis, load))
        return false;
    g_autofree bool *sources = g_new0(bool, search->graph->node_count);
    graph_mark_sources(search->graph, graph_node(search->graph, store)->in[IN_DATA], sources);
    return !sources[load];
}

/* The first iteration's load moves before the loop, so it must be one that is always made. */
static NodeId source_before(const Search *search, unsigned index)
{
    NodeId id = effect_at(search, index);
    const Footprint *footprint = alias_footprint(search->alias, id);
    if (!footprint->is_strided || !footprint->is_exact || may_be_watched(search, id) ||
        !graph_is_constant(search->graph, graph_node(search->graph, id)->in[IN_PREDICATE], 1))
        return NO_NODE;
    for (unsigned i = 0; i < index; i++)
        if (graph_node(search->graph, effect_at(search, i))->op == OP_STORE &&
            alias_within(search->alias, effect_at(search, i), id))
            return NO_NODE;
    for (unsigned i = search->effects->len; i-- > 0;) {
        NodeId other = effect_at(search, i);
        if (is_one_step_ahead(search, other, id))
            return may_collect(search, other, id) ? NO_NODE : other;
        if (graph_node(search->graph, other)->op != OP_STORE)
            continue;
        unsigned distance = alias_distance(search->alias, other, id);
        if (distance == 1 || distance == ALIAS_UNKNOWN)
            break;
    }
    return NO_NODE;
}

static GArray *find_reuses(Graph *graph, const Analysis *analysis, Alias *alias, unsigned h,
                           NodeId (*source_of)(const Search *, unsigned))
{
    const Hyperblock *hyperblock = graph_hyperblock(graph, h);
    g_autofree bool *decides = g_new0(bool, graph->node_count);
    FOR_EACH (Branch, branch, hyperblock->branches)
        graph_mark_sources(graph, branch->predicate, decides);
    Search search = {graph, analysis, alias, h, hyperblock->effects, decides};
    GArray *reuses = ARRAY_OF(Reuse);
    for (unsigned i = 0; i < hyperblock->effects->len; i++) {
        NodeId id = effect_at(&search, i);
        NodeId source = graph_node(graph, id)->op == OP_LOAD ? source_of(&search, i) : NO_NODE;
        if (source)
            APPEND(reuses, Reuse, {id, source});
    }
    return reuses;
}

static bool reuse_within(Graph *graph, const Analysis *analysis)
{
    g_autoptr(Alias) alias = alias_new(graph, analysis);
    g_autoptr(GArray) all = ARRAY_OF(Reuse);
    for (unsigned h = 0; h < graph->hyperblocks->len; h++) {
        g_autoptr(GArray) reuses = find_reuses(graph, analysis, alias, h, source_within);
        g_array_append_vals(all, reuses->data, reuses->len);
    }
    FOR_EACH (Reuse, reuse, all)
        graph_replace(graph, reuse->load, value_left_by(graph, reuse->source));
    return all->len;
}

static bool fold_constant_loads(Graph *graph, const Image *image)
{
    bool changed = false;
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        if (node->op != OP_LOAD)
            continue;
        NodeId address = fold_with(graph, OP_ADD, node->in[IN_ADDRESS], node->number);
        NodeId constant = inputs_literal(graph, image, address, node->bytes);
        if (constant)
            graph_replace(graph, id, constant);
        changed |= constant != NO_NODE;
    }
    return changed;
}

/* Puts a new hyperblock on all the ways into a loop, and returns its branch to the loop. */
static Branch *add_preheader(Graph *graph, unsigned loop, unsigned *preheader)
{
    const Hyperblock *header = graph_hyperblock(graph, loop);
    *preheader = graph_add_hyperblock(graph, header->address);
    Branch *onward = graph_add_branch(graph, *preheader, loop, graph_constant(graph, 1), 0);
    FOR_EACH (NodeId, mu, header->mus)
        APPEND(onward->etas, Eta, {*mu, graph_mu(graph, *preheader, graph_node(graph, *mu)->bits)});
    for (unsigned h = 0; h < *preheader; h++) {
        FOR_EACH (Branch, branch, graph_hyperblock(graph, h)->branches) {
            if (branch->target != loop || h == loop)
                continue;
            branch->target = *preheader;
            onward->weight += branch->weight;
            FOR_EACH (Eta, eta, branch->etas)
                eta->mu = branch_value(onward, eta->mu);
        }
    }
    return onward;
}

typedef struct {
    const Graph *graph;
    const Branch *onward; /* from the preheader */
} WayIn;

static NodeId value_on_way_in(void *data, NodeId mu)
{
    const WayIn *way = data;
    bool is_own = graph_node(way->graph, mu)->hyperblock == way->onward->target;
    return is_own ? branch_value(way->onward, mu) : mu;
}

static bool needs_load_of(const Graph *graph, NodeId value, unsigned loop)
{
    g_autofree bool *sources = g_new0(bool, graph->node_count);
    graph_mark_sources(graph, value, sources);
    FOR_EACH (NodeId, id, graph_hyperblock(graph, loop)->effects)
        if (sources[*id])
            return true;
    return false;
}

/* Each load becomes a mu, whose first value a copy of it loads before the loop. */
static void carry_loads(Graph *graph, unsigned loop, const GArray *reuses)
{
    unsigned preheader = 0;
    Branch *onward = add_preheader(graph, loop, &preheader);
    FOR_EACH (Reuse, reuse, reuses) {
        Node load = *graph_node(graph, reuse->load);
        NodeId mu = graph_mu(graph, loop, load.bits);
        load.hyperblock = preheader;
        load.in[IN_ADDRESS] =
            fold_substitute(graph, load.in[IN_ADDRESS], value_on_way_in, &(WayIn){graph, onward});
        APPEND(onward->etas, Eta, {mu, fold_access(graph, load)});
        APPEND(graph_back_branch(graph, loop)->etas, Eta,
               {mu, value_left_by(graph, reuse->source)});
        graph_replace(graph, reuse->load, mu);
    }
}

/* Changes one loop at most, since a preheader alters the shape that the analyses rely on. */
static bool reuse_across(Graph *graph, const Analysis *analysis)
{
    g_autoptr(Alias) alias = alias_new(graph, analysis);
    for (unsigned h = 0; h < graph->hyperblocks->len; h++) {
        if (!graph_back_branch(graph, h))
            continue;
        g_autoptr(GArray) reuses = find_reuses(graph, analysis, alias, h, source_before);
        for (unsigned i = reuses->len; i-- > 0;)
            if (needs_load_of(graph, graph_node(graph, AT(reuses, Reuse, i)->load)->in[IN_ADDRESS],
                              h))
                g_array_remove_index(reuses, i);
        if (reuses->len) {
            carry_loads(graph, h, reuses);
            return true;
        }
    }
    return false;
}

void reuse_loads_within_iterations(Graph *graph, const Analysis *analysis)
{
    while (fold_constant_loads(graph, code_image(analysis->region->code)) ||
           reuse_within(graph, analysis))
        graph_simplify(graph);
}

void reuse_loads_across_iterations(Graph *graph, const Analysis *analysis)
{
    while (reuse_across(graph, analysis)) {
        graph_simplify(graph);
        reuse_loads_within_iterations(graph, analysis);
    }
}
