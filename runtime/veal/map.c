/* The order of the mapper's passes. */
#include "runtime/veal/mapper.h"

unsigned veal_workspace_bytes(const VealPhase *phase)
{
    return hints_workspace_bytes(phase) + (phase->value_count + 1U) * sizeof(Value) +
           MAPPER_SPARE_BYTES;
}

static unsigned most_shifts(unsigned ops)
{
    return ops < VEAL_MAX_INTERVAL ? ops : VEAL_MAX_INTERVAL;
}

unsigned veal_most_records(const VealPhase *phase, void *workspace)
{
    enum { OF_A_GROUP = 4, OF_A_RUN = 2 };
    Hints hints;
    hints_get(&hints, phase, workspace);
    unsigned count = OF_A_RUN + phase->value_count + phase->indexes + (phase->exceptions ? 2 : 0);
    for (const VealOp *op = veal_ops(phase); op < veal_ops(phase) + phase->op_count; op++) {
        bool has_stream = op->code == VEAL_LOAD || op->code == VEAL_STORE;
        count += (has_stream || op->argument) + (op->stride_argument != 0) + op->is_result;
    }
    for (unsigned leaf = phase->op_count; leaf < phase->value_count; leaf++)
        count += veal_ops(phase)[leaf].high_argument != 0;
    for (const VealGroup *group = hints.groups; group < hints.groups + hints.group_count; group++)
        count += group->size < OF_A_GROUP ? OF_A_GROUP - group->size : 0;
    return count + most_shifts(phase->integer_ops) + most_shifts(phase->float_ops);
}

static unsigned ports_of(unsigned generators)
{
    return generators < MAPPER_PORTS ? generators : MAPPER_PORTS;
}

static bool ports_suffice(const VealPhase *phase, const VealGeometry *geometry, unsigned interval)
{
    return phase->indexes <= interval * veal_index_units(geometry) &&
           phase->loads <= interval * ports_of(geometry->load_generators) &&
           phase->stores <= interval * ports_of(geometry->store_generators) &&
           phase->loads + phase->stores <=
               interval * ports_of(geometry->load_generators + geometry->store_generators);
}

static bool float_units_suffice(const VealPhase *phase, const VealGeometry *geometry,
                                unsigned interval)
{
    return phase->float_ops <= interval * geometry->float_units &&
           phase->first_float_ops <= interval;
}

/* Returns ResMII, or 0 if the geometry has no such interval. The CCAs get the largest groups, and
 * single operations only while the integer units are full. */
static unsigned choose_groups(Mapper *mapper)
{
    const VealPhase *phase = mapper->phase;
    const VealGeometry *geometry = mapper->geometry;
    const VealGroup *groups = mapper->hints.groups;
    unsigned left = phase->integer_ops;
    unsigned used = 0;
    for (unsigned interval = 1; interval <= geometry->max_interval; interval++) {
        unsigned room = interval * geometry->integer_units;
        while (used < mapper->hints.group_count && used < interval * geometry->ccas)
            left -= groups[used++].size;
        if (left > room || phase->divisions > interval ||
            !ports_suffice(phase, geometry, interval) ||
            !float_units_suffice(phase, geometry, interval))
            continue;
        for (; used > 0 && groups[used - 1].size == 1 && left < room; left++)
            used--;
        mapper->groups_used = used;
        return interval;
    }
    return 0;
}

static VealVerdict find_schedule(Mapper *mapper, VealMapping *mapping)
{
    const VealGeometry *geometry = mapper->geometry;
    if (mapper->phase->loads > geometry->load_streams ||
        mapper->phase->stores > geometry->store_streams)
        return VEAL_TOO_MANY_STREAMS;
    mapping->resource_interval = choose_groups(mapper);
    if (!mapping->resource_interval)
        return VEAL_TOO_MANY_OPS;
    unsigned interval = hints_recurrence(&mapper->hints, mapper->groups_used);
    mapping->least_interval =
        interval > mapping->resource_interval ? interval : mapping->resource_interval;

    VealVerdict verdict = VEAL_LONG_RECURRENCE;
    for (interval = mapping->least_interval; interval <= geometry->max_interval; interval++) {
        mapper->interval = interval;
        mapper->reciprocal = ((1U << 17) + interval - 1) / interval;
        verdict = VEAL_NO_SCHEDULE;
        if (!schedule_tasks(mapper))
            continue;
        verdict = VEAL_TOO_MANY_REGISTERS;
        if (registers_assign(mapper))
            return VEAL_MAPPED;
    }
    return verdict;
}

VealMapping veal_map_phase(const VealPhase *phase, const VealGeometry *geometry, void *workspace,
                           uint32_t *records)
{
    Mapper mapper;
    VealMapping mapping;
    mapping.resource_interval = mapping.least_interval = 0;
    mapping.interval = mapping.stages = mapping.record_count = 0;
    mapper.geometry = geometry;
    mapper.phase = phase;
    mapper.values = hints_get(&mapper.hints, phase, workspace);
    mapper.spare = mapper.values + phase->value_count + 1;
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
