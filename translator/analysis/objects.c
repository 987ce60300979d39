#include "translator/analysis/objects.h"

#include "translator/analysis/frame.h"
#include "translator/analysis/inputs.h"

static void add_object(GArray *objects, StackObject object)
{
    /* A pointer may start just before its object, or just after it. */
    enum { STEP = 4 };
    bool is_open = object.end == object.start;
    FOR_EACH (StackObject, known, objects) {
        int32_t margin = is_open && known->end > known->start ? STEP : 0;
        if (known->start - margin <= object.start && object.end <= known->end + margin)
            return;
    }
    g_array_append_val(objects, object);
}

/* Whether the form is sp plus a constant plus anything else. */
static bool is_on_stack(Graph *graph, const Linear *form)
{
    enum { LARGEST_FRAME = 1 << 24 };
    NodeId sp = inputs_stack_address(graph, 0);
    for (const Term *term = form->terms; term < form->terms + form->count; term++)
        if (term->atom == sp && term->loop == NO_VERTEX && term->coefficient == 1)
            return form->constant + LARGEST_FRAME < 2 * LARGEST_FRAME;
    return false;
}

static void find_arrays(const Region *region, const Stack *stack, Ranges *ranges, bool bounded,
                        GArray *objects)
{
    Graph *graph = ranges_graph(ranges);
    for (unsigned site = 0; site < region->site_count; site++) {
        const Node *access = ranges_access(ranges, site);
        if (!access || stack->sites[site].offset != STACK_UNKNOWN)
            continue;
        Linear address = induction_address(ranges_induction(ranges), access);
        Range range = ranges_of_site(ranges, site);
        bool is_bounded = range.is_known && !range.is_loose &&
                          range.base == inputs_stack_address(graph, 0) &&
                          graph_is_constant(graph, range.extent, 0);
        if (!is_on_stack(graph, &address) || is_bounded != bounded)
            continue;
        int32_t start = (int32_t)(bounded ? range.from : address.constant);
        add_object(objects, (StackObject){start, bounded ? (int32_t)range.to : start});
    }
}

static void note_pointer(Ranges *ranges, NodeId value, unsigned user, GArray *objects)
{
    Linear form = induction_form(ranges_induction(ranges), value, user);
    if (form.count == 1 && is_on_stack(ranges_graph(ranges), &form))
        add_object(objects, (StackObject){(int32_t)form.constant, (int32_t)form.constant});
}

/* Stack addresses that go where no analysis follows them: into memory or a merge. */
static void find_pointers(Ranges *ranges, GArray *objects)
{
    const Graph *graph = ranges_graph(ranges);
    g_autofree bool *in_addresses = g_new0(bool, graph->node_count);
    NodeId count = graph->node_count;
    for (NodeId id = 1; id < count; id++) {
        const Node *node = graph_node(graph, id);
        if (op_has(node->op, OPF_ACCESS))
            graph_mark_sources(graph, node->in[IN_ADDRESS], in_addresses);
    }
    for (NodeId id = 1; id < count; id++) {
        const Node *node = graph_node(graph, id);
        if (node->op == OP_STORE && node->site != NO_SITE)
            note_pointer(ranges, node->in[IN_DATA], node->hyperblock, objects);
        for (unsigned i = 1; node->op == OP_MUX && in_addresses[id] && i <= 2; i++)
            note_pointer(ranges, node->in[i], 0, objects);
    }
    for (unsigned h = 0; h < graph->hyperblocks->len; h++)
        FOR_EACH (Branch, branch, graph_hyperblock(graph, h)->branches)
            FOR_EACH (Eta, eta, branch->etas)
                if (in_addresses[eta->mu])
                    note_pointer(ranges, eta->value, h, objects);
}

/* A slot that alone decides whether a loop goes on, and that the loop never changes, is there for
 * someone else to change, if its function has let any address at or below it escape. */
static void find_flags(const Region *region, Ranges *ranges, unsigned loop, GArray *objects)
{
    const Graph *graph = ranges_graph(ranges);
    g_autoptr(GArray) escapes = frame_escapes(region->code, region->entry);
    g_autoptr(GArray) conditions = induction_back_conditions(ranges_induction(ranges), loop);
    g_autofree bool *sources = g_new0(bool, graph->node_count);
    FOR_EACH (NodeId, condition, conditions)
        if (induction_is_invariant(ranges_induction(ranges), *condition, NO_VERTEX))
            graph_mark_sources(graph, *condition, sources);
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        int32_t offset = (int32_t)node->number;
        if (sources[id] && node->op == OP_SLOT && escapes->len &&
            *AT(escapes, int32_t, 0) <= offset)
            add_object(objects, (StackObject){offset, offset + node->bytes});
    }
}

bool objects_find(const Region *region, const Stack *stack, Ranges *ranges, GArray *objects)
{
    const Shape *shape = induction_shape(ranges_induction(ranges));
    unsigned before = objects->len;
    find_arrays(region, stack, ranges, true, objects);
    find_arrays(region, stack, ranges, false, objects);
    find_pointers(ranges, objects);
    for (unsigned h = 0; h < shape->count; h++)
        if (shape_is_header(shape, h))
            find_flags(region, ranges, h, objects);
    return objects->len > before;
}
