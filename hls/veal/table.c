#include "hls/veal/table.h"

#include "hls/veal/pace.h"
#include "runtime/veal/hints.h"

#include <string.h>

enum { MAX_ORDERS = 1024, MAX_WORD = 255 };

static unsigned word_for(GArray *arguments, Argument wanted)
{
    unsigned index = 0;
    for (; index < arguments->len; index++) {
        const Argument *known = AT(arguments, Argument, index);
        if (known->mu == wanted.mu && known->is_scratch == wanted.is_scratch &&
            memcmp(&known->value, &wanted.value, sizeof wanted.value) == 0)
            break;
    }
    if (index == arguments->len)
        g_array_append_val(arguments, wanted);
    return VEAL_BLOCK_ARGUMENTS + index;
}

unsigned table_word_of(const GArray *arguments, NodeId mu)
{
    for (unsigned index = 0; index < arguments->len; index++)
        if (AT(arguments, Argument, index)->mu == mu)
            return VEAL_BLOCK_ARGUMENTS + index;
    return 0;
}

static void encode_stream(const Graph *graph, const BodyOp *access, GArray *arguments, VealOp *op)
{
    Progression stream = access->value;
    op->detail |= (body_op_is_indexed(access) ? 1U : 0) << VEAL_DETAIL_INDEXED;
    const Node *step = graph_node(graph, stream.step);
    if (step->op == OP_CONST)
        op->stride = step->number;
    else
        op->stride_argument =
            (uint8_t)word_for(arguments, (Argument){.value = {.first = stream.step}});
    if (!stream.first)
        op->argument = (uint8_t)word_for(arguments, (Argument){.is_scratch = true});
    else if (!graph_is_constant(graph, stream.first, 0) ||
             !graph_is_constant(graph, stream.step, 0))
        op->argument = (uint8_t)word_for(arguments, (Argument){.value = stream});
}

static VealOp encode_op(const Body *body, const BodyOp *source, const unsigned *places,
                        GArray *arguments)
{
    VealOp op = {.code = (uint8_t)source->code,
                 .is_result = source->is_result,
                 .detail = source->detail,
                 .number = source->number};
    for (unsigned i = 0; i < VEAL_OPERANDS; i++) {
        op.in[i] = (uint8_t)(source->in[i].op == NO_OP ? VEAL_NONE : places[source->in[i].op]);
        op.carried |= source->in[i].is_carried << i;
    }
    if (body_op_accesses(source))
        encode_stream(body->graph, source, arguments, &op);
    else if (source->value.first)
        op.argument = (uint8_t)word_for(arguments, (Argument){source->value, source->mu, false});
    if (source->high.first)
        op.high_argument =
            (uint8_t)word_for(arguments, (Argument){source->high, source->high_mu, false});
    return op;
}

/* Runs the same passes as the ARM would without them. */
static void add_hints(GByteArray *table, unsigned start)
{
    g_autofree VealPhase *plain = g_memdup2(table->data + start, table->len - start);
    g_autofree void *workspace = g_malloc(veal_workspace_bytes(plain));
    Hints hints;
    hints_get(&hints, plain, workspace);
    unsigned agenda_bytes = (unsigned)((const uint8_t *)hints.end - (const uint8_t *)hints.agenda);
    g_byte_array_append(table, (const uint8_t *)hints.groups,
                        hints.group_count * sizeof(VealGroup));
    g_byte_array_append(table, (const uint8_t *)hints.agenda, agenda_bytes);
    for (unsigned used = 0; used <= hints.group_count; used++)
        g_byte_array_append(table, (uint8_t[]){(uint8_t)hints_recurrence(&hints, used)}, 1);
    while (table->len % 4)
        g_byte_array_append(table, (uint8_t[]){0}, 1);
    VealPhase *phase = (VealPhase *)(table->data + start);
    phase->hints = VEAL_HINTS_STATIC;
    phase->group_count = (uint8_t)hints.group_count;
    phase->agenda_bytes = (uint16_t)agenda_bytes;
}

static void count_demand(const Body *body, VealPhase *phase)
{
    FOR_EACH (BodyOp, op, body->ops) {
        phase->integer_ops += op->code < VEAL_FLOAT;
        phase->float_ops += op->code == VEAL_FLOAT;
        phase->first_float_ops += op->code == VEAL_FLOAT && veal_needs_first_float(op->detail);
        phase->divisions += op->code == VEAL_OP_UDIV || op->code == VEAL_OP_SDIV;
        phase->indexes += body_op_is_indexed(op);
        phase->loads += op->code == VEAL_LOAD;
        phase->stores += op->code == VEAL_STORE;
    }
}

static unsigned word_for_exceptions(const Body *body, GArray *arguments)
{
    FOR_EACH (BodyOp, op, body->ops)
        if (op->exceptions)
            return word_for(
                arguments,
                (Argument){.value = {.first = pace_first_value(body->graph, op->exceptions)},
                           .mu = op->exceptions});
    return 0;
}

bool table_add_phase(GByteArray *table, GArray *arguments, const Body *body, VealHints hints,
                     bool must_finish)
{
    unsigned count = body->ops->len;
    g_autofree unsigned *places = g_new(unsigned, count + 1);
    unsigned op_count = 0;
    FOR_EACH (BodyOp, op, body->ops)
        op_count += !body_op_is_leaf(op);
    if (op_count > VEAL_MAX_OPS || count > VEAL_MAX_VALUES || body->orders->len > MAX_ORDERS)
        return false;
    for (unsigned index = 0, next_op = 0, next_leaf = op_count; index < count; index++)
        places[index] = body_op_is_leaf(body_op(body, index)) ? next_leaf++ : next_op++;

    unsigned start = table->len;
    VealPhase phase = {.order_count = (uint16_t)body->orders->len,
                       .op_count = (uint8_t)op_count,
                       .value_count = (uint8_t)count,
                       .hints = hints == VEAL_HINTS_STATIC ? VEAL_HINTS_NONE : hints,
                       .must_finish = must_finish};
    count_demand(body, &phase);
    phase.exceptions = (uint8_t)word_for_exceptions(body, arguments);
    VealOp ops[VEAL_MAX_VALUES];
    for (unsigned index = 0; index < count; index++)
        ops[places[index]] = encode_op(body, body_op(body, index), places, arguments);
    g_byte_array_append(table, (const uint8_t *)&phase, sizeof phase);
    g_byte_array_append(table, (const uint8_t *)ops, count * sizeof *ops);
    FOR_EACH (BodyOrder, order, body->orders) {
        VealOrder encoded = {(uint8_t)places[order->earlier], (uint8_t)places[order->later],
                             (uint8_t)MIN(order->distance, VEAL_MAX_STAGES), 0};
        g_byte_array_append(table, (const uint8_t *)&encoded, sizeof encoded);
    }
    if (hints == VEAL_HINTS_STATIC)
        add_hints(table, start);
    ((VealPhase *)(table->data + start))->bytes = (uint16_t)(table->len - start);
    return VEAL_BLOCK_ARGUMENTS + arguments->len <= MAX_WORD + 1;
}

VealMapping table_try(const Body *body, VealHints hints, const VealGeometry *geometry)
{
    g_autoptr(GByteArray) table = g_byte_array_new();
    g_autoptr(GArray) arguments = ARRAY_OF(Argument);
    if (!table_add_phase(table, arguments, body, hints, false))
        return (VealMapping){.verdict = VEAL_TOO_MANY_OPS};
    const VealPhase *phase = (const VealPhase *)table->data;
    g_autofree void *workspace = g_malloc(veal_workspace_bytes(phase));
    g_autofree uint32_t *records =
        g_new(uint32_t, (size_t)veal_most_records(phase, workspace) * VEAL_RECORD_WORDS);
    return veal_map_phase(phase, geometry, workspace, records);
}
