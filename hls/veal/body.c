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

Use body_add_binary(Body *body, unsigned code, CodeAddress origin, Use a, Use b)
{
    return body_add(body, (BodyOp){.code = code, .in = {a, b, NO_USE}, .origin = origin});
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

/* `places` has each operation's new index, or NO_OP to drop it. */
static void rearrange(Body *body, const unsigned *places, unsigned count)
{
    g_autoptr(GArray) old = g_array_copy(body->ops);
    g_array_set_size(body->ops, count);
    for (unsigned index = 0; index < old->len; index++)
        if (places[index] != NO_OP)
            *body_op(body, places[index]) = *AT(old, BodyOp, index);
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

void body_keep(Body *body, const bool *marks)
{
    g_autofree unsigned *places = g_new(unsigned, body->ops->len);
    unsigned count = 0;
    for (unsigned index = 0; index < body->ops->len; index++)
        places[index] = marks[index] ? count++ : NO_OP;
    rearrange(body, places, count);
}

static void place_after_operands(const Body *body, unsigned index, unsigned *places,
                                 unsigned *count)
{
    if (places[index] != NO_OP)
        return;
    const BodyOp *op = body_op(body, index);
    for (const Use *use = op->in; use < op->in + VEAL_OPERANDS; use++)
        if (use->op != NO_OP && !use->is_carried)
            place_after_operands(body, use->op, places, count);
    places[index] = (*count)++;
}

void body_sort(Body *body)
{
    g_autofree unsigned *places = g_new(unsigned, body->ops->len);
    unsigned count = 0;
    for (unsigned index = 0; index < body->ops->len; index++)
        places[index] = NO_OP;
    for (unsigned index = 0; index < body->ops->len; index++)
        place_after_operands(body, index, places, &count);
    rearrange(body, places, count);
}

bool body_has_floats(const Body *body)
{
    FOR_EACH (BodyOp, op, body->ops)
        if (op->code == VEAL_FLOAT)
            return true;
    return false;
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
