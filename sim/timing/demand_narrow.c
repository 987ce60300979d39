/* The demands of 16-bit Thumb instructions. */
#include "sim/timing/decoder.h"

static unsigned low_register(uint32_t half, unsigned low)
{
    return field(half, low + 2, low);
}

/* Shifts by a constant, and add, subtract, move and compare. */
static void decode_arithmetic(Demand *demand, uint32_t half, bool in_it)
{
    enum { THREE_OPERANDS = 3, MOV, CMP };
    unsigned operation = field(half, 13, 11);
    unsigned destination = low_register(half, operation >= MOV ? 8 : 0);
    if (operation != MOV)
        demand_read(demand, operation > MOV ? destination : low_register(half, 3));
    if (operation == THREE_OPERANDS && !bit(half, 10))
        demand_read(demand, low_register(half, 6));
    if (operation != CMP)
        demand_write(demand, destination);
    demand_set_flags(demand, !in_it || operation == CMP);
}

static void decode_data(Demand *demand, uint32_t half, bool in_it)
{
    enum { AND, EOR, LSL, LSR, ASR, ADC, SBC, ROR, TST, RSB, CMP, CMN, ORR, MUL, BIC, MVN };
    unsigned operation = field(half, 9, 6);
    bool compares = operation == TST || operation == CMP || operation == CMN;
    demand_read(demand, low_register(half, 3));
    if (operation != RSB && operation != MVN)
        demand_read(demand, low_register(half, 0));
    if (operation == ADC || operation == SBC)
        demand->reads |= REGISTER_FLAGS;
    if (!compares)
        demand_write(demand, low_register(half, 0));
    demand_set_flags(demand, !in_it || compares);
    if (operation == MUL)
        demand->unit = UNIT_MULTIPLY;
    else if ((operation >= LSL && operation <= ASR) || operation == ROR)
        demand->unit = UNIT_REGISTER_SHIFT;
}

static void decode_high_registers(Demand *demand, uint32_t half)
{
    enum { ADD, CMP, MOV, BX };
    unsigned operation = field(half, 9, 8);
    unsigned first = bit(half, 7) << 3 | low_register(half, 0);
    unsigned second = register_at(half, 3);
    demand_read(demand, second);
    if (operation <= CMP)
        demand_read(demand, first);

    if (operation == CMP)
        demand_set_flags(demand, true);
    else if (operation == BX && bit(half, 7))
        demand_call(demand);
    else if (operation == BX || (operation == MOV && first == PC))
        demand_jump(demand, second);
    else
        demand_write(demand, first);
}

static void decode_miscellaneous(Demand *demand, uint32_t half)
{
    bool load = bit(half, 11);
    switch (field(half, 11, 8)) {
    case 0x0: /* add to sp */ demand_address(demand, SP, true); break;
    case 0x1:
    case 0x3:
    case 0x9:
    case 0xb:
        demand_read(demand, low_register(half, 0));
        demand->condition = bit(half, 11) ? CONDITION_NONZERO : CONDITION_ZERO;
        demand->flow = FLOW_BRANCH;
        break;
    case 0x2: /* extend */
    case 0xa: /* reverse */
        demand_read(demand, low_register(half, 3));
        demand_write(demand, low_register(half, 0));
        break;
    case 0x4:
    case 0x5:
    case 0xc:
    case 0xd:
        demand_address(demand, SP, true);
        demand_transfer_list(demand, load, field(half, 7, 0) | bit(half, 8) << (load ? PC : LR));
        break;
    case 0x6: /* cps */ demand->flow = FLOW_UNMASK; break;
    case 0xe: /* bkpt, which is semihosting's call */ demand->unit = UNIT_SYSTEM_CALL; break;
    case 0xf:
        if (field(half, 3, 0)) {
            demand->unit = UNIT_IT;
            demand->it = field(half, 7, 0);
        } else {
            demand_hint(demand, field(half, 7, 4));
        }
        break;
    default: break;
    }
}

static void transfer(Demand *demand, bool load, unsigned base, unsigned data)
{
    demand_address(demand, base, false);
    demand_transfer(demand, load, data);
}

void demand_decode_narrow(Demand *demand, uint32_t half, bool in_it)
{
    unsigned group = field(half, 15, 12);
    bool load = bit(half, 11);
    if (group < 0x4) {
        decode_arithmetic(demand, half, in_it);
    } else if (group == 0x4 && load) {
        transfer(demand, true, PC, low_register(half, 8));
    } else if (group == 0x4 && bit(half, 10)) {
        decode_high_registers(demand, half);
    } else if (group == 0x4) {
        decode_data(demand, half, in_it);
    } else if (group == 0x5) {
        demand_read(demand, low_register(half, 6));
        transfer(demand, field(half, 11, 9) >= 3, low_register(half, 3), low_register(half, 0));
    } else if (group <= 0x8) {
        transfer(demand, load, low_register(half, 3), low_register(half, 0));
    } else if (group == 0x9) {
        transfer(demand, load, SP, low_register(half, 8));
    } else if (group == 0xa) {
        demand_read(demand, bit(half, 11) ? SP : PC);
        demand_write(demand, low_register(half, 8));
    } else if (group == 0xb) {
        decode_miscellaneous(demand, half);
    } else if (group == 0xc) {
        demand_address(demand, low_register(half, 8), true);
        demand_transfer_list(demand, load, field(half, 7, 0));
    } else if (field(half, 15, 8) == 0xdf) {
        demand->unit = UNIT_SYSTEM_CALL;
    } else {
        demand->flow = FLOW_BRANCH;
        if (group == 0xd)
            demand->condition = field(half, 11, 8);
    }
}
