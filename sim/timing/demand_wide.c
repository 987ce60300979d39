/* The demands of 32-bit Thumb instructions. An operand that an instruction lacks is encoded as
 * register 15, which nothing waits for, so most groups need no finer decoding. */
#include "sim/timing/decoder.h"

enum { RN = 16, RT = 12, RD = 8, RM = 0 };

static void decode_exclusive_or_table(Demand *demand, uint32_t word)
{
    bool load = bit(word, 20);
    bool is_word = !bit(word, 23);
    unsigned operation = field(word, 7, 4);
    demand_address(demand, register_at(word, RN), false);
    if (!is_word && operation <= 1) { /* tbb and tbh */
        demand_read_at(demand, word, RM);
        demand_transfer(demand, true, PC);
        return;
    }
    demand_transfer(demand, load, register_at(word, RT));
    if (!is_word && operation == 7)
        demand_transfer(demand, load, register_at(word, RD));
    if (!load && register_at(word, is_word ? RD : RM) != PC)
        demand_write_at(demand, word, is_word ? RD : RM);
}

static void decode_several_words(Demand *demand, uint32_t word)
{
    bool load = bit(word, 20);
    if (bit(word, 22) && !bit(word, 24) && !bit(word, 21)) {
        decode_exclusive_or_table(demand, word);
        return;
    }
    demand_address(demand, register_at(word, RN), bit(word, 21));
    if (bit(word, 22)) {
        demand_transfer(demand, load, register_at(word, RT));
        demand_transfer(demand, load, register_at(word, RD));
    } else {
        demand_transfer_list(demand, load, word);
    }
}

static void decode_data(Demand *demand, uint32_t word, bool by_register)
{
    enum { ADC = 10, SBC, RRX_MASK = 0x70f0, RRX = 0x0030 };
    unsigned operation = field(word, 24, 21);
    demand_read_at(demand, word, RN);
    if (by_register)
        demand_read_at(demand, word, RM);
    if (operation == ADC || operation == SBC || (by_register && (word & RRX_MASK) == RRX))
        demand->reads |= REGISTER_FLAGS;
    if (register_at(word, RD) != PC)
        demand_write_at(demand, word, RD);
    demand_set_flags(demand, bit(word, 20));
}

static void decode_plain_immediate(Demand *demand, uint32_t word)
{
    enum { MOVW = 0x04, MOVT = 0x0c, BFI = 0x16 };
    unsigned operation = field(word, 24, 20);
    if (operation != MOVW && operation != MOVT)
        demand_read_at(demand, word, RN);
    if (operation == MOVT || operation == BFI)
        demand_read_at(demand, word, RD);
    demand_write_at(demand, word, RD);
}

static void decode_control(Demand *demand, uint32_t word)
{
    enum { MSR = 0x38, HINT = 0x3a, EXCEPTION_RETURN = 0x3c, MRS = 0x3e };
    unsigned operation = field(word, 26, 20);
    if (bit(word, 14)) {
        demand_call(demand);
    } else if (bit(word, 12)) {
        demand->flow = FLOW_BRANCH;
    } else if (field(word, 25, 22) < CONDITION_ALWAYS) {
        demand->flow = FLOW_BRANCH;
        demand->condition = field(word, 25, 22);
    } else if ((operation & ~1U) == MSR) {
        bool masks = field(word, 7, 4) == 1; /* PRIMASK and its neighbours */
        demand_read_at(demand, word, RN);
        demand_set_flags(demand, !masks);
        demand->flow = masks ? FLOW_UNMASK : FLOW_NEXT;
    } else if (operation == HINT) {
        demand_hint(demand, field(word, 10, 0));
    } else if ((operation & ~1U) == EXCEPTION_RETURN) {
        demand_jump(demand, register_at(word, RN));
    } else if ((operation & ~1U) == MRS) {
        demand->reads |= REGISTER_FLAGS;
        demand_write_at(demand, word, RD);
    }
}

static void decode_single_transfer(Demand *demand, uint32_t word)
{
    bool load = bit(word, 20);
    bool short_offset = !bit(word, 23) && register_at(word, RN) != PC;
    bool preload = load && register_at(word, RT) == PC && !bit(word, 22);
    demand_address(demand, register_at(word, RN), short_offset && bit(word, 11) && bit(word, 8));
    if (short_offset && !bit(word, 11))
        demand_read_at(demand, word, RM);
    if (!preload)
        demand_transfer(demand, load, register_at(word, RT));
}

/* Shifts by a register, extensions, parallel arithmetic, multiplies and divides. */
static void decode_register_group(Demand *demand, uint32_t word)
{
    enum { USAD8 = 0x37, LONG = 0x38, SDIV = 0x39, UDIV = 0x3b };
    unsigned operation = field(word, 27, 20) - 0x80;
    demand_read_at(demand, word, RN);
    demand_read_at(demand, word, RM);
    demand_write_at(demand, word, RD);
    if (!bit(word, 24)) {
        if (!bit(word, 23) && field(word, 7, 4) == 0) {
            demand->unit = UNIT_REGISTER_SHIFT;
            demand_set_flags(demand, bit(word, 20));
        }
    } else if (operation < LONG) {
        demand->unit = operation == USAD8 ? UNIT_ALU : UNIT_MULTIPLY;
        demand_read_at(demand, word, RT);
    } else if (operation == SDIV || operation == UDIV) {
        demand->unit = UNIT_DIVIDE;
    } else {
        demand->unit = UNIT_LONG_MULTIPLY;
        demand_write_at(demand, word, RT);
        if (bit(word, 22))
            demand->reads |= demand->results;
    }
}

void demand_decode_wide(Demand *demand, uint32_t word)
{
    unsigned group = field(word, 28, 25);
    if (group == 0x4)
        decode_several_words(demand, word);
    else if (group == 0x5)
        decode_data(demand, word, true);
    else if (field(word, 28, 27) == 2 && bit(word, 15))
        decode_control(demand, word);
    else if (field(word, 28, 27) == 2 && bit(word, 25))
        decode_plain_immediate(demand, word);
    else if (field(word, 28, 27) == 2)
        decode_data(demand, word, false);
    else if (group == 0xc && bit(word, 24) && !bit(word, 20))
        demand_decode_vector_transfer(demand, word);
    else if (group == 0xc)
        decode_single_transfer(demand, word);
    else if (group == 0xd)
        decode_register_group(demand, word);
    else if (field(word, 25, 24) == 3)
        demand_decode_vector(demand, word);
    else
        demand_decode_coprocessor(demand, word);
}
