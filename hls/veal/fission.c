#include "hls/veal/fission.h"

#include "hls/veal/line.h"

#include <math.h>

enum { MAX_OPS = 1024, MAX_TRIES = 1000 };

typedef struct {
    const Body *body;
    const VealGeometry *geometry;
    const Line *line;
    unsigned *scratch[2]; /* by whether it is carried, and operation: its scratch stream */
    GArray *needed_until; /* unsigned, by scratch stream: the last use of what it holds */
} Splitter;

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
    return splitter->line->place[index] >= from && splitter->line->place[index] < to;
}

/* `copies` tells, by whether it is carried and by operation, where the phase has a value. */
static void add_operation(const Splitter *splitter, unsigned index, unsigned from, Body *phase,
                          unsigned *copies[2])
{
    BodyOp op = *body_op(splitter->body, index);
    for (Use *use = op.in; use < op.in + VEAL_OPERANDS; use++) {
        if (use->op == NO_OP ||
            (!splitter->line->is_free[use->op] && splitter->line->place[use->op] >= from))
            continue;
        unsigned *copy = &copies[use->is_carried][use->op];
        if (*copy == NO_OP)
            *copy = body_add(phase, splitter->line->is_free[use->op]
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
    *AT(streams, unsigned, stream) = splitter->line->last_use[value.is_carried][value.op];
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

/* Points the operands of an operation's copy at the values of its own phase. */
static void connect_operands(const Splitter *splitter, BodyOp *copy, unsigned from, unsigned to,
                             unsigned *copies[2])
{
    for (Use *use = copy->in; use < copy->in + VEAL_OPERANDS; use++) {
        if (use->op == NO_OP)
            continue;
        if (lies_within(splitter, use->op, from, to))
            use->op = copies[false][use->op];
        else
            *use = (Use){copies[use->is_carried][use->op], false};
    }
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
        connect_operands(splitter, body_op(phase, copies[false][index]), from, to, copies);
        for (unsigned carried = 0; carried < 2; carried++) {
            if (splitter->line->last_use[carried][index] >= to) {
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

typedef struct {
    double simple; /* integer operations that a CCA can do too */
    double hard;   /* those that it cannot */
    double floats, loads, stores, indexes;
} Demand;

static Demand demand_of(const Body *phase)
{
    Demand demand = {0};
    FOR_EACH (BodyOp, op, phase->ops) {
        demand.simple += op->code <= VEAL_OP_SLT;
        demand.hard += op->code > VEAL_OP_SLT && op->code < VEAL_FLOAT;
        demand.floats += op->code == VEAL_FLOAT;
        demand.loads += op->code == VEAL_LOAD;
        demand.stores += op->code == VEAL_STORE;
        demand.indexes += body_op_is_indexed(op);
    }
    return demand;
}

/* Hopeful, since the mapper is only asked about the phases that look best. */
static double guess_cost(const Body *phase, const VealGeometry *geometry)
{
    enum { PORTS = 4, OPS_IN_GROUP = 2 };
    Demand demand = demand_of(phase);
    const double bounds[] = {
        demand.hard / geometry->integer_units,
        (demand.simple + demand.hard) / (geometry->integer_units + OPS_IN_GROUP * geometry->ccas),
        demand.floats / MAX(geometry->float_units, 1),
        (demand.loads + demand.stores) / PORTS,
        demand.stores / geometry->store_generators,
        demand.indexes / veal_index_units(geometry),
    };
    double interval = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(bounds); i++)
        interval = MAX(interval, ceil(bounds[i]));
    bool fits = demand.loads <= geometry->load_streams &&
                demand.stores <= geometry->store_streams && interval <= geometry->max_interval;
    return fits ? cost_at(phase, interval) : INFINITY;
}

/* By first and last cut. */
static double *guess_costs(const Splitter *splitter)
{
    unsigned count = splitter->line->cuts->len;
    size_t pairs = (size_t)count * count;
    double *costs = g_new(double, pairs);
    for (unsigned first = 0; first < count; first++) {
        for (unsigned last = first + 1; last < count; last++) {
            unsigned from = *AT(splitter->line->cuts, unsigned, first);
            unsigned to = *AT(splitter->line->cuts, unsigned, last);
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
    for (unsigned first = 0; first + 1 < splitter->line->cuts->len; first = next[first])
        g_ptr_array_add(phases, make_phase(splitter, *AT(splitter->line->cuts, unsigned, first),
                                           *AT(splitter->line->cuts, unsigned, next[first])));
    return phases;
}

/* Replaces the guesses along the cheapest way by what the mapper says, until that way holds none.
 * When the tries run out, only what has been tried counts. */
static GPtrArray *choose_phases(const Splitter *splitter, VealHints hints)
{
    size_t count = splitter->line->cuts->len;
    size_t pairs = count * count;
    g_autofree double *costs = guess_costs(splitter);
    g_autofree bool *is_tried = g_new0(bool, pairs);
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
        for (size_t pair = 0; tries >= MAX_TRIES && pair < pairs; pair++)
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
    g_auto(Line) line = line_up(body);
    g_autofree unsigned *scratch = g_new0(unsigned, 2 * (size_t)count);
    g_autoptr(GArray) needed_until = ARRAY_OF(unsigned);
    Splitter splitter = {body, geometry, &line, {scratch, scratch + count}, needed_until};
    GPtrArray *phases = choose_phases(&splitter, hints);
    *scratch_words = needed_until->len * VEAL_STRIP;
    return phases;
}
