#include "hls/veal/body.h"

#include "translator/ir/fold.h"

Body *body_new(Graph *graph)
{
    Body *body = g_new(Body, 1);
    *body = (Body){graph, ARRAY_OF(BodyOp), ARRAY_OF(BodyOrder)};
    return body;
}

void body_free(Body *body)
{
    g_array_unref(body->ops);
    g_array_unref(body->orders);
    g_free(body);
}

BodyOp body_blank(unsigned code, CodeAddress origin)
{
    return (BodyOp){.code = code, .in = {NO_USE, NO_USE, NO_USE}, .origin = origin};
}

Use body_add(Body *body, BodyOp op)
{
    g_array_append_val(body->ops, op);
    return (Use){body->ops->len - 1, false};
}

void body_mark_sources(const Body *body, unsigned index, bool across, bool *marks)
{
    if (marks[index])
        return;
    marks[index] = true;
    const BodyOp *op = body_op(body, index);
    for (const Use *use = op->in; use < op->in + VEAL_OPERANDS; use++)
        if (use->op != NO_OP && (across || !use->is_carried))
            body_mark_sources(body, use->op, across, marks);
}

void body_keep(Body *body, const bool *marks)
{
    g_autofree unsigned *places = g_new(unsigned, body->ops->len);
    unsigned count = 0;
    for (unsigned index = 0; index < body->ops->len; index++) {
        places[index] = marks[index] ? count++ : NO_OP;
        if (marks[index])
            *body_op(body, places[index]) = *body_op(body, index);
    }
    g_array_set_size(body->ops, count);
    FOR_EACH (BodyOp, op, body->ops)
        for (Use *use = op->in; use < op->in + VEAL_OPERANDS; use++)
            use->op = use->op == NO_OP ? NO_OP : places[use->op];
    for (unsigned i = body->orders->len; i-- > 0;) {
        BodyOrder *order = AT(body->orders, BodyOrder, i);
        *order = (BodyOrder){places[order->earlier], places[order->later], order->distance};
        if (order->earlier == NO_OP || order->later == NO_OP)
            g_array_remove_index(body->orders, i);
    }
}

void body_prune(Body *body)
{
    g_autofree bool *needed = g_new0(bool, body->ops->len + 1);
    for (unsigned index = 0; index < body->ops->len; index++)
        if (body_op_is_root(body_op(body, index)))
            body_mark_sources(body, index, true, needed);
    body_keep(body, needed);
}

NodeId progression_after(Graph *graph, Progression progression, NodeId iterations)
{
    if (progression.later)
        return fold(graph, OP_MUX, fold_with(graph, OP_EQ, iterations, 0), progression.first,
                    progression.later);
    if (!progression.step)
        return progression.first;
    return fold_binary(graph, OP_ADD, progression.first,
                       fold_binary(graph, OP_MUL, iterations, progression.step));
}

const char *body_code_name(unsigned code)
{
    static const char *const names[] = {
        [VEAL_OP_AND] = "and",
        [VEAL_OP_OR] = "or",
        [VEAL_OP_XOR] = "xor",
        [VEAL_OP_ADD] = "add",
        [VEAL_OP_SUB] = "sub",
        [VEAL_OP_EQ] = "eq",
        [VEAL_OP_ULT] = "ult",
        [VEAL_OP_SLT] = "slt",
        [VEAL_OP_SHL] = "shl",
        [VEAL_OP_SHR] = "shr",
        [VEAL_OP_SAR] = "sar",
        [VEAL_OP_ROR] = "ror",
        [VEAL_OP_SELECT] = "select",
        [VEAL_OP_CLZ] = "clz",
        [VEAL_OP_EXTEND_BYTE] = "extend.1",
        [VEAL_OP_EXTEND_HALF] = "extend.2",
        [VEAL_OP_MUL] = "mul",
        [VEAL_OP_UMULH] = "umulh",
        [VEAL_OP_SMULH] = "smulh",
        [VEAL_OP_UDIV] = "udiv",
        [VEAL_OP_SDIV] = "sdiv",
        [VEAL_LOAD] = "load",
        [VEAL_STORE] = "store",
        [VEAL_DECIDE] = "decide",
        [VEAL_CONSTANT] = "constant",
        [VEAL_INVARIANT] = "invariant",
    };
    return names[code];
}
