/* Branches, IT blocks and hints. What goes to pc or lr always carries its Thumb bit. */
#include "translator/arm/lift.h"

static uint32_t sign_extend(uint32_t value, unsigned width)
{
    uint32_t sign = 1U << (width - 1);
    return (value ^ sign) - sign;
}

static void link_back(Lifter *lifter)
{
    emit_write(lifter, LOC_LR, link_address(instruction_end(&lifter->instruction)));
}

static void branch_by(Lifter *lifter, const Fields *fields, uint32_t offset)
{
    refuse_if(lifter, lifter->instruction.in_it_block && fields->condition != CONDITION_ALWAYS);
    bool exchanges = fields->operation == BRANCH_LINK_EXCHANGE;
    Operand base = exchanges ? lifter_base(lifter, LOC_PC) : lifter_register(lifter, LOC_PC);
    Operand target = link_address((base.value + offset) | (in_thumb(lifter) != exchanges));
    if (fields->operation != BRANCH_PLAIN)
        link_back(lifter);
    emit_write_pc(lifter, fields->operation == BRANCH_PLAIN ? FLOW_JUMP : FLOW_CALL, target);
}

/* The row gives the width of the offset as its extra. */
void lift_branch(Lifter *lifter, const Fields *fields)
{
    branch_by(lifter, fields, sign_extend(fields->immediate, fields->extra) << fields->scale);
}

void lift_call_thumb(Lifter *lifter, const Fields *fields)
{
    branch_by(lifter, fields, sign_extend(fields->immediate, 24) << 2 | fields->extra << 1);
}

/* Thumb-2 scatters the top three bits of an offset: extra holds S, J1 and J2. */
void lift_branch_near(Lifter *lifter, const Fields *fields)
{
    uint32_t top = (fields->extra & 4) | (fields->extra & 1) << 1 | (fields->extra & 2) >> 1;
    branch_by(lifter, fields, sign_extend(top << 17 | fields->immediate, 20) << 1);
}

void lift_branch_far(Lifter *lifter, const Fields *fields)
{
    refuse_if(lifter, fields->operation == BRANCH_LINK_EXCHANGE && fields->immediate % 2);
    uint32_t top = fields->extra & 4 ? fields->extra : fields->extra ^ 3;
    branch_by(lifter, fields, sign_extend(top << 21 | fields->immediate, 24) << 1);
}

void lift_branch_exchange(Lifter *lifter, const Fields *fields)
{
    Operand target = lifter_register(lifter, fields->rm);
    if (fields->operation == BRANCH_LINK) {
        link_back(lifter);
        emit_write_pc(lifter, FLOW_INDIRECT_CALL, target);
    } else if (fields->rm == LOC_PC) {
        refuse_if(lifter, target.value % 4);
        emit_write_pc(lifter, FLOW_JUMP, target);
    } else {
        emit_write_pc(lifter, fields->rm == LOC_LR ? FLOW_RETURN : FLOW_INDIRECT_JUMP, target);
    }
}

void lift_compare_branch(Lifter *lifter, const Fields *fields)
{
    refuse_if(lifter, lifter->instruction.in_it_block);
    Operand is_zero = emit_constant(lifter, OP_EQ, location(fields->rn), 0);
    emit_guard(lifter, fields->extra ? emit_not(lifter, is_zero) : is_zero);
    branch_by(lifter, fields, fields->immediate << 1);
}

void lift_table_branch(Lifter *lifter, const Fields *fields)
{
    Operand offset = emit_constant(lifter, OP_SHL, location(fields->rm), fields->bytes - 1);
    Operand address = emit(lifter, OP_ADD, lifter_register(lifter, fields->rn), offset);
    Operand distance = emit_constant(lifter, OP_SHL, emit_load(lifter, address, fields->bytes), 1);
    Operand origin = link_address(lifter->instruction.address + 4);
    emit_write_pc(lifter, FLOW_INDIRECT_JUMP, emit(lifter, OP_ADD, origin, distance));
}

/* The immediate is the new IT state. With an empty mask this is a hint that no row has taken. */
void lift_if_then(Lifter *lifter, const Fields *fields)
{
    unsigned condition = fields->immediate >> 4;
    unsigned mask = fields->immediate & 15;
    bool has_else = __builtin_popcount(mask) > 1;
    refuse_if(lifter, !mask || lifter->instruction.in_it_block || condition > CONDITION_ALWAYS ||
                          (condition == CONDITION_ALWAYS && has_else));
    if (!lifter->refused) {
        lifter->instruction.it_length = 4 - __builtin_ctz(mask);
        lifter->instruction.next_it_state = fields->immediate;
    }
}

void lift_nothing(G_GNUC_UNUSED Lifter *lifter, G_GNUC_UNUSED const Fields *fields)
{
}

void lift_thread_pointer(Lifter *lifter, const Fields *fields)
{
    emit_write(lifter, fields->rt, location(LOC_TLS));
}
