/* Swing modulo scheduling at one interval. Each task goes as close as it can to its neighbours that
 * are already placed, and nothing is ever taken back. */
#include "runtime/veal/mapper.h"

/* Times start here, since tasks are also placed before the first one. */
enum { ORIGIN = 2048, UNBOUNDED = 2 * ORIGIN };

/* The modulo reservation table: for each unit, the set of cycles that are taken. */
typedef struct {
    uint32_t integer[VEAL_MAX_INTEGER_UNITS], cca[VEAL_MAX_CCAS], port[MAPPER_PORTS], decide;
    uint8_t streams[2][VEAL_MAX_GENERATORS]; /* taken on each generator of loads, and of stores */
} Reservations;
_Static_assert(sizeof(Reservations) <= MAPPER_SPARE_BYTES, "it lies in the spare workspace");

static bool take_unit(uint32_t *units, unsigned count, uint32_t cycle, Task *task)
{
    for (unsigned unit = 0; unit < count; unit++) {
        if (!(units[unit] & cycle)) {
            units[unit] |= cycle;
            task->unit = (uint8_t)unit;
            return true;
        }
    }
    return false;
}

/* The generators of loads take the ports from the first on, and those of stores from the last. */
static bool take_stream(const VealGeometry *geometry, Reservations *table, uint32_t cycle,
                        Task *task)
{
    bool stores = task->kind == UNIT_STORE;
    unsigned count = stores ? geometry->store_generators : geometry->load_generators;
    unsigned streams = stores ? geometry->store_streams : geometry->load_streams;
    for (unsigned generator = 0; generator < count; generator++) {
        uint32_t *port = &table->port[(stores ? ~generator : generator) % MAPPER_PORTS];
        uint8_t *taken = &table->streams[stores][generator];
        if (!(*port & cycle) && *taken * count < streams) {
            *port |= cycle;
            task->unit = (uint8_t)generator;
            task->slot = (*taken)++;
            return true;
        }
    }
    return false;
}

static bool reserve(const VealGeometry *geometry, Reservations *table, uint32_t cycle, Task *task)
{
    unsigned kind = task->kind;
    if (kind <= UNIT_DIVIDER)
        return take_unit(table->integer, kind == UNIT_DIVIDER ? 1 : geometry->integer_units, cycle,
                         task);
    if (kind == UNIT_CCA)
        return take_unit(table->cca, geometry->ccas, cycle, task);
    if (kind == UNIT_DECIDE)
        return take_unit(&table->decide, 1, cycle, task);
    return kind == UNIT_NONE || take_stream(geometry, table, cycle, task);
}

static bool place_task(const Mapper *mapper, Reservations *table, unsigned index)
{
    Task *task = &mapper->tasks[index];
    int interval = (int)mapper->interval;
    int early = 0;
    int late = UNBOUNDED;
    bool follows = false; /* a placed task of its own iteration */
    FOR_EACH_DEPENDENCE(edge, mapper, index, in)
    {
        const Task *before = &mapper->tasks[edge->from];
        int time = before->time + edge->latency - edge->distance * interval;
        if (before->is_placed) {
            early = time > early ? time : early;
            follows |= edge->distance == 0;
        }
    }
    FOR_EACH_DEPENDENCE(edge, mapper, index, out)
    {
        const Task *after = &mapper->tasks[edge->to];
        int time = after->time - edge->latency + edge->distance * interval;
        late = after->is_placed && time < late ? time : late;
    }
    if (early == 0 && late == UNBOUNDED)
        early = ORIGIN + task->earliest;

    /* To keep close to a task of another iteration would leave no room for those in between. */
    bool goes_up = !follows && late != UNBOUNDED;
    int time = goes_up ? late : early;
    for (int tries = 0; tries < interval && time >= early && time <= late; tries++) {
        if (reserve(mapper->geometry, table, 1U << mapper_cycle(mapper, (unsigned)time), task)) {
            task->time = (int16_t)time;
            task->is_placed = true;
            return true;
        }
        time += goes_up ? -1 : 1;
    }
    return false;
}

static void clear_reservations(const VealGeometry *geometry, Reservations *table)
{
    for (unsigned unit = 0; unit < geometry->integer_units; unit++)
        table->integer[unit] = 0;
    for (unsigned unit = 0; unit < geometry->ccas; unit++)
        table->cca[unit] = 0;
    for (unsigned port = 0; port < MAPPER_PORTS; port++)
        table->port[port] = 0;
    for (unsigned generator = 0; generator < VEAL_MAX_GENERATORS; generator++)
        table->streams[0][generator] = table->streams[1][generator] = 0;
    table->decide = 0;
}

/* Moves the first task to time 0. An iteration lasts until all its results are there. */
static bool count_stages(Mapper *mapper)
{
    int first = UNBOUNDED;
    int end = 0;
    for (unsigned next = 0; next < mapper->task_count; next++) {
        const Task *task = &mapper->tasks[mapper->sorted[next]];
        if (task->kind == UNIT_NONE)
            continue;
        first = task->time < first ? task->time : first;
        end = task->time + task->latency > end ? task->time + task->latency : end;
    }
    for (unsigned next = 0; next < mapper->task_count; next++)
        mapper->tasks[mapper->sorted[next]].time -= (int16_t)first;
    mapper->stages = end > first ? mapper_stage(mapper, (unsigned)(end - first - 1)) + 1 : 1;
    return mapper->stages <= VEAL_MAX_STAGES;
}

bool schedule_tasks(Mapper *mapper)
{
    Reservations *table = (Reservations *)mapper->spare;
    clear_reservations(mapper->geometry, table);
    for (unsigned next = 0; next < mapper->task_count; next++)
        mapper->tasks[mapper->sorted[next]].is_placed = false;
    for (unsigned next = 0; next <= mapper->gate; next++) {
        unsigned task = mapper->homes[mapper->priority[next]].task;
        if (!mapper->tasks[task].is_placed && !place_task(mapper, table, task))
            return false;
    }
    return count_stages(mapper);
}
