/* Loads and stores. Every address is the base from before the instruction plus an offset, and the
 * words of a multiple transfer go in ascending order, which is what memory analysis looks for. */
#include "translator/arm/lift.h"

static void transfer(Lifter *lifter, const Fields *fields, unsigned number, Operand address,
                     unsigned bytes)
{
    if (!fields->load) {
        emit_store(lifter, address, lifter_register(lifter, number), bytes);
        return;
    }
    Operand value = emit_load(lifter, address, bytes);
    if (fields->is_signed)
        value = emit_bit_field(lifter, value, 0, 8 * bytes, true);
    if (number != LOC_PC) {
        emit_write(lifter, number, value);
        return;
    }
    bool unwinds = fields->rn == LOC_SP || fields->list & LOCATION_BIT(LOC_SP);
    emit_write_pc(lifter, unwinds ? FLOW_RETURN : FLOW_INDIRECT_JUMP, value);
}

/* A32 names only the first register of a pair, which must be even. */
static unsigned second_register(Lifter *lifter, const Fields *fields)
{
    if (in_thumb(lifter)) {
        refuse_if(lifter, fields->load && fields->rt == fields->rt2);
        return fields->rt2;
    }
    refuse_if(lifter, fields->rt % 2 || fields->rt == LOC_LR);
    return fields->rt | 1;
}

static void access_at(Lifter *lifter, const Fields *fields, Op direction, Operand offset)
{
    /* A32 always writes back after the access, and there W asks for an unprivileged one. */
    refuse_if(lifter, !in_thumb(lifter) && !fields->index && fields->writeback);
    bool writeback = fields->writeback || !fields->index;
    refuse_if(lifter, writeback && (fields->rn == LOC_PC || fields->rn == fields->rt));

    Operand base = lifter_base(lifter, fields->rn);
    Operand address = fields->index ? emit(lifter, direction, base, offset) : base;
    if (fields->load && address.kind == OPERAND_ADDRESS) {
        lifter->instruction.literal = address.value;
        lifter->instruction.literal_bytes = fields->bytes;
    }
    transfer(lifter, fields, fields->rt, address, MIN(fields->bytes, 4));
    if (fields->bytes == 8) {
        unsigned second = second_register(lifter, fields);
        refuse_if(lifter, writeback && fields->rn == second);
        Operand next = fields->index && offset.kind == OPERAND_CONSTANT
                           ? emit_constant(lifter, OP_ADD, base, offset.value + 4)
                           : emit_constant(lifter, OP_ADD, address, 4);
        transfer(lifter, fields, second, next, 4);
    }
    if (writeback)
        emit_write(lifter, fields->rn,
                   fields->index ? address : emit(lifter, direction, base, offset));
}

void lift_access_immediate(Lifter *lifter, const Fields *fields)
{
    uint32_t offset = fields->immediate << fields->scale;
    access_at(lifter, fields, OP_ADD, constant(fields->up ? offset : -offset));
}

void lift_access_register(Lifter *lifter, const Fields *fields)
{
    refuse_if(lifter, fields->bytes == 8 && fields->load && fields->rm / 2 == fields->rt / 2);
    Operand offset = emit_shift(lifter, location(fields->rm), fields->shift, fields->immediate);
    access_at(lifter, fields, fields->up ? OP_ADD : OP_SUB, offset);
}

static bool is_unpredictable_list(const Lifter *lifter, const Fields *fields, bool writeback)
{
    const uint32_t both_returns = LOCATION_BIT(LOC_LR) | LOCATION_BIT(LOC_PC);
    uint32_t list = fields->list;
    bool updates_listed_base = writeback && list & LOCATION_BIT(fields->rn);
    if (in_thumb(lifter) && lifter->instruction.size == 4)
        return __builtin_popcount(list) < 2 || updates_listed_base || list & LOCATION_BIT(LOC_SP) ||
               (list & both_returns) == both_returns ||
               (!fields->load && list & LOCATION_BIT(LOC_PC));
    bool base_is_first = (list & -list) == LOCATION_BIT(fields->rn);
    return !list || (updates_listed_base && (fields->load || !base_is_first));
}

void lift_access_multiple(Lifter *lifter, const Fields *fields)
{
    /* The 16-bit load has no W bit: it writes back unless it loads the base. */
    bool loads_base = fields->load && fields->list & LOCATION_BIT(fields->rn);
    bool writeback = fields->writeback && !(lifter->instruction.size == 2 && loads_base);
    refuse_if(lifter, is_unpredictable_list(lifter, fields, writeback));

    Operand base = location(fields->rn);
    uint32_t size = 4 * __builtin_popcount(fields->list);
    uint32_t offset = (fields->up ? 0 : -size) + (fields->index == fields->up ? 4 : 0);
    for (uint32_t rest = fields->list; rest; rest &= rest - 1, offset += 4)
        transfer(lifter, fields, __builtin_ctz(rest), emit_constant(lifter, OP_ADD, base, offset),
                 4);
    if (writeback)
        emit_write(lifter, fields->rn,
                   emit_constant(lifter, OP_ADD, base, fields->up ? size : -size));
}
