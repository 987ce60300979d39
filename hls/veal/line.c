/* The line is the order in which Tarjan's algorithm, going through operands and memory orders,
 * completes its components. There is a cut after each. */
#include "hls/veal/line.h"

typedef struct {
    const Body *body;
    const Line *line;
    unsigned *entered, *lowest;
    unsigned clock;
    GArray *stack;
} Walk;

static void visit(Walk *walk, unsigned index);

static void follow(Walk *walk, unsigned index, unsigned source)
{
    if (source == NO_OP || walk->line->is_free[source])
        return;
    if (!walk->entered[source])
        visit(walk, source);
    if (walk->line->place[source] == NO_OP)
        walk->lowest[index] = MIN(walk->lowest[index], walk->lowest[source]);
}

static void visit(Walk *walk, unsigned index)
{
    const Line *line = walk->line;
    unsigned depth = walk->stack->len;
    walk->entered[index] = walk->lowest[index] = ++walk->clock;
    g_array_append_val(walk->stack, index);
    for (unsigned i = 0; i < VEAL_OPERANDS; i++)
        follow(walk, index, body_op(walk->body, index)->in[i].op);
    FOR_EACH (BodyOrder, order, walk->body->orders)
        if (order->later == index)
            follow(walk, index, order->earlier);
    if (walk->lowest[index] != walk->entered[index])
        return;
    for (unsigned i = depth; i < walk->stack->len; i++) {
        line->place[*AT(walk->stack, unsigned, i)] = line->ops->len;
        g_array_append_vals(line->ops, AT(walk->stack, unsigned, i), 1);
    }
    g_array_set_size(walk->stack, depth);
    g_array_append_val(line->cuts, line->ops->len);
}

static bool can_end_loop(const BodyOp *op)
{
    return op->code == VEAL_DECIDE || (op->code == VEAL_LOAD && !op->is_certain);
}

static void find_places(const Body *body, const Line *line)
{
    g_autofree unsigned *entered = g_new0(unsigned, body->ops->len);
    g_autofree unsigned *lowest = g_new0(unsigned, body->ops->len);
    g_autoptr(GArray) stack = ARRAY_OF(unsigned);
    Walk walk = {body, line, entered, lowest, 0, stack};
    for (unsigned index = 0; index < body->ops->len; index++)
        if (can_end_loop(body_op(body, index)) && !entered[index])
            visit(&walk, index);
    /* All that has been reached so far has to be in one phase. */
    g_array_set_size(line->cuts, 0);
    APPEND(line->cuts, unsigned, 0);
    if (line->ops->len)
        g_array_append_val(line->cuts, line->ops->len);
    /* A result may sum up what arises all along the way to a store. Taken first, each of its terms
     * lies next to its operands. */
    for (unsigned index = 0; index < body->ops->len; index++)
        if (body_op(body, index)->is_result && !entered[index])
            visit(&walk, index);
    for (unsigned index = 0; index < body->ops->len; index++)
        if (body_op_is_root(body_op(body, index)) && !line->is_free[index] && !entered[index])
            visit(&walk, index);
}

static void find_free(const Body *body, const Line *line)
{
    FOR_EACH (BodyOp, user, body->ops) {
        for (const Use *use = user->in; use < user->in + VEAL_OPERANDS; use++) {
            const BodyOp *op = use->op == NO_OP ? NULL : body_op(body, use->op);
            if (op)
                line->is_free[use->op] =
                    body_op_is_leaf(op) ||
                    (op->code == VEAL_LOAD && op->is_certain && !body_op_is_indexed(op));
        }
    }
    FOR_EACH (BodyOrder, order, body->orders)
        line->is_free[order->earlier] = line->is_free[order->later] = false;
}

static void find_last_uses(const Body *body, const Line *line)
{
    for (unsigned place = 0; place < line->ops->len; place++) {
        const BodyOp *op = body_op(body, *AT(line->ops, unsigned, place));
        for (const Use *use = op->in; use < op->in + VEAL_OPERANDS; use++)
            if (use->op != NO_OP)
                line->last_use[use->is_carried][use->op] = place;
    }
}

/* A stream holds words, so no double can go from one phase to another. */
static void keep_doubles_whole(const Body *body, const Line *line)
{
    for (unsigned place = 0; place < line->ops->len; place++) {
        const BodyOp *op = body_op(body, *AT(line->ops, unsigned, place));
        for (const Use *use = op->in; op->code == VEAL_FLOAT && use < op->in + VEAL_OPERANDS;
             use++) {
            if (use->op == NO_OP || !body_op(body, use->op)->is_double)
                continue;
            for (unsigned i = line->cuts->len; i-- > 0;) {
                unsigned cut = *AT(line->cuts, unsigned, i);
                if (line->place[use->op] < cut && cut <= place)
                    g_array_remove_index(line->cuts, i);
            }
        }
    }
}

Line line_up(const Body *body)
{
    unsigned count = body->ops->len;
    Line line = {.ops = ARRAY_OF(unsigned),
                 .cuts = ARRAY_OF(unsigned),
                 .is_free = g_new0(bool, count),
                 .place = g_new(unsigned, count),
                 .last_use = {g_new0(unsigned, count), g_new0(unsigned, count)}};
    for (unsigned index = 0; index < count; index++)
        line.place[index] = NO_OP;
    find_free(body, &line);
    find_places(body, &line);
    find_last_uses(body, &line);
    keep_doubles_whole(body, &line);
    return line;
}

void line_clear(Line *line)
{
    g_array_unref(line->ops);
    g_array_unref(line->cuts);
    g_free(line->is_free);
    g_free(line->place);
    g_free(line->last_use[false]);
    g_free(line->last_use[true]);
}
