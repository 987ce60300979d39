#include "translator/analysis/sharing.h"

#include "translator/analysis/inputs.h"
#include "translator/ir/fold.h"

typedef struct {
    NodeId id;
    bool is_store;
    bool is_static, decides, repeats;
} Access;

bool sharing_is_static(Graph *graph, const Analysis *analysis, NodeId access)
{
    NodeId origin = inputs_run_time_address(graph, code_image(analysis->region->code), 0);
    const Node *node = graph_node(graph, access);
    return guards_zone(analysis->guards, node->site) != ZONE_CONSTANT &&
           graph_node(graph, fold_binary(graph, OP_SUB, node->in[IN_ADDRESS], origin))->op ==
               OP_CONST;
}

/* By node: a branch, or whether some access is made, depends on it. */
static bool *find_deciding(const Graph *graph, const Hyperblock *hyperblock)
{
    bool *decides = g_new0(bool, graph->node_count);
    FOR_EACH (Branch, branch, hyperblock->branches)
        graph_mark_sources(graph, branch->predicate, decides);
    FOR_EACH (NodeId, id, hyperblock->effects)
        if (op_has(graph_node(graph, *id)->op, OPF_ACCESS))
            graph_mark_sources(graph, graph_node(graph, *id)->in[IN_PREDICATE], decides);
    return decides;
}

static GArray *list_accesses(Graph *graph, const Analysis *analysis, const Hyperblock *hyperblock)
{
    g_autofree bool *decides = find_deciding(graph, hyperblock);
    GArray *accesses = ARRAY_OF(Access);
    FOR_EACH (NodeId, id, hyperblock->effects) {
        const Node *node = graph_node(graph, *id);
        if (!op_has(node->op, OPF_ACCESS))
            continue;
        Access access = {.id = *id,
                         .is_store = node->op == OP_STORE,
                         .is_static = sharing_is_static(graph, analysis, *id),
                         .decides = decides[*id]};
        FOR_EACH (Access, earlier, accesses) {
            const Node *other = graph_node(graph, earlier->id);
            bool are_twins = !access.is_store && !earlier->is_store &&
                             other->in[IN_ADDRESS] == node->in[IN_ADDRESS] &&
                             other->number == node->number;
            access.repeats |= are_twins;
            earlier->decides |= are_twins;
        }
        g_array_append_val(accesses, access);
    }
    return accesses;
}

static bool must_precede(const Access *earlier, const Access *later, bool in_one_iteration)
{
    if (later->is_store)
        return later->is_static || (in_one_iteration && earlier->is_store && earlier->is_static);
    return !earlier->is_store && ((earlier->is_static && earlier->decides) ||
                                  (in_one_iteration && later->is_static && later->repeats));
}

GArray *sharing_orders(Graph *graph, const Analysis *analysis, unsigned hyperblock)
{
    g_autoptr(GArray) accesses =
        list_accesses(graph, analysis, graph_hyperblock(graph, hyperblock));
    bool is_loop = graph_back_branch(graph, hyperblock);
    GArray *orders = ARRAY_OF(Order);
    FOR_EACH (Access, earlier, accesses)
        FOR_EACH (Access, later, accesses)
            if ((earlier < later || (is_loop && earlier > later)) &&
                must_precede(earlier, later, earlier < later))
                APPEND(orders, Order, {earlier->id, later->id, earlier > later, NO_EDGE, NO_NODE});
    return orders;
}
