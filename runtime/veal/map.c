/* The order of the mapper's passes. */
#include "runtime/veal/mapper.h"

/* Each operation depends on its operands and on the gate, or the gate on it. */
static unsigned most_dependences(const VealPhase *phase)
{
    return (VEAL_OPERANDS + 1U) * phase->op_count + phase->order_count;
}

unsigned veal_workspace_bytes(const VealPhase *phase)
{
    enum { ROUNDING = 64 };
    unsigned by_task = sizeof(Task) + 1;
    if (phase->hints != VEAL_HINTS_STATIC)
        by_task += sizeof(VealGroup) + sizeof(TaskSet) + 2 * sizeof(int16_t) + 4;
    return (phase->op_count + 1U) * by_task + (phase->value_count + 1U) * sizeof(Home) +
           most_dependences(phase) * sizeof(Dependence) + MAPPER_SPARE_BYTES + ROUNDING;
}

void *mapper_take(Mapper *mapper, unsigned bytes)
{
    void *taken = mapper->spare;
    mapper->spare += (bytes + 3) & ~3U;
    return taken;
}

void mapper_init(Mapper *mapper, const VealPhase *phase, void *workspace)
{
    unsigned count = phase->op_count + 1U;
    mapper->phase = phase;
    mapper->ops = veal_ops(phase);
    mapper->gate = phase->op_count;
    mapper->spare = workspace;
    mapper->tasks = mapper_take(mapper, count * sizeof(Task));
    mapper->homes = mapper_take(mapper, (phase->value_count + 1U) * sizeof(Home));
    mapper->sorted = mapper_take(mapper, count);
    mapper->dependences = mapper_take(mapper, most_dependences(phase) * sizeof(Dependence));
    if (phase->hints == VEAL_HINTS_STATIC) {
        mapper->group_count = phase->group_count;
        mapper->groups = (const VealGroup *)(veal_orders(phase) + phase->order_count);
        mapper->group_of = (const uint8_t *)(mapper->groups + phase->group_count);
        mapper->priority = mapper->group_of + phase->op_count;
        return;
    }
    groups_find(mapper);
    if (phase->hints == VEAL_HINTS_HEIGHT)
        priority_by_height(mapper);
    else
        priority_by_swing(mapper);
}

unsigned veal_most_records(const VealPhase *phase, void *workspace)
{
    enum { OF_A_GROUP = 4, OF_A_RUN = 2 };
    Mapper mapper;
    mapper_init(&mapper, phase, workspace);
    unsigned count = OF_A_RUN + phase->value_count;
    unsigned results = 0;
    for (const VealOp *op = mapper.ops; op < mapper.ops + mapper.gate; op++) {
        bool has_stream = op->code == VEAL_LOAD || op->code == VEAL_STORE;
        count += (has_stream || op->argument) + (op->stride_argument != 0) + op->is_result;
        results += op->code < VEAL_LOAD;
    }
    for (const VealGroup *group = mapper.groups; group < mapper.groups + mapper.group_count;
         group++)
        count += group->size < OF_A_GROUP ? OF_A_GROUP - group->size : 0;
    return count + (results < VEAL_MAX_INTERVAL ? results : VEAL_MAX_INTERVAL); /* the shifts */
}

typedef struct {
    unsigned integer, divisions, loads, stores;
} Demand;

static Demand demand_of(const Mapper *mapper)
{
    Demand demand = {0, 0, 0, 0};
    for (const VealOp *op = mapper->ops; op < mapper->ops + mapper->gate; op++) {
        demand.integer += op->code < VEAL_LOAD;
        demand.divisions += op->code == VEAL_OP_UDIV || op->code == VEAL_OP_SDIV;
        demand.loads += op->code == VEAL_LOAD;
        demand.stores += op->code == VEAL_STORE;
    }
    return demand;
}

static unsigned ports_of(unsigned generators)
{
    return generators < MAPPER_PORTS ? generators : MAPPER_PORTS;
}

/* Gives the CCAs the largest groups, and single operations only while the integer units are full.
 * Returns whether the units then suffice. */
static bool choose_groups(Mapper *mapper, const Demand *demand, unsigned interval)
{
    const VealGeometry *geometry = mapper->geometry;
    unsigned room = interval * geometry->integer_units;
    unsigned left = demand->integer;
    unsigned used = 0;
    while (used < mapper->group_count && used < interval * geometry->ccas &&
           (mapper->groups[used].size > 1 || left > room))
        left -= mapper->groups[used++].size;
    mapper->groups_used = used;
    return left <= room && demand->divisions <= interval &&
           demand->loads <= interval * ports_of(geometry->load_generators) &&
           demand->stores <= interval * ports_of(geometry->store_generators) &&
           demand->loads + demand->stores <=
               interval * ports_of(geometry->load_generators + geometry->store_generators);
}

static VealVerdict find_schedule(Mapper *mapper, VealMapping *mapping)
{
    const VealGeometry *geometry = mapper->geometry;
    Demand demand = demand_of(mapper);
    if (demand.loads > geometry->load_streams || demand.stores > geometry->store_streams)
        return VEAL_TOO_MANY_STREAMS;
    unsigned interval = 1;
    while (!choose_groups(mapper, &demand, interval))
        if (++interval > geometry->max_interval)
            return VEAL_TOO_MANY_OPS;
    mapping->resource_interval = interval;
    tasks_build(mapper);
    mapping->least_interval = tasks_least_interval(mapper, interval, 0);

    VealVerdict verdict = VEAL_LONG_RECURRENCE;
    for (interval = mapping->least_interval; interval <= geometry->max_interval; interval++) {
        mapper->interval = interval;
        mapper->reciprocal = ((1U << 17) + interval - 1) / interval;
        verdict = VEAL_NO_SCHEDULE;
        if (!schedule_tasks(mapper))
            continue;
        verdict = VEAL_TOO_MANY_REGISTERS;
        mapping->registers = registers_assign(mapper);
        if (mapping->registers != VEAL_NONE)
            return VEAL_MAPPED;
    }
    return verdict;
}

VealMapping veal_map_phase(const VealPhase *phase, const VealGeometry *geometry, void *workspace,
                           uint32_t *records)
{
    Mapper mapper;
    VealMapping mapping;
    mapping.resource_interval = mapping.least_interval = mapping.registers = 0;
    mapping.interval = mapping.stages = mapping.record_count = 0;
    mapper.geometry = geometry;
    mapper_init(&mapper, phase, workspace);
    mapping.verdict = find_schedule(&mapper, &mapping);
    if (mapping.verdict == VEAL_MAPPED) {
        mapping.interval = mapper.interval;
        mapping.stages = mapper.stages;
        mapping.record_count =
            (unsigned)(records_write(&mapper, records) - records) / VEAL_RECORD_WORDS;
    }
    return mapping;
}

unsigned veal_fixed_steps(const VealMapping *mapping)
{
    enum { FETCH_STEPS = 14 };
    return FETCH_STEPS + mapping->record_count + (mapping->stages - 1) * mapping->interval;
}

uint32_t veal_map_loop(const VealLoop *loop, const VealGeometry *geometry, void *workspace,
                       uint32_t *records)
{
    unsigned each = 0;
    unsigned fixed = 0;
    const VealPhase *phase = (const VealPhase *)(loop + 1);
    for (unsigned p = 0; p < loop->phase_count; p++, phase = veal_next_phase(phase)) {
        VealMapping mapping = veal_map_phase(phase, geometry, workspace, records);
        if (mapping.verdict != VEAL_MAPPED)
            return VEAL_NEVER_PAYS;
        records += mapping.record_count * VEAL_RECORD_WORDS;
        each += mapping.interval * loop->rolling * geometry->clock_divider;
        fixed += veal_fixed_steps(&mapping) * geometry->clock_divider;
    }
    records[0] = VEAL_RECORD_END << VEAL_HEAD_KIND;
    if (each >= loop->software_cycles)
        return VEAL_NEVER_PAYS;
    uint32_t least = (loop->entry_cycles + fixed) / (loop->software_cycles - each) + 1;
    return loop->phase_count > 1 && least > VEAL_STRIP ? VEAL_NEVER_PAYS : least;
}
