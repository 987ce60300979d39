/* Writes a scheduled phase as the records of control.h. */
#include "runtime/veal/mapper.h"

static inline uint32_t head_of(unsigned unit, unsigned cycle)
{
    return unit << VEAL_HEAD_UNIT | cycle << VEAL_HEAD_CYCLE;
}

static inline uint32_t *put(uint32_t *record, unsigned kind, uint32_t head, uint32_t x, uint32_t y)
{
    record[0] = kind << VEAL_HEAD_KIND | head;
    record[1] = x;
    record[2] = y;
    return record + VEAL_RECORD_WORDS;
}

/* The operands as the bytes of a word. */
static inline uint32_t pack_operands(const Mapper *mapper, const VealTask *task, int time)
{
    uint32_t packed = task->constants;
    const VealNeed *need = task->needs;
    for (unsigned left = task->operand_count; left > 0; left--, need++) {
        const Value *value = &mapper->values[need->value];
        uint32_t source = value->source;
        if (__builtin_expect(value->registers > 1, 0))
            source += mapper_stage(mapper, (unsigned)(time - value->ready) +
                                               need->distance * mapper->interval);
        packed |= source << need->position;
    }
    return packed;
}

static inline uint32_t destination_of(const Value *value)
{
    return value->registers ? value->source : 0;
}

static inline uint32_t *put_group(const Mapper *mapper, const VealTask *task, uint32_t head,
                                  unsigned stage, uint32_t operands, uint32_t *next)
{
    const uint32_t *cells = mapper->hints.groups[task->least_groups - 1].cell_words;
    uint32_t destinations = destination_of(&mapper->values[task->out[0]]);
    if (task->out[1] != task->out[0])
        destinations |= destination_of(&mapper->values[task->out[1]]) << 8;
    if (task->immediates[0])
        next = put(next, VEAL_RECORD_IMMEDIATES, head, task->immediates[0], task->immediates[1]);
    next = put(next, VEAL_RECORD_LOW_CELLS, head, cells[0], cells[1]);
    next = put(next, VEAL_RECORD_HIGH_CELLS, head, cells[2], cells[3]);
    return put(next, VEAL_RECORD_CCA, head | stage, operands, destinations);
}

static inline uint32_t *put_stream(const VealOp *op, uint32_t head, uint32_t *next)
{
    next = put(next, VEAL_RECORD_ADDRESS, head | op->argument, op->number, op->stride);
    if (op->stride_argument)
        next = put(next, VEAL_RECORD_STRIDE, head | op->stride_argument, 0, 0);
    return next;
}

static inline uint32_t *put_task(const Mapper *mapper, const VealTask *task, uint32_t *next)
{
    const Value *value = &mapper->values[task->out[0]];
    uint32_t operands = pack_operands(mapper, task, value->ready - task->latency);
    unsigned time = (unsigned)(value->ready - task->latency - mapper->start);
    unsigned stage = mapper_stage(mapper, time);
    uint32_t head = head_of(value->unit, mapper_cycle(mapper, time)) | task->detail;
    if (task->unit <= VEAL_UNIT_DIVIDER)
        return put(next, VEAL_RECORD_INTEGER, head | stage, operands | destination_of(value) << 24,
                   task->immediates[0]);
    if (task->unit == VEAL_UNIT_CCA)
        return put_group(mapper, task, head, stage, operands, next);
    if (task->unit == VEAL_UNIT_DECIDE)
        return put(next, VEAL_RECORD_DECIDE, head | stage, operands, 0);
    if (task->unit >= VEAL_UNIT_FLOAT)
        return put(next, VEAL_RECORD_FLOAT, head | stage, operands | destination_of(value) << 24,
                   task->immediates[0]);
    uint32_t side = head_of(task->unit == VEAL_UNIT_STORE ? VEAL_STORE_GENERATORS : 0, 0);
    next = put_stream(&veal_ops(mapper->phase)[task->out[0]],
                      side | head_of(value->unit, value->slot % VEAL_MAX_SLOTS), next);
    if (task->detail >> (VEAL_HEAD_DETAIL + VEAL_DETAIL_INDEXED))
        next = put(
            next, VEAL_RECORD_ACCESS,
            head_of(VEAL_INDEX_UNITS + value->slot / VEAL_MAX_SLOTS, mapper_cycle(mapper, time)) |
                task->detail | stage,
            operands, 0);
    return put(next, VEAL_RECORD_ACCESS,
               side | head | stage | (uint32_t)value->slot << (VEAL_HEAD_DETAIL + VEAL_DETAIL_SLOT),
               operands | mapper_stage(mapper, time + VEAL_DROP_STEP) << 24, 0);
}

static inline unsigned file_of(const Value *value)
{
    return value->source < VEAL_FROM_REGISTER ? VEAL_FILE_LOW : VEAL_FILE_INTEGER;
}

static inline unsigned first_register(const Value *value)
{
    return value->source - (value->source < VEAL_FROM_REGISTER ? (unsigned)VEAL_FROM_FLOAT_REGISTER
                                                               : VEAL_FROM_REGISTER);
}

/* A value shifts along in the step in which its unit writes the next one. */
static uint32_t *put_shifts(const Mapper *mapper, uint32_t *next)
{
    uint32_t *first = next;
    for (unsigned owner = 0; owner < mapper->owner_count; owner++) {
        const Value *value = &mapper->values[mapper->owners[owner]];
        if (value->registers < 2)
            continue;
        unsigned cycle = mapper_cycle(mapper, (unsigned)(value->ready - mapper->start - 1));
        uint32_t head =
            (uint32_t)VEAL_RECORD_SHIFT << VEAL_HEAD_KIND | head_of(file_of(value), cycle);
        uint32_t *record = first;
        while (record < next && record[0] != head)
            record += VEAL_RECORD_WORDS;
        if (record == next)
            next = put(next, VEAL_RECORD_SHIFT, head, 0, 0);
        for (unsigned link = 1; link < value->registers; link++) {
            unsigned index = first_register(value) + link;
            record[1 + index / 32] |= 1U << index % 32;
        }
    }
    return next;
}

/* The records that fill registers before the run, or those that store them after it. */
static uint32_t *put_transfers(const Mapper *mapper, unsigned kind, uint32_t *next)
{
    for (unsigned owner = 0; owner < mapper->owner_count; owner++) {
        unsigned index = mapper->owners[owner];
        const VealOp *op = &veal_ops(mapper->phase)[index];
        const Value *value = &mapper->values[index];
        if (kind == VEAL_RECORD_OUTPUT ? op->is_result : op->argument || op->code == VEAL_CONSTANT)
            next = put(next, kind, head_of(first_register(value), file_of(value)) | op->argument,
                       op->number, 0);
        if (kind == VEAL_RECORD_REGISTER && op->high_argument)
            next = put(next, kind,
                       head_of(first_register(value), VEAL_FILE_HIGH) | op->high_argument, 0, 0);
    }
    if (mapper->phase->exceptions)
        next = put(next, kind, head_of(0, VEAL_FILE_EXCEPTIONS) | mapper->phase->exceptions, 0, 0);
    return next;
}

uint32_t *records_write(const Mapper *mapper, uint32_t *records)
{
    uint32_t *next = put_transfers(mapper, VEAL_RECORD_REGISTER, records);
    for (const VealTask *task = mapper->hints.agenda; task != mapper->hints.end;
         task = veal_task_beyond(task)) {
        task = mapper_task_to_run(mapper, task);
        if (task->unit != VEAL_UNIT_NONE)
            next = put_task(mapper, task, next);
    }
    next = put_shifts(mapper, next);
    uint32_t must_finish = mapper->phase->must_finish;
    next = put(next, VEAL_RECORD_RUN, VEAL_BLOCK_COUNT, 0,
               mapper->interval | mapper->stages << VEAL_RUN_STAGES |
                   must_finish << VEAL_RUN_MUST_FINISH);
    if (!must_finish)
        next = put(next, VEAL_RECORD_COUNT, VEAL_BLOCK_COUNT, 0, 0);
    return put_transfers(mapper, VEAL_RECORD_OUTPUT, next);
}
