/* Writes a scheduled phase as the records of control.h. */
#include "runtime/veal/mapper.h"

static uint32_t *put(uint32_t *record, unsigned kind, unsigned unit, unsigned cycle, unsigned low,
                     uint32_t x, uint32_t y)
{
    record[0] = kind << VEAL_HEAD_KIND | unit << VEAL_HEAD_UNIT | cycle << VEAL_HEAD_CYCLE | low;
    record[1] = x;
    record[2] = y;
    return record + VEAL_RECORD_WORDS;
}

static unsigned result_source(const Mapper *mapper, unsigned op)
{
    const Task *task = &mapper->tasks[mapper->homes[op].task];
    if (task->kind != UNIT_CCA)
        return 2U * task->unit + (task->latency > 1);
    return 2U * (mapper->geometry->integer_units + task->unit) + (mapper->homes[op].task != op);
}

static unsigned source_of(const Mapper *mapper, unsigned value, int time)
{
    if (value >= mapper->gate)
        return VEAL_FROM_REGISTER + mapper->homes[value + 1].first_register;
    const Home *home = &mapper->homes[value];
    const Task *task = &mapper->tasks[home->task];
    if (task->kind == UNIT_LOAD)
        return VEAL_FROM_STREAM + VEAL_MAX_SLOTS * task->unit + task->slot;
    if (home->register_count == 0)
        return VEAL_FROM_RESULT + result_source(mapper, value);
    return VEAL_FROM_REGISTER + home->first_register +
           mapper_stage(mapper, (unsigned)(time - home->ready));
}

/* Returns the operands as the bytes of a word. */
static uint32_t pack_operands(const Mapper *mapper, unsigned task, uint32_t immediates[2])
{
    Inputs inputs = tasks_inputs(mapper, task);
    uint32_t packed = 0;
    immediates[0] = immediates[1] = 0;
    for (unsigned i = 0; i < inputs.count; i++) {
        unsigned value = inputs.in[i];
        if (value == VEAL_NONE)
            continue;
        unsigned source = mapper->ops[value].code == VEAL_CONSTANT
                              ? registers_constant_source(mapper, inputs, i)
                              : VEAL_NONE;
        int time = mapper->tasks[task].time + (inputs.carried >> i & 1 ? (int)mapper->interval : 0);
        if (source == VEAL_NONE)
            source = source_of(mapper, value, time);
        else if (source > 1)
            immediates[source - 2] = mapper->ops[value].number;
        packed |= source << 8 * i;
    }
    return packed;
}

static uint32_t destination_of(const Mapper *mapper, unsigned op)
{
    if (op == VEAL_NONE || mapper->homes[op].register_count == 0)
        return 0;
    return VEAL_FROM_REGISTER + mapper->homes[op].first_register;
}

static uint32_t cell_word(const uint8_t *cells)
{
    return cells[0] | cells[1] << 8 | cells[2] << 16 | (uint32_t)cells[3] << 24;
}

static uint32_t *put_stream(const Task *task, const VealOp *op, unsigned unit, uint32_t *next)
{
    next = put(next, VEAL_RECORD_ADDRESS, unit, task->slot, op->argument, op->number, op->stride);
    if (op->stride_argument)
        next = put(next, VEAL_RECORD_STRIDE, unit, task->slot, op->stride_argument, 0, 0);
    return next;
}

static uint32_t *put_task(const Mapper *mapper, unsigned index, uint32_t *next)
{
    const Task *task = &mapper->tasks[index];
    const VealOp *op = &mapper->ops[index];
    unsigned time = (unsigned)task->time;
    unsigned cycle = mapper_cycle(mapper, time);
    unsigned stage = mapper_stage(mapper, time);
    unsigned unit = task->unit;
    uint32_t immediates[2];
    uint32_t operands = pack_operands(mapper, index, immediates);
    if (task->kind <= UNIT_DIVIDER)
        return put(next, VEAL_RECORD_INTEGER, unit, cycle, stage | op->code << VEAL_HEAD_DETAIL,
                   operands | destination_of(mapper, index) << 24, immediates[0]);
    if (task->kind == UNIT_CCA) {
        const VealGroup *group = &mapper->groups[mapper->group_of[index]];
        const uint8_t *cells = group->cells;
        if (immediates[0])
            next = put(next, VEAL_RECORD_IMMEDIATES, unit, cycle, 0, immediates[0], immediates[1]);
        next = put(next, VEAL_RECORD_LOW_CELLS, unit, cycle, 0, cell_word(cells),
                   cell_word(cells + 4));
        next = put(next, VEAL_RECORD_HIGH_CELLS, unit, cycle, 0, cell_word(cells + 8),
                   cell_word(cells + 12));
        return put(next, VEAL_RECORD_CCA, unit, cycle, stage, operands,
                   destination_of(mapper, index) | destination_of(mapper, group->out[1]) << 8);
    }
    if (task->kind == UNIT_DECIDE)
        return put(next, VEAL_RECORD_DECIDE, 0, cycle, stage | op->detail << VEAL_HEAD_DETAIL,
                   operands, 0);
    unit += task->kind == UNIT_STORE ? VEAL_STORE_GENERATORS : 0;
    unsigned detail = op->detail | (unsigned)task->slot << VEAL_DETAIL_SLOT;
    return put(put_stream(task, op, unit, next), VEAL_RECORD_ACCESS, unit, cycle,
               stage | detail << VEAL_HEAD_DETAIL,
               operands | mapper_stage(mapper, time + VEAL_ANSWER_STEP) << 24, 0);
}

/* A value shifts along in the step in which its unit writes the next one. */
static uint32_t *put_shifts(const Mapper *mapper, uint32_t *next)
{
    uint32_t *first = next;
    for (const Home *home = mapper->homes; home < mapper->homes + mapper->gate; home++) {
        if (home->register_count < 2)
            continue;
        unsigned cycle = mapper_cycle(mapper, (unsigned)home->ready - 1);
        uint32_t *record = first;
        while (record < next && (record[0] >> VEAL_HEAD_CYCLE & (VEAL_MAX_INTERVAL - 1)) != cycle)
            record += VEAL_RECORD_WORDS;
        if (record == next)
            next = put(next, VEAL_RECORD_SHIFT, 0, cycle, 0, 0, 0);
        for (unsigned link = 1; link < home->register_count; link++) {
            unsigned index = home->first_register + link;
            record[1 + index / 32] |= 1U << index % 32;
        }
    }
    return next;
}

uint32_t *records_write(const Mapper *mapper, uint32_t *records)
{
    uint32_t *next = records;
    for (unsigned value = 0; value < mapper->phase->value_count; value++) {
        const VealOp *op = &mapper->ops[value];
        const Home *home = &mapper->homes[value + (value >= mapper->gate)];
        if (home->register_count && (op->argument || op->code == VEAL_CONSTANT))
            next = put(next, VEAL_RECORD_REGISTER, home->first_register, 0, op->argument,
                       op->number, 0);
        if (value < mapper->gate && home->task == value)
            next = put_task(mapper, value, next);
    }
    next = put_shifts(mapper, next);
    next = put(next, VEAL_RECORD_RUN, 0, 0, VEAL_BLOCK_COUNT, 0,
               mapper->interval | mapper->stages << VEAL_RUN_STAGES |
                   mapper->phase->must_finish << VEAL_RUN_MUST_FINISH);
    if (!mapper->phase->must_finish)
        next = put(next, VEAL_RECORD_COUNT, 0, 0, VEAL_BLOCK_COUNT, 0, 0);
    for (unsigned op = 0; op < mapper->gate; op++)
        if (mapper->ops[op].is_result)
            next = put(next, VEAL_RECORD_OUTPUT, mapper->homes[op].first_register, 0,
                       mapper->ops[op].argument, 0, 0);
    return next;
}
