#include "translator/analysis/exits.h"

#include "translator/analysis/execute.h"
#include "translator/analysis/inputs.h"
#include "translator/analysis/liveness.h"
#include "translator/ir/fold.h"

static unsigned number_of(Exits *exits, CodeAddress address, int32_t sp_offset)
{
    for (unsigned number = 0; number < exits->list->len; number++) {
        const RegionExit *known = AT(exits->list, RegionExit, number);
        if (known->address == address && known->sp_offset == sp_offset)
            return number;
    }
    APPEND(
        exits->list, RegionExit,
        {address, sp_offset, liveness_with_floats(exits->region->code, address, exits->written)});
    return exits->list->len - 1;
}

static int heavier_first(const void *left, const void *right, void *region)
{
    double a = region_block(region, *(const unsigned *)left)->weight;
    double b = region_block(region, *(const unsigned *)right)->weight;
    return COMPARE(b, a);
}

void exits_number_by_weight(Exits *exits)
{
    const Region *region = exits->region;
    g_autoptr(GArray) blocks = ARRAY_OF(unsigned);
    for (unsigned b = 0; b < region->blocks->len; b++)
        if (region_block(region, b)->end == BLOCK_EXIT && block_ends_work(region_block(region, b)))
            g_array_append_val(blocks, b);
    g_array_sort_with_data(blocks, heavier_first, (void *)region);
    FOR_EACH (unsigned, b, blocks)
        number_of(exits, region_block(region, *b)->address,
                  exits->stack->at_block[*b].offsets[LOC_SP]);
}

static void add_outputs(Exits *exits)
{
    for (Location location = LOC_R0; location < LOC_TEMPORARY; location++) {
        if (!(exits->written & LOCATION_BIT(location)))
            continue;
        exits->mus[location] = graph_mu(exits->graph, exits->hyperblock, BITS_UNKNOWN);
        graph_add(exits->graph, (Node){.op = OP_OUTPUT,
                                       .in = {exits->mus[location]},
                                       .number = location,
                                       .hyperblock = exits->hyperblock});
    }
}

static void add_write_backs(Exits *exits)
{
    Graph *graph = exits->graph;
    for (unsigned s = 0; s < exits->stack->slots->len; s++) {
        const Slot *slot = AT(exits->stack->slots, Slot, s);
        if (!slot->is_written)
            continue;
        NodeId value = graph_mu(graph, exits->hyperblock, BITS_UNKNOWN);
        NodeId dirty = graph_mu(graph, exits->hyperblock, bits_of_mask(1));
        exits->mus[variable_of_slot(s)] = value;
        exits->mus[variable_of_dirty(s)] = dirty;
        fold_access(graph, (Node){.op = OP_STORE,
                                  .in = {inputs_stack_address(graph, slot->span.start), dirty,
                                         NO_NODE, value},
                                  .bytes = (uint8_t)(slot->span.end - slot->span.start),
                                  .hyperblock = exits->hyperblock,
                                  .site = NO_SITE});
    }
}

Exits *exits_new(Graph *graph, const Region *region, const Stack *stack)
{
    Exits *exits = g_new(Exits, 1);
    unsigned hyperblock = graph_add_hyperblock(graph, 0);
    graph->origin = 0;
    *exits = (Exits){graph,
                     region,
                     stack,
                     region_writes(region) & ~(LOCATION_BIT(LOC_SP) | LOCATION_BIT(LOC_PC)),
                     hyperblock,
                     graph_mu(graph, hyperblock, BITS_UNKNOWN),
                     g_new0(NodeId, variable_of_slot(stack->slots->len)),
                     ARRAY_OF(RegionExit)};
    add_outputs(exits);
    add_write_backs(exits);
    graph_add(graph, (Node){.op = OP_FINISH,
                            .in = {exits->number, graph_leaf(graph, OP_READY, 0)},
                            .hyperblock = hyperblock});
    return exits;
}

void exits_free(Exits *exits)
{
    g_array_unref(exits->list);
    g_free(exits->mus);
    g_free(exits);
}

static void send(const Exits *exits, Branch *branch, unsigned variable, NodeId value)
{
    if (exits->mus[variable])
        APPEND(branch->etas, Eta, {exits->mus[variable], value});
}

void exits_add_branch(Exits *exits, unsigned from, NodeId predicate, double weight,
                      CodeAddress address, const NodeId *state)
{
    Graph *graph = exits->graph;
    const Node *moved = graph_node(
        graph, fold_binary(graph, OP_SUB, state[LOC_SP], inputs_stack_address(graph, 0)));
    g_assert(moved->op == OP_CONST);
    int32_t sp_offset = (int32_t)moved->number;
    unsigned number = number_of(exits, address, sp_offset);

    Branch *branch = graph_add_branch(graph, from, exits->hyperblock, predicate, weight);
    APPEND(branch->etas, Eta, {exits->number, graph_constant(graph, number)});
    for (Location location = LOC_R0; location < LOC_TEMPORARY; location++)
        if (AT(exits->list, RegionExit, number)->live & LOCATION_BIT(location))
            send(exits, branch, location, state[location]);
    for (unsigned s = 0; s < exits->stack->slots->len; s++) {
        bool is_live = AT(exits->stack->slots, Slot, s)->span.end > sp_offset;
        if (is_live)
            send(exits, branch, variable_of_slot(s), state[variable_of_slot(s)]);
        send(exits, branch, variable_of_dirty(s),
             is_live ? state[variable_of_dirty(s)] : graph_constant(graph, 0));
    }
}
