/* Register assignment. A value needs no register if it stays in its stream's FIFO, or if all its
 * users take it straight from its unit. One that lives no longer than the interval shares a
 * register with others, by cycle. Any other has a run of registers to itself, and shifts along
 * them. The results of floating-point units, and invariant doubles, have a file of their own. */
#include "runtime/veal/mapper.h"

typedef struct {
    uint32_t cycles[VEAL_MAX_REGISTERS]; /* of the shared ones */
    uint8_t owners[VEAL_MAX_REGISTERS + VEAL_MAX_FLOAT_REGISTERS];
} Ledger;
_Static_assert(sizeof(Ledger) <= MAPPER_SPARE_BYTES, "it lies in the spare workspace");

typedef struct {
    Ledger *ledger;
    unsigned source; /* of the first register */
    unsigned shared; /* these count from the first up */
    unsigned whole;  /* the others lie from here to the last */
    unsigned owner_count;
} File;

/* The set of cycles from one time up to another, which is less than an interval later. */
static inline uint32_t cycles_between(const Mapper *mapper, unsigned first, unsigned last)
{
    uint32_t from_first = UINT32_MAX << mapper_cycle(mapper, first);
    uint32_t up_to_last = UINT32_MAX >> (31 - mapper_cycle(mapper, last));
    return from_first & up_to_last ? from_first & up_to_last : from_first | up_to_last;
}

static inline bool share_register(File *file, Value *value, uint32_t cycles)
{
    if (file->shared < VEAL_MAX_REGISTERS)
        file->ledger->cycles[file->shared] = 0;
    unsigned index = 0;
    while (index < file->whole && file->ledger->cycles[index] & cycles)
        index++;
    if (index == file->whole)
        return false;
    file->shared += index == file->shared;
    file->ledger->cycles[index] |= cycles;
    value->source = (uint8_t)(file->source + index);
    value->registers = 1;
    return true;
}

static inline bool take_registers(File *file, Value *value, unsigned index, unsigned count)
{
    if (file->whole < file->shared + count)
        return false;
    file->whole -= count;
    file->ledger->owners[file->owner_count++] = (uint8_t)index;
    value->source = (uint8_t)(file->source + file->whole);
    value->registers = (uint8_t)count;
    return true;
}

static inline bool house_result(const Mapper *mapper, File *file, const VealOp *op, unsigned index)
{
    Value *value = &mapper->values[index];
    unsigned life = value->last_use > value->ready ? (unsigned)(value->last_use - value->ready) : 0;
    if (op->code >= VEAL_LOAD)
        return life < VEAL_FIFO_DEPTH * mapper->interval;
    if (life == 0 && !op->argument)
        return true;
    if (life >= mapper->interval || op->argument)
        return take_registers(file, value, index, mapper_stage(mapper, life) + 1);
    return share_register(
        file, value, cycles_between(mapper, (unsigned)value->ready, (unsigned)value->last_use));
}

static inline __attribute__((always_inline)) bool fill_file(const Mapper *mapper, File *file)
{
    const VealPhase *phase = mapper->phase;
    const VealOp *ops = veal_ops(phase);
    bool of_floats = file->source == VEAL_FROM_FLOAT_REGISTER;
    unsigned index = 0;
    for (unsigned count = phase->op_count; index < count; index++)
        if ((ops[index].code == VEAL_FLOAT) == of_floats &&
            !house_result(mapper, file, &ops[index], index))
            return false;
    for (; index < phase->value_count; index++)
        if (mapper->values[index].last_use && (ops[index].high_argument != 0) == of_floats &&
            !take_registers(file, &mapper->values[index], index, 1))
            return false;
    return true;
}

static MAPPER_PASS bool assign_floats(Mapper *mapper)
{
    File file = {mapper->spare, VEAL_FROM_FLOAT_REGISTER, 0, mapper->geometry->float_registers,
                 mapper->owner_count};
    bool fits = fill_file(mapper, &file);
    mapper->owner_count = file.owner_count;
    return fits;
}

bool registers_assign(Mapper *mapper)
{
    File file = {mapper->spare, VEAL_FROM_REGISTER, 0, mapper->geometry->registers, 0};
    if (!fill_file(mapper, &file))
        return false;
    mapper->owners = file.ledger->owners;
    mapper->owner_count = file.owner_count;
    return !mapper->phase->float_ops || assign_floats(mapper);
}
