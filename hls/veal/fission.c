#include "hls/veal/fission.h"

#include <math.h>

enum { MAX_OPS = 1024, MAX_TRIES = 1000 };

typedef struct {
    const Body *body;
    const VealGeometry *geometry;
    /* By operation. Leaves, and loads that any phase can make for itself, are not in the line. */
    bool *is_free;
    unsigned *place;
    GArray *line; /* unsigned: the operations */
    GArray *cuts; /* unsigned: the places at which a phase may begin or end */
    unsigned
        *last_use[2]; /* by whether it is carried, and operation: the last place that reads it */
    unsigned *scratch[2]; /* the same: its scratch stream */
    GArray *needed_until; /* unsigned, by scratch stream: the last use of what it holds */
} Splitter;

/* ---- The line: Tarjan's components, found through operands ---- */

typedef struct {
    const Splitter *splitter;
    unsigned *entered, *lowest;
    unsigned clock;
    GArray *stack;
} Walk;

static void visit(Walk *walk, unsigned index);

static void follow(Walk *walk, unsigned index, unsigned source)
{
    if (source == NO_OP || walk->splitter->is_free[source])
        return;
    if (!walk->entered[source])
        visit(walk, source);
    if (walk->splitter->place[source] == NO_OP)
        walk->lowest[index] = MIN(walk->lowest[index], walk->lowest[source]);
}

static void visit(Walk *walk, unsigned index)
{
    const Splitter *splitter = walk->splitter;
    unsigned depth = walk->stack->len;
    walk->entered[index] = walk->lowest[index] = ++walk->clock;
    g_array_append_val(walk->stack, index);
    for (unsigned i = 0; i < VEAL_OPERANDS; i++)
        follow(walk, index, body_op(splitter->body, index)->in[i].op);
    FOR_EACH (BodyOrder, order, splitter->body->orders)
        if (order->later == index)
            follow(walk, index, order->earlier);
    if (walk->lowest[index] != walk->entered[index])
        return;
    for (unsigned i = depth; i < walk->stack->len; i++) {
        splitter->place[*AT(walk->stack, unsigned, i)] = splitter->line->len;
        g_array_append_vals(splitter->line, AT(walk->stack, unsigned, i), 1);
    }
    g_array_set_size(walk->stack, depth);
    g_array_append_val(splitter->cuts, splitter->line->len);
}

static bool can_end_loop(const BodyOp *op)
{
    return op->code == VEAL_DECIDE || (op->code == VEAL_LOAD && !op->is_certain);
}

static void line_up(const Splitter *splitter)
{
    const Body *body = splitter->body;
    g_autofree unsigned *entered = g_new0(unsigned, body->ops->len);
    g_autofree unsigned *lowest = g_new0(unsigned, body->ops->len);
    g_autoptr(GArray) stack = ARRAY_OF(unsigned);
    Walk walk = {splitter, entered, lowest, 0, stack};
    for (unsigned index = 0; index < body->ops->len; index++)
        if (can_end_loop(body_op(body, index)) && !entered[index])
            visit(&walk, index);
    g_array_set_size(splitter->cuts, 0);
    APPEND(splitter->cuts, unsigned, 0);
    if (splitter->line->len)
        g_array_append_val(splitter->cuts, splitter->line->len);
    /* A result may sum up what arises all along the way to a store. Taken first, each of its terms
     * lies next to its operands. */
    for (unsigned index = 0; index < body->ops->len; index++)
        if (body_op(body, index)->is_result && !entered[index])
            visit(&walk, index);
    for (unsigned index = 0; index < body->ops->len; index++)
        if (body_op_is_root(body_op(body, index)) && !splitter->is_free[index] && !entered[index])
            visit(&walk, index);
}

static void find_free(const Splitter *splitter)
{
    const Body *body = splitter->body;
    FOR_EACH (BodyOp, user, body->ops) {
        for (const Use *use = user->in; use < user->in + VEAL_OPERANDS; use++) {
            const BodyOp *op = use->op == NO_OP ? NULL : body_op(body, use->op);
            if (op)
                splitter->is_free[use->op] =
                    body_op_is_leaf(op) ||
                    (op->code == VEAL_LOAD && op->is_certain && op->in[VEAL_INDEX].op == NO_OP);
        }
    }
    FOR_EACH (BodyOrder, order, body->orders)
        splitter->is_free[order->earlier] = splitter->is_free[order->later] = false;
}

static void find_last_uses(const Splitter *splitter)
{
    for (unsigned place = 0; place < splitter->line->len; place++) {
        const BodyOp *op = body_op(splitter->body, *AT(splitter->line, unsigned, place));
        for (const Use *use = op->in; use < op->in + VEAL_OPERANDS; use++)
            if (use->op != NO_OP)
                splitter->last_use[use->is_carried][use->op] = place;
    }
}

/* A stream holds words, so no double can go from one phase to another. */
static void keep_doubles_whole(const Splitter *splitter)
{
    const Body *body = splitter->body;
    for (unsigned place = 0; place < splitter->line->len; place++) {
        const BodyOp *op = body_op(body, *AT(splitter->line, unsigned, place));
        for (const Use *use = op->in; op->code == VEAL_FLOAT && use < op->in + VEAL_OPERANDS;
             use++) {
            if (use->op == NO_OP || !body_op(body, use->op)->is_double)
                continue;
            for (unsigned i = splitter->cuts->len; i-- > 0;) {
                unsigned cut = *AT(splitter->cuts, unsigned, i);
                if (splitter->place[use->op] < cut && cut <= place)
                    g_array_remove_index(splitter->cuts, i);
            }
        }
    }
}

/* ---- One phase ---- */

static BodyOp scratch_access(const Splitter *splitter, unsigned code, Use value)
{
    const Body *body = splitter->body;
    BodyOp access = body_blank(code, body_op(body, value.op)->origin);
    access.detail = 2U << VEAL_DETAIL_SIZE;
    access.number = splitter->scratch[value.is_carried][value.op] * VEAL_STRIP * 4;
    access.value.step = graph_constant(body->graph, 4);
    return access;
}

static bool lies_within(const Splitter *splitter, unsigned index, unsigned from, unsigned to)
{
    return splitter->place[index] >= from && splitter->place[index] < to;
}

/* `copies` tells, by whether it is carried and by operation, where the phase has a value. */
static void add_operation(const Splitter *splitter, unsigned index, unsigned from, Body *phase,
                          unsigned *copies[2])
{
    BodyOp op = *body_op(splitter->body, index);
    for (Use *use = op.in; use < op.in + VEAL_OPERANDS; use++) {
        if (use->op == NO_OP || (!splitter->is_free[use->op] && splitter->place[use->op] >= from))
            continue;
        unsigned *copy = &copies[use->is_carried][use->op];
        if (*copy == NO_OP)
            *copy = body_add(phase, splitter->is_free[use->op]
                                        ? *body_op(splitter->body, use->op)
                                        : scratch_access(splitter, VEAL_LOAD, *use))
                        .op;
    }
    copies[false][index] = body_add(phase, op).op;
}

/* Few streams leave more of the cache to the program. A phase may overwrite one that it is the last
 * to read, since an iteration's stores follow its loads. */
static void take_stream(const Splitter *splitter, Use value, unsigned to)
{
    GArray *streams = splitter->needed_until;
    unsigned stream = 0;
    while (stream < streams->len && *AT(streams, unsigned, stream) >= to)
        stream++;
    g_array_set_size(streams, MAX(streams->len, stream + 1));
    *AT(streams, unsigned, stream) = splitter->last_use[value.is_carried][value.op];
    splitter->scratch[value.is_carried][value.op] = stream;
}

static void hand_on(const Splitter *splitter, Use value, Body *phase, const unsigned *copies)
{
    BodyOp one = body_blank(VEAL_CONSTANT, 0);
    one.number = 1;
    BodyOp store = scratch_access(splitter, VEAL_STORE, value);
    store.in[VEAL_DATA] = (Use){copies[value.op], value.is_carried};
    store.in[VEAL_PREDICATE] = body_add(phase, one);
    body_add(phase, store);
}

static Body *make_phase(const Splitter *splitter, unsigned from, unsigned to)
{
    const Body *body = splitter->body;
    unsigned count = body->ops->len;
    g_autofree unsigned *storage = g_new(unsigned, 2 * (size_t)count);
    unsigned *copies[2] = {storage, storage + count};
    for (unsigned i = 0; i < 2 * count; i++)
        storage[i] = NO_OP;
    Body *phase = body_new(body->graph);
    for (unsigned index = 0; index < count; index++)
        if (lies_within(splitter, index, from, to))
            add_operation(splitter, index, from, phase, copies);

    for (unsigned index = 0; index < count; index++) {
        if (!lies_within(splitter, index, from, to))
            continue;
        Use *in = body_op(phase, copies[false][index])->in;
        for (Use *use = in; use < in + VEAL_OPERANDS; use++) {
            if (use->op == NO_OP)
                continue;
            bool is_own = lies_within(splitter, use->op, from, to);
            *use = (Use){copies[use->is_carried && !is_own][use->op], use->is_carried && is_own};
        }
        for (unsigned carried = 0; carried < 2; carried++) {
            if (splitter->last_use[carried][index] >= to) {
                take_stream(splitter, (Use){index, carried}, to);
                hand_on(splitter, (Use){index, carried}, phase, copies[false]);
            }
        }
    }
    FOR_EACH (BodyOrder, order, body->orders)
        if (lies_within(splitter, order->earlier, from, to) &&
            lies_within(splitter, order->later, from, to))
            APPEND(phase->orders, BodyOrder,
                   {copies[false][order->earlier], copies[false][order->later], order->distance});
    return phase;
}

/* ---- The cuts ---- */

/* Steps for each iteration, with a share of those that start the strip. */
static double cost_at(const Body *phase, double interval)
{
    enum { FIXED_STEPS = 40 };
    double records = 0;
    FOR_EACH (BodyOp, op, phase->ops)
        records += body_op_accesses(op) ? 3 : 1;
    return interval + (FIXED_STEPS + records) / VEAL_STRIP;
}

/* Each interval that fails is an attempt that the ARM makes in vain. */
static double cost_of(const Body *phase, VealMapping mapping)
{
    enum { STEPS_PER_FAILURE = 2 };
    if (mapping.verdict != VEAL_MAPPED)
        return INFINITY;
    return cost_at(phase, mapping.interval) +
           STEPS_PER_FAILURE * (mapping.interval - mapping.least_interval);
}

/* Hopeful, since the mapper is only asked about the phases that look best. */
static double guess_cost(const Body *phase, const VealGeometry *geometry)
{
    enum { PORTS = 4, OPS_IN_GROUP = 2 };
    double counts[VEAL_INVARIANT + 1] = {0};
    double indexes = 0;
    FOR_EACH (BodyOp, op, phase->ops) {
        counts[op->code >= VEAL_FLOAT ? op->code : op->code > VEAL_OP_SLT]++;
        indexes += body_op_accesses(op) && op->in[VEAL_INDEX].op != NO_OP;
    }
    double accesses = counts[VEAL_LOAD] + counts[VEAL_STORE];
    double interval = ceil(MAX(
        MAX(counts[1] / geometry->integer_units,
            (counts[0] + counts[1]) / (geometry->integer_units + OPS_IN_GROUP * geometry->ccas)),
        MAX(accesses / PORTS, counts[VEAL_STORE] / geometry->store_generators)));
    interval = MAX(interval, ceil(MAX(indexes / veal_index_units(geometry),
                                      counts[VEAL_FLOAT] / MAX(geometry->float_units, 1))));
    bool fits = counts[VEAL_LOAD] <= geometry->load_streams &&
                counts[VEAL_STORE] <= geometry->store_streams && interval <= geometry->max_interval;
    return fits ? cost_at(phase, interval) : INFINITY;
}

/* By first and last cut. */
static double *guess_costs(const Splitter *splitter)
{
    unsigned count = splitter->cuts->len;
    double *costs = g_new(double, (size_t)count *count);
    for (unsigned first = 0; first < count; first++) {
        for (unsigned last = first + 1; last < count; last++) {
            unsigned from = *AT(splitter->cuts, unsigned, first);
            unsigned to = *AT(splitter->cuts, unsigned, last);
            g_array_set_size(splitter->needed_until, 0);
            g_autoptr(Body) phase =
                to - from <= VEAL_MAX_OPS ? make_phase(splitter, from, to) : NULL;
            costs[first * count + last] = phase ? guess_cost(phase, splitter->geometry) : INFINITY;
        }
    }
    return costs;
}

/* By cut: the next one on the cheapest way to the end. Returns false if there is none. */
static bool find_way(const double *costs, unsigned count, unsigned *next)
{
    g_autofree double *rest = g_new0(double, count);
    for (unsigned first = count - 1; first-- > 0;) {
        rest[first] = INFINITY;
        for (unsigned last = first + 1; last < count; last++) {
            if (costs[first * count + last] + rest[last] < rest[first]) {
                rest[first] = costs[first * count + last] + rest[last];
                next[first] = last;
            }
        }
    }
    return count > 1 && isfinite(rest[0]);
}

static GPtrArray *make_phases(const Splitter *splitter, const unsigned *next)
{
    GPtrArray *phases = g_ptr_array_new_with_free_func((GDestroyNotify)body_free);
    g_array_set_size(splitter->needed_until, 0);
    for (unsigned first = 0; first + 1 < splitter->cuts->len; first = next[first])
        g_ptr_array_add(phases, make_phase(splitter, *AT(splitter->cuts, unsigned, first),
                                           *AT(splitter->cuts, unsigned, next[first])));
    return phases;
}

/* Replaces the guesses along the cheapest way by what the mapper says, until that way holds none.
 * When the tries run out, only what has been tried counts. */
static GPtrArray *choose_phases(const Splitter *splitter, VealHints hints)
{
    size_t count = splitter->cuts->len;
    g_autofree double *costs = guess_costs(splitter);
    g_autofree bool *is_tried = g_new0(bool, count *count);
    g_autofree unsigned *next = g_new0(unsigned, count);
    for (unsigned tries = 0; find_way(costs, count, next);) {
        g_autoptr(GPtrArray) phases = make_phases(splitter, next);
        unsigned before = tries;
        for (size_t p = 0, first = 0; p < phases->len; p++, first = next[first]) {
            size_t pair = first * count + next[first];
            if (is_tried[pair])
                continue;
            VealMapping mapping = table_try(phases->pdata[p], hints, splitter->geometry);
            costs[pair] = cost_of(phases->pdata[p], mapping);
            is_tried[pair] = true;
            tries++;
        }
        if (tries == before)
            return g_steal_pointer(&phases);
        for (size_t pair = 0; tries >= MAX_TRIES && pair < count * count; pair++)
            costs[pair] = is_tried[pair] ? costs[pair] : INFINITY;
    }
    return NULL;
}

GPtrArray *fission_split(const Body *body, VealHints hints, const VealGeometry *geometry,
                         unsigned *scratch_words)
{
    unsigned count = body->ops->len;
    if (count > MAX_OPS)
        return NULL;
    g_autofree bool *is_free = g_new0(bool, count);
    g_autofree unsigned *place = g_new(unsigned, count);
    g_autofree unsigned *last_use = g_new0(unsigned, 2 * (size_t)count);
    g_autofree unsigned *scratch = g_new0(unsigned, 2 * (size_t)count);
    g_autoptr(GArray) line = ARRAY_OF(unsigned);
    g_autoptr(GArray) cuts = ARRAY_OF(unsigned);
    g_autoptr(GArray) needed_until = ARRAY_OF(unsigned);
    Splitter splitter = {body,
                         geometry,
                         is_free,
                         place,
                         line,
                         cuts,
                         {last_use, last_use + count},
                         {scratch, scratch + count},
                         needed_until};
    for (unsigned index = 0; index < count; index++)
        place[index] = NO_OP;
    find_free(&splitter);
    line_up(&splitter);
    find_last_uses(&splitter);
    keep_doubles_whole(&splitter);
    GPtrArray *phases = choose_phases(&splitter, hints);
    *scratch_words = needed_until->len * VEAL_STRIP;
    return phases;
}
