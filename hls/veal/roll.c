#include "hls/veal/roll.h"

#include "translator/ir/fold.h"

enum { MAX_FACTOR = 16 };

typedef struct {
    const Body *body;
    unsigned factor;
    unsigned *copy_of; /* by operation */
    unsigned *model;   /* by operation: its counterpart in the first copy, or NO_OP */
    GArray **roots;    /* by copy: its accesses, and then what it hands on (unsigned) */
} Roller;

static int32_t stride_of(const Body *body, const BodyOp *access)
{
    const Node *step = graph_node(body->graph, access->value.step);
    return step->op == OP_CONST ? (int32_t)step->number : 0;
}

/* Counts from the access of the same kind and array that lies furthest behind. */
static unsigned copy_of_access(const Roller *roller, const BodyOp *access)
{
    int32_t stride = stride_of(roller->body, access);
    int32_t gap = stride / (int32_t)roller->factor;
    if (gap == 0 || stride % (int32_t)roller->factor)
        return NO_OP;
    int32_t copy = 0;
    FOR_EACH (BodyOp, other, roller->body->ops)
        if (other->code == access->code && other->value.first == access->value.first)
            copy = MAX(copy, (int32_t)(access->number - other->number) / gap);
    return copy < (int32_t)roller->factor ? (unsigned)copy : NO_OP;
}

static bool assign_copies(const Roller *roller)
{
    const Body *body = roller->body;
    for (unsigned index = 0; index < body->ops->len; index++) {
        const BodyOp *op = body_op(body, index);
        bool is_stream = body_op_accesses(op) && !body_op_is_indexed(op);
        unsigned *copy = &roller->copy_of[index];
        *copy = is_stream ? copy_of_access(roller, op) : 0;
        if (*copy == NO_OP || op->code == VEAL_DECIDE || op->high_mu ||
            (op->code == VEAL_LOAD && !op->is_certain) ||
            (!body_op_accesses(op) && !body_op_is_leaf(op) && op->value.first && !op->is_result))
            return false;
        for (const Use *use = op->in; !is_stream && use < op->in + VEAL_OPERANDS; use++)
            if (use->op != NO_OP && !use->is_carried)
                *copy = MAX(*copy, roller->copy_of[use->op]);
    }
    FOR_EACH (BodyOrder, order, body->orders)
        if (order->distance || roller->copy_of[order->earlier] != roller->copy_of[order->later])
            return false;
    return true;
}

static bool is_handed_on(const Roller *roller, unsigned index)
{
    const Body *body = roller->body;
    for (unsigned user = 0; user < body->ops->len; user++)
        for (unsigned i = 0; i < VEAL_OPERANDS; i++)
            if (body_op(body, user)->in[i].op == index &&
                roller->copy_of[user] > roller->copy_of[index])
                return true;
    return body_op(body, index)->is_result;
}

static void find_roots(const Roller *roller)
{
    for (unsigned index = 0; index < roller->body->ops->len; index++) {
        const BodyOp *op = body_op(roller->body, index);
        if (op->code == VEAL_STORE || (op->code < VEAL_LOAD && is_handed_on(roller, index)))
            g_array_append_val(roller->roots[roller->copy_of[index]], index);
    }
}

static bool match(const Roller *roller, unsigned model, unsigned index, unsigned copy);

/* Where the first copy reads a result of the iteration before, a later one reads the value that the
 * copy before it hands on in that result's place. */
static bool match_use(const Roller *roller, Use model, Use use, unsigned copy)
{
    if (model.op == NO_OP || use.op == NO_OP || body_op_is_leaf(body_op(roller->body, model.op)))
        return model.op == use.op;
    if (!model.is_carried)
        return !use.is_carried && match(roller, model.op, use.op, copy);
    if (copy == 0)
        return true;
    const GArray *last = roller->roots[roller->factor - 1];
    for (unsigned r = 0; r < last->len; r++)
        if (*AT(last, unsigned, r) == model.op)
            return !use.is_carried && use.op == *AT(roller->roots[copy - 1], unsigned, r);
    return false;
}

static bool match(const Roller *roller, unsigned model, unsigned index, unsigned copy)
{
    const BodyOp *a = body_op(roller->body, model);
    const BodyOp *b = body_op(roller->body, index);
    if (roller->model[index] != NO_OP)
        return roller->model[index] == model && roller->copy_of[index] == copy;
    if (roller->copy_of[model] != 0 || roller->copy_of[index] != copy || a->code != b->code ||
        a->detail != b->detail)
        return false;
    if (body_op_accesses(a)) {
        int32_t stride = stride_of(roller->body, a);
        if (a->value.first != b->value.first || a->value.step != b->value.step ||
            graph_node(roller->body->graph, a->value.step)->op != OP_CONST ||
            stride % (int32_t)roller->factor ||
            b->number - a->number != copy * (uint32_t)(stride / (int32_t)roller->factor))
            return false;
    }
    bool commutes = a->code <= VEAL_OP_ADD || a->code == VEAL_OP_MUL;
    bool are_alike = (match_use(roller, a->in[0], b->in[0], copy) &&
                      match_use(roller, a->in[1], b->in[1], copy)) ||
                     (commutes && match_use(roller, a->in[0], b->in[1], copy) &&
                      match_use(roller, a->in[1], b->in[0], copy));
    if (are_alike && match_use(roller, a->in[2], b->in[2], copy))
        roller->model[index] = model;
    return roller->model[index] == model;
}

static bool copies_match(const Roller *roller)
{
    const GArray *first = roller->roots[0];
    for (unsigned copy = 0; copy < roller->factor; copy++)
        if (roller->roots[copy]->len != first->len)
            return false;
    for (unsigned copy = 0; copy < roller->factor; copy++)
        for (unsigned r = 0; r < first->len; r++)
            if (!match(roller, *AT(first, unsigned, r), *AT(roller->roots[copy], unsigned, r),
                       copy))
                return false;
    for (unsigned index = 0; index < roller->body->ops->len; index++) {
        const BodyOp *op = body_op(roller->body, index);
        if ((!body_op_is_leaf(op) && roller->model[index] == NO_OP) ||
            (op->is_result && roller->copy_of[index] != roller->factor - 1))
            return false;
    }
    return true;
}

static Body *first_copy(const Roller *roller)
{
    const Body *body = roller->body;
    Body *rolled = body_new(body->graph);
    g_autofree bool *kept = g_new(bool, body->ops->len);
    g_array_append_vals(rolled->ops, body->ops->data, body->ops->len);
    g_array_append_vals(rolled->orders, body->orders->data, body->orders->len);
    for (unsigned index = 0; index < body->ops->len; index++) {
        BodyOp *op = body_op(rolled, index);
        kept[index] = roller->copy_of[index] == 0;
        if (body_op_accesses(op))
            op->value.step = graph_constant(
                body->graph, (uint32_t)(stride_of(body, op) / (int32_t)roller->factor));
        for (Use *use = op->in; use < op->in + VEAL_OPERANDS; use++)
            use->op = use->is_carried ? roller->model[use->op] : use->op;
        if (op->is_result) {
            BodyOp *model = body_op(rolled, roller->model[index]);
            model->value = op->value;
            model->mu = op->mu;
            model->is_result = true;
        }
    }
    body_keep(rolled, kept);
    return rolled;
}

static Body *roll_by(const Body *body, unsigned factor)
{
    g_autofree unsigned *copy_of = g_new(unsigned, body->ops->len);
    g_autofree unsigned *model = g_new(unsigned, body->ops->len);
    GArray *roots[MAX_FACTOR];
    Roller roller = {body, factor, copy_of, model, roots};
    if (!assign_copies(&roller))
        return NULL;
    for (unsigned index = 0; index < body->ops->len; index++)
        model[index] = NO_OP;
    for (unsigned copy = 0; copy < factor; copy++)
        roots[copy] = ARRAY_OF(unsigned);
    find_roots(&roller);
    Body *rolled = roots[0]->len && copies_match(&roller) ? first_copy(&roller) : NULL;
    for (unsigned copy = 0; copy < factor; copy++)
        g_array_unref(roots[copy]);
    return rolled;
}

Body *roll_body(const Body *body, unsigned *factor)
{
    for (*factor = MAX_FACTOR; *factor > 1; --*factor) {
        Body *rolled = roll_by(body, *factor);
        if (rolled)
            return rolled;
    }
    return NULL;
}
