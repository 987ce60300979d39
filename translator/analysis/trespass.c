#include "translator/analysis/trespass.h"

#include "translator/analysis/inputs.h"
#include "translator/ir/fold.h"

#include <string.h>

static Range range_of_window(Graph *graph, NodeId sp, const Slot *window)
{
    return range_fixed(graph, sp, (uint32_t)window->span.start, (uint32_t)window->span.end);
}

NodeId trespass_on_slots(const Territory *territory, Graph *graph, const Range *range, bool stores)
{
    NodeId sp = inputs_stack_address(graph, 0);
    NodeId touches = graph_constant(graph, 0);
    FOR_EACH (Slot, window, territory->stack->windows) {
        Range slots = range_of_window(graph, sp, window);
        if (stores || window->is_written)
            touches = fold_binary(graph, OP_OR, touches, range_may_overlap(graph, &slots, range));
    }
    return touches;
}

NodeId trespass_outside_memory(const Territory *territory, Graph *graph, const Range *range,
                               bool stores)
{
    if (!territory->map)
        return graph_constant(graph, 0);
    const PlatformRanges *ram = &territory->map->memory.ram;
    const PlatformRanges *rom = &territory->map->memory.rom;
    PlatformRange parts[2 * PLATFORM_MAX_RANGES];
    memcpy(parts, ram->items, ram->count * sizeof *parts);
    memcpy(parts + ram->count, rom->items, rom->count * sizeof *parts);
    return fold_not(graph,
                    range_is_inside(graph, range, parts, ram->count + (stores ? 0 : rom->count)));
}

NodeId trespass_at_entry(const Territory *territory, Graph *graph, const Range *range, bool stores)
{
    NodeId sp = inputs_stack_address(graph, 0);
    NodeId fails = trespass_outside_memory(territory, graph, range, stores);
    uint32_t frame_bytes = territory->stack->frame_bytes;
    if (range->base == sp || frame_bytes == 0)
        return fold_binary(graph, OP_OR, fails, trespass_on_slots(territory, graph, range, stores));

    /* No pointer from outside has any business in frames that do not exist yet, so one comparison
     * serves for them and for the windows in and next to them. */
    Range frames = range_fixed(graph, sp, -frame_bytes, 0);
    FOR_EACH (Slot, window, territory->stack->windows) {
        Range slots = range_of_window(graph, sp, window);
        if (window->span.start <= 0 && range_absorb(graph, &frames, &slots, RANGE_NEAR))
            continue;
        if (stores || window->is_written)
            fails = fold_binary(graph, OP_OR, fails, range_may_overlap(graph, &slots, range));
    }
    return fold_binary(graph, OP_OR, fails, range_may_overlap(graph, &frames, range));
}

/* Moves constants, and the small index of a table, from a range's base into its bounds. */
static void peel(Graph *graph, Range *range)
{
    NodeId sp = inputs_stack_address(graph, 0);
    for (const Node *sum = graph_node(graph, range->base); sum->op == OP_ADD;
         sum = graph_node(graph, range->base)) {
        bool index_first = graph_node(graph, sum->in[0])->bits.mask <= TRESPASS_SMALL_INDEX &&
                           graph_node(graph, sum->in[1])->op != OP_CONST;
        const Node *index = graph_node(graph, sum->in[!index_first]);
        NodeId rest = sum->in[index_first];
        bool is_local = graph_node(graph, fold_binary(graph, OP_SUB, rest, sp))->op == OP_CONST;
        if (index->op == OP_CONST) {
            range->from += index->number;
            range->to += index->number;
        } else if (index->bits.mask <= TRESPASS_SMALL_INDEX && !is_local) {
            range->to += index->bits.mask;
        } else {
            return;
        }
        range->base = rest;
    }
}

/* The same test as trespass_on_slots, for a circuit: one wide subtraction finds the offset from sp,
 * and the windows look only at its low bits. */
static NodeId on_slots_in_few_bits(const Territory *territory, Graph *graph, const Range *range,
                                   bool stores)
{
    int64_t from = (int32_t)range->from;
    int64_t to = from + (range->to - range->from);
    int64_t reach = 0;
    FOR_EACH (Slot, window, territory->stack->windows)
        reach = MAX(reach, MAX(llabs(window->span.start - to), llabs(window->span.end - from)));
    if (reach > INT32_MAX / 2)
        return trespass_on_slots(territory, graph, range, stores);

    unsigned bits = bits_length((uint32_t)reach) + 1;
    NodeId offset = fold_binary(graph, OP_SUB, range->base, inputs_stack_address(graph, 0));
    NodeId touches = graph_constant(graph, 0);
    FOR_EACH (Slot, window, territory->stack->windows) {
        int64_t first = window->span.start - to + 1;
        NodeId into = fold_with(graph, OP_AND, fold_with(graph, OP_SUB, offset, (uint32_t)first),
                                bits_low_mask(bits));
        if (stores || window->is_written)
            touches = fold_binary(
                graph, OP_OR, touches,
                fold_with(graph, OP_ULT, into, (uint32_t)(window->span.end - from - first)));
    }
    NodeId above = fold_with(graph, OP_SAR, offset, bits - 1);
    NodeId is_near = fold_binary(graph, OP_OR, fold_with(graph, OP_EQ, above, 0),
                                 fold_with(graph, OP_EQ, above, UINT32_MAX));
    return fold_binary(graph, OP_AND, is_near, touches);
}

NodeId trespass_in_circuit(const Territory *territory, Graph *graph, const Guard *guard,
                           NodeId address)
{
    NodeId violation = graph_constant(graph, 0);
    Range range = range_fixed(graph, address, (uint32_t)guard->from, (uint32_t)guard->to);
    peel(graph, &range);
    if (guard->checks_slots)
        violation = on_slots_in_few_bits(territory, graph, &range, guard->for_stores);
    if (guard->checks_memory)
        violation =
            fold_binary(graph, OP_OR, violation,
                        trespass_outside_memory(territory, graph, &range, guard->for_stores));
    return violation;
}
