#include "sim/timing/decoder.h"

static RegisterSet core_register(unsigned number)
{
    return number == PC ? 0 : 1U << number;
}

void demand_read(Demand *demand, unsigned number)
{
    demand->reads |= core_register(number);
}

void demand_read_at(Demand *demand, uint32_t word, unsigned low)
{
    demand_read(demand, register_at(word, low));
}

void demand_write_set(Demand *demand, RegisterSet set)
{
    demand->writes |= set;
    demand->results |= set;
}

void demand_write(Demand *demand, unsigned number)
{
    demand_write_set(demand, core_register(number));
    if (number == PC)
        demand->flow = FLOW_INDIRECT;
}

void demand_write_at(Demand *demand, uint32_t word, unsigned low)
{
    demand_write(demand, register_at(word, low));
}

void demand_set_flags(Demand *demand, bool sets)
{
    demand_write_set(demand, sets ? REGISTER_FLAGS : 0);
}

void demand_call(Demand *demand)
{
    demand_write(demand, LR);
    demand->flow = FLOW_CALL;
}

void demand_jump(Demand *demand, unsigned target)
{
    demand_read(demand, target);
    demand->flow = target == LR ? FLOW_RETURN : FLOW_INDIRECT;
}

void demand_hint(Demand *demand, unsigned hint)
{
    enum { YIELD = 1, WFE, WFI };
    if (hint == YIELD || hint == WFE)
        demand->flow = FLOW_YIELD;
    else if (hint == WFI)
        demand->flow = FLOW_SLEEP;
}

void demand_address(Demand *demand, unsigned base, bool write_back)
{
    demand_read(demand, base);
    if (write_back)
        demand->writes |= core_register(base);
}

void demand_transfer(Demand *demand, bool load, unsigned number)
{
    demand->unit = load ? UNIT_LOAD : UNIT_STORE;
    demand->words++;
    if (!load) {
        demand_read(demand, number);
        return;
    }
    demand_write(demand, number);
    demand->last_word = number;
    if (number == PC && demand->reads & core_register(SP))
        demand->flow = FLOW_RETURN;
}

void demand_transfer_list(Demand *demand, bool load, uint32_t list)
{
    for (unsigned number = 0; number <= PC; number++)
        if (bit(list, number))
            demand_transfer(demand, load, number);
}

Demand demand_decode(const uint8_t *code, InstructionState state)
{
    uint32_t first = code[0] | code[1] << 8;
    uint32_t second = code[2] | code[3] << 8;
    Demand demand = {.condition = CONDITION_ALWAYS, .bytes = 4};
    if (state == STATE_ARM) {
        demand_decode_arm(&demand, second << 16 | first);
    } else if (first >= 0xe800) {
        demand_decode_wide(&demand, first << 16 | second);
    } else {
        demand.bytes = 2;
        demand_decode_narrow(&demand, first, state == STATE_THUMB_IN_IT);
    }
    if (state == STATE_THUMB_IN_IT || demand.condition < CONDITION_ALWAYS)
        demand.reads |= REGISTER_FLAGS;
    return demand;
}
