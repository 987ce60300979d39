/* Register assignment. A value needs no register if it stays in its stream's FIFO, or if all its
 * users take it straight from its unit. One that lives no longer than the interval shares a
 * register with others, by cycle. Any other has a run of registers to itself, and shifts along
 * them. */
#include "runtime/veal/mapper.h"

enum { UNUSED = -1 };

unsigned registers_constant_source(const Mapper *mapper, Inputs inputs, unsigned operand)
{
    unsigned immediate = 0;
    for (unsigned i = 0; i < operand; i++)
        immediate += inputs.in[i] != VEAL_NONE && mapper->ops[inputs.in[i]].code == VEAL_CONSTANT &&
                     mapper->ops[inputs.in[i]].number > 1;
    uint32_t number = mapper->ops[inputs.in[operand]].number;
    if (number <= 1)
        return number;
    return immediate < inputs.immediates ? 2 + immediate : VEAL_NONE;
}

static void note_uses(const Mapper *mapper, unsigned task)
{
    Inputs inputs = tasks_inputs(mapper, task);
    for (unsigned i = 0; i < inputs.count; i++) {
        unsigned value = inputs.in[i];
        if (value == VEAL_NONE || (mapper->ops[value].code == VEAL_CONSTANT &&
                                   registers_constant_source(mapper, inputs, i) != VEAL_NONE))
            continue;
        /* The leaves come after the gate's own home. */
        Home *home = &mapper->homes[value + (value >= mapper->gate)];
        int time = mapper->tasks[task].time + (inputs.carried >> i & 1 ? (int)mapper->interval : 0);
        if (time > home->last_use)
            home->last_use = (int16_t)time;
    }
}

/* The set of cycles from one time up to another, which is less than an interval later. */
static uint32_t cycles_between(const Mapper *mapper, unsigned first, unsigned last)
{
    uint32_t from_first = UINT32_MAX << mapper_cycle(mapper, first);
    uint32_t up_to_last = UINT32_MAX >> (31 - mapper_cycle(mapper, last));
    return from_first & up_to_last ? from_first & up_to_last : from_first | up_to_last;
}

typedef struct {
    uint32_t cycles[VEAL_MAX_REGISTERS]; /* of the shared ones, which count from the first up */
    unsigned shared;
    unsigned whole; /* the others lie from here to the last */
} File;
_Static_assert(sizeof(File) <= MAPPER_SPARE_BYTES, "it lies in the spare workspace");

static bool share_register(File *file, Home *home, uint32_t cycles)
{
    unsigned index = 0;
    while (index < file->shared && file->cycles[index] & cycles)
        index++;
    if (index == file->whole)
        return false;
    if (index == file->shared)
        file->cycles[file->shared++] = 0;
    file->cycles[index] |= cycles;
    home->first_register = (uint8_t)index;
    home->register_count = 1;
    return true;
}

static bool take_registers(File *file, Home *home, unsigned count)
{
    if (file->whole < file->shared + count)
        return false;
    file->whole -= count;
    home->first_register = (uint8_t)file->whole;
    home->register_count = (uint8_t)count;
    return true;
}

static bool house_result(const Mapper *mapper, File *file, unsigned op)
{
    Home *home = &mapper->homes[op];
    const Task *task = &mapper->tasks[home->task];
    home->ready = (int16_t)(task->time + task->latency);
    unsigned life = home->last_use > home->ready ? (unsigned)(home->last_use - home->ready) : 0;
    if (task->kind == UNIT_LOAD)
        return life < VEAL_FIFO_DEPTH * mapper->interval;
    if (mapper->ops[op].code >= VEAL_LOAD || (life == 0 && !mapper->ops[op].argument))
        return true;
    if (life >= mapper->interval || mapper->ops[op].argument)
        return take_registers(file, home, mapper_stage(mapper, life) + 1);
    return share_register(file, home,
                          cycles_between(mapper, (unsigned)home->ready, (unsigned)home->last_use));
}

unsigned registers_assign(Mapper *mapper)
{
    unsigned count = mapper->phase->value_count;
    for (unsigned index = 0; index <= count; index++) {
        mapper->homes[index].last_use = UNUSED;
        mapper->homes[index].register_count = 0;
    }
    for (unsigned next = 0; next < mapper->task_count; next++)
        if (mapper->sorted[next] != mapper->gate)
            note_uses(mapper, mapper->sorted[next]);

    File *file = (File *)mapper->spare;
    file->shared = 0;
    file->whole = mapper->geometry->registers;
    for (unsigned op = 0; op < mapper->gate; op++)
        if (!house_result(mapper, file, op))
            return VEAL_NONE;
    for (Home *leaf = mapper->homes + mapper->gate + 1; leaf <= mapper->homes + count; leaf++)
        if (leaf->last_use != UNUSED && !take_registers(file, leaf, 1))
            return VEAL_NONE;
    return file->shared + mapper->geometry->registers - file->whole;
}
