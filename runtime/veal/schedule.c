/* Swing modulo scheduling at one interval. Each task goes as close as it can to its neighbours that
 * are already placed, and nothing is ever taken back.
 *
 * A task knows only what it needs, not who needs it. Once it is placed, it therefore tells those
 * values when they are due. */
#include "runtime/veal/mapper.h"

/* Times start here, since tasks are also placed before the first one. */
enum { ORIGIN = 2048, UNBOUNDED = 2 * ORIGIN };

/* The modulo reservation table: for each unit, the set of cycles that are taken. */
typedef struct {
    uint32_t integer[VEAL_MAX_INTEGER_UNITS], cca[VEAL_MAX_CCAS], port[MAPPER_PORTS], decide;
    uint32_t index[VEAL_MAX_INDEX_UNITS];
    struct {
        uint32_t issues, results;
    } floats[VEAL_MAX_FLOAT_UNITS];
    uint8_t streams[2][VEAL_MAX_GENERATORS]; /* taken on each generator of loads, and of stores */
} Reservations;
_Static_assert(sizeof(Reservations) <= MAPPER_SPARE_BYTES, "it lies in the spare workspace");
_Static_assert(MAPPER_PORTS == VEAL_MAX_INDEX_UNITS, "they are cleared together");

/* The times that a task may have, in the order in which to try them. */
typedef struct {
    int time, step;
    int left; /* after this one; negative if there is none */
    unsigned cycle;
} Span;

/* A value that is not placed yet gives no time above 0. */
static inline int earliest_time(const Mapper *mapper, const VealTask *task)
{
    const Value *values = mapper->values;
    int back = -(int)mapper->interval;
    int early = 0;
    const VealNeed *need = task->needs;
    for (unsigned left = task->placed_count; left > 0; left--, need++) {
        int time = values[need->value].ready + need->distance * back;
        early = time > early ? time : early;
    }
    for (unsigned left = task->wait_count; left > 0; left--) {
        need = &task->needs[task->operand_count + left - 1];
        int time = values[need->value].ready + need->distance * back - need->lead;
        early = time > early ? time : early;
    }
    return early;
}

static inline Span span_of(const Mapper *mapper, const VealTask *task)
{
    int early = earliest_time(mapper, task);
    int due = mapper->values[task->out[0]].due;
    if (task->unit == VEAL_UNIT_CCA && mapper->values[task->out[1]].due < due)
        due = mapper->values[task->out[1]].due;
    int late = due - task->latency;
    Span span = {early, 1, late - early, 0};
    /* To keep close to a task of another iteration would leave no room for those in between. */
    if (!task->follows && due != UNBOUNDED) {
        span.time = late;
        span.step = -1;
    } else if (early == 0) {
        span.time = ORIGIN + task->depth;
    }
    if (span.left >= (int)mapper->interval)
        span.left = (int)mapper->interval - 1;
    span.cycle = mapper_cycle(mapper, (unsigned)span.time);
    return span;
}

static inline void advance(const Mapper *mapper, Span *span)
{
    span->left--;
    span->time += span->step;
    span->cycle += (unsigned)span->step;
    if (span->cycle >= mapper->interval)
        span->cycle = span->step > 0 ? 0 : mapper->interval - 1;
}

/* Units fill from the first on, so a cycle is full once the last of them is taken. */
static inline unsigned take_unit(const Mapper *mapper, uint32_t *units, unsigned count, Span *span)
{
    uint32_t full = units[count - 1];
    while (full >> span->cycle & 1 && span->left >= 0)
        advance(mapper, span);
    if (span->left < 0)
        return VEAL_NONE;
    unsigned unit = 0;
    while (units[unit] >> span->cycle & 1)
        unit++;
    units[unit] |= 1U << span->cycle;
    return unit;
}

/* The generators of loads take the ports from the first on, and those of stores from the last. */
static inline __attribute__((always_inline)) bool
take_stream(const Mapper *mapper, bool stores, const VealTask *task, Span *span, Value *value)
{
    const VealGeometry *geometry = mapper->geometry;
    Reservations *table = mapper->spare;
    unsigned count = stores ? geometry->store_generators : geometry->load_generators;
    unsigned streams = stores ? geometry->store_streams : geometry->load_streams;
    unsigned index_units =
        task->detail >> (VEAL_HEAD_DETAIL + VEAL_DETAIL_INDEXED) ? veal_index_units(geometry) : 0;
    uint8_t *taken = table->streams[stores];
    for (; span->left >= 0; advance(mapper, span)) {
        if (index_units && table->index[index_units - 1] >> span->cycle & 1)
            continue;
        for (unsigned generator = 0; generator < count; generator++) {
            uint32_t *port = &table->port[(stores ? ~generator : generator) % MAPPER_PORTS];
            if (*port >> span->cycle & 1 || taken[generator] * count >= streams)
                continue;
            *port |= 1U << span->cycle;
            value->unit = (uint8_t)generator;
            value->slot = taken[generator]++;
            value->source = (uint8_t)(VEAL_FROM_STREAM + VEAL_MAX_SLOTS * generator + value->slot);
            if (index_units)
                value->slot += VEAL_MAX_SLOTS * take_unit(mapper, table->index, index_units, span);
            return true;
        }
    }
    return false;
}

/* A unit's pipelines differ in length, and share one port for their results. The first unit is
 * tried last, since some operations can have no other. Returns the time, or 0. */
static __attribute__((noinline)) int take_float(const Mapper *mapper, const VealTask *task,
                                                Span span)
{
    Reservations *table = mapper->spare;
    Value *value = &mapper->values[task->out[0]];
    unsigned count = task->unit == VEAL_UNIT_FIRST_FLOAT ? 1 : mapper->geometry->float_units;
    bool is_long = task->latency > 1;
    for (; span.left >= 0; advance(mapper, &span)) {
        uint32_t issue = 1U << span.cycle;
        uint32_t result = (uint32_t)is_long << mapper_cycle(mapper, span.cycle + task->latency);
        for (unsigned unit = count; unit-- > 0;) {
            if (table->floats[unit].issues & issue || table->floats[unit].results & result)
                continue;
            table->floats[unit].issues |= issue;
            table->floats[unit].results |= result;
            value->unit = (uint8_t)unit;
            value->source = (uint8_t)(VEAL_FROM_FLOAT_RESULT + 2 * unit + is_long);
            return span.time;
        }
    }
    return 0;
}

/* Moves the span on to a time at which the task finds a unit. */
static inline bool reserve(const Mapper *mapper, const VealTask *task, Span *span)
{
    const VealGeometry *geometry = mapper->geometry;
    Reservations *table = mapper->spare;
    Value *value = &mapper->values[task->out[0]];
    unsigned unit = 0;
    if (task->unit <= VEAL_UNIT_DIVIDER) {
        unit = take_unit(mapper, table->integer,
                         task->unit == VEAL_UNIT_DIVIDER ? 1 : geometry->integer_units, span);
        value->source = (uint8_t)(VEAL_FROM_RESULT + 2 * unit + (task->latency > 1));
    } else if (task->unit == VEAL_UNIT_CCA) {
        unit = take_unit(mapper, table->cca, geometry->ccas, span);
        unsigned source = VEAL_FROM_RESULT + 2 * (geometry->integer_units + unit);
        mapper->values[task->out[1]].source = (uint8_t)(source + 1);
        value->source = (uint8_t)source;
    } else if (task->unit == VEAL_UNIT_DECIDE) {
        unit = take_unit(mapper, &table->decide, 1, span);
    } else if (task->unit == VEAL_UNIT_LOAD) {
        return take_stream(mapper, false, task, span, value);
    } else if (task->unit == VEAL_UNIT_STORE) {
        return take_stream(mapper, true, task, span, value);
    } else if (task->unit != VEAL_UNIT_NONE) {
        span->time = take_float(mapper, task, *span);
        return span->time;
    }
    value->unit = (uint8_t)unit;
    return span->left >= 0;
}

static inline void announce(const Mapper *mapper, const VealTask *task, int time)
{
    Value *values = mapper->values;
    int interval = (int)mapper->interval;
    const VealNeed *need = task->needs;
    values[task->out[0]].ready = values[task->out[1]].ready = time + task->latency;
    for (unsigned left = task->operand_count; left > 0; left--, need++) {
        Value *value = &values[need->value];
        int use = time + need->distance * interval;
        if (use < value->due)
            value->due = use;
        if (use > value->last_use)
            value->last_use = use;
    }
    for (unsigned left = task->wait_count; left > 0; left--) {
        need = &task->needs[task->operand_count + left - 1];
        int due = time + need->distance * interval + need->lead;
        if (due < values[need->value].due)
            values[need->value].due = due;
    }
}

static void clear_schedule(const Mapper *mapper)
{
    const VealGeometry *geometry = mapper->geometry;
    Reservations *table = mapper->spare;
    for (unsigned unit = geometry->integer_units; unit-- > 0;)
        table->integer[unit] = 0;
    for (unsigned unit = geometry->ccas; unit-- > 0;)
        table->cca[unit] = 0;
    for (unsigned port = 0; port < MAPPER_PORTS; port++)
        table->port[port] = table->index[port] = 0;
    for (unsigned generator = 0; generator < VEAL_MAX_GENERATORS; generator++)
        table->streams[0][generator] = table->streams[1][generator] = 0;
    for (unsigned unit = mapper->phase->float_ops ? geometry->float_units : 0; unit-- > 0;)
        table->floats[unit].issues = table->floats[unit].results = 0;
    table->decide = 0;
    Value *value = mapper->values;
    for (const Value *gate = value + mapper->phase->value_count; value <= gate; value++) {
        value->ready = value->last_use = 0;
        value->due = UNBOUNDED;
        value->registers = 0;
    }
}

/* An iteration lasts from its first task until all its results are there. */
bool schedule_tasks(Mapper *mapper)
{
    clear_schedule(mapper);
    int start = UNBOUNDED;
    int end = 0;
    for (const VealTask *task = mapper->hints.agenda; task != mapper->hints.end;
         task = veal_task_beyond(task)) {
        task = mapper_task_to_run(mapper, task);
        Span span = span_of(mapper, task);
        if (!reserve(mapper, task, &span))
            return false;
        announce(mapper, task, span.time);
        if (task->unit == VEAL_UNIT_NONE)
            continue;
        start = span.time < start ? span.time : start;
        end = span.time + task->latency > end ? span.time + task->latency : end;
    }
    mapper->start = start;
    mapper->stages = end > start ? mapper_stage(mapper, (unsigned)(end - start - 1)) + 1 : 1;
    return mapper->stages <= VEAL_MAX_STAGES;
}
