/* The demands of A32 instructions. */
#include "sim/timing/decoder.h"

/* Where most encodings keep their registers. */
enum { RN = 16, RD = 12, RS = 8, RM = 0 };

static void decode_data(Demand *demand, uint32_t word)
{
    enum { ADC = 5, RSC = 7, TST = 8, CMN = 11, MOV = 13, MVN = 15, RRX_SHIFT = 0x06 };
    unsigned operation = field(word, 24, 21);
    bool by_register = !bit(word, 25);
    if (operation != MOV && operation != MVN)
        demand_read_at(demand, word, RN);
    if (by_register)
        demand_read_at(demand, word, RM);
    if (by_register && bit(word, 4)) {
        demand_read_at(demand, word, RS);
        demand->unit = UNIT_REGISTER_SHIFT;
    }
    if ((operation >= ADC && operation <= RSC) || (by_register && field(word, 11, 4) == RRX_SHIFT))
        demand->reads |= REGISTER_FLAGS;
    if (operation < TST || operation > CMN)
        demand_write_at(demand, word, RD);
    demand_set_flags(demand, bit(word, 20));
    if (operation == MOV && by_register && field(word, 15, 4) == PC << 8)
        demand_jump(demand, register_at(word, RM));
}

/* Multiplies keep their destination where others keep Rn, and their accumulator in place of Rd. */
static void multiply(Demand *demand, uint32_t word, bool is_long, bool accumulates)
{
    demand->unit = is_long ? UNIT_LONG_MULTIPLY : UNIT_MULTIPLY;
    demand_read_at(demand, word, RM);
    demand_read_at(demand, word, RS);
    demand_write_at(demand, word, RN);
    if (is_long)
        demand_write_at(demand, word, RD);
    if (accumulates)
        demand_read_at(demand, word, RD);
    if (accumulates && is_long)
        demand_read_at(demand, word, RN);
}

static void decode_multiply(Demand *demand, uint32_t word)
{
    bool umaal = field(word, 23, 21) == 2;
    multiply(demand, word, bit(word, 23) || umaal, bit(word, 21) || umaal);
    demand_set_flags(demand, bit(word, 20));
}

static void decode_halfword_multiply(Demand *demand, uint32_t word)
{
    enum { SMLA, SMLAW_OR_SMULW, SMLAL, SMUL };
    unsigned operation = field(word, 22, 21);
    multiply(demand, word, operation == SMLAL,
             operation == SMLAW_OR_SMULW ? !bit(word, 5) : operation != SMUL);
}

static void decode_synchronization(Demand *demand, uint32_t word)
{
    bool swap = !bit(word, 23);
    bool load = bit(word, 20);
    unsigned data = register_at(word, load ? RD : RM);
    demand_address(demand, register_at(word, RN), false);
    demand_transfer(demand, load, data);
    if (swap)
        demand_transfer(demand, true, register_at(word, RD));
    else if (field(word, 22, 21) == 1)
        demand_transfer(demand, load, data | 1);
    if (!swap && !load)
        demand_write_at(demand, word, RD);
}

static void address_indexed(Demand *demand, uint32_t word, bool by_register)
{
    demand_address(demand, register_at(word, RN), !bit(word, 24) || bit(word, 21));
    if (by_register)
        demand_read_at(demand, word, RM);
}

/* Halfwords, signed bytes and doublewords. */
static void decode_extra_transfer(Demand *demand, uint32_t word)
{
    bool pair = !bit(word, 20) && bit(word, 6);
    bool load = pair ? !bit(word, 5) : bit(word, 20);
    address_indexed(demand, word, !bit(word, 22));
    demand_transfer(demand, load, register_at(word, RD));
    if (pair)
        demand_transfer(demand, load, register_at(word, RD) | 1);
}

static void decode_miscellaneous(Demand *demand, uint32_t word)
{
    enum { STATUS, BX_OR_CLZ, BXJ, BLX, SATURATING = 5 };
    unsigned operation = field(word, 6, 4);
    if (operation == STATUS && !bit(word, 21)) {
        demand->reads |= REGISTER_FLAGS;
        demand_write_at(demand, word, RD);
    } else if (operation == STATUS) {
        demand_read_at(demand, word, RM);
        demand_set_flags(demand, bit(word, 19));
    } else if (operation == SATURATING || (operation == BX_OR_CLZ && bit(word, 22))) {
        demand_read_at(demand, word, RM);
        demand_read_at(demand, word, RN);
        demand_write_at(demand, word, RD);
    } else if (operation <= BLX) {
        demand_jump(demand, register_at(word, RM));
        if (operation == BLX)
            demand_call(demand);
    }
}

/* movw, movt, hints, and msr with an immediate. */
static void decode_wide_immediate(Demand *demand, uint32_t word)
{
    if (!bit(word, 21)) {
        if (bit(word, 22))
            demand_read_at(demand, word, RD);
        demand_write_at(demand, word, RD);
    } else if (field(word, 22, 16) == 0x20) {
        demand_hint(demand, field(word, 7, 0));
    } else {
        demand_set_flags(demand, bit(word, 19));
    }
}

static void decode_media(Demand *demand, uint32_t word)
{
    enum { SDIV = 0x11, UDIV = 0x13, SMLALD = 0x14, USAD8 = 0x18, BFI = 0x1c };
    unsigned operation = field(word, 24, 20);
    if (operation >= 0x10 && operation <= USAD8) {
        multiply(demand, word, operation == SMLALD, true); /* Ra is 15 where there is none. */
        if (operation == SDIV || operation == UDIV)
            demand->unit = UNIT_DIVIDE;
        else if (operation == USAD8)
            demand->unit = UNIT_ALU;
        return;
    }
    /* Saturation and bit fields keep a width in Rn's place. */
    bool saturates = (operation & 0x1a) == 0x0a && (!bit(word, 5) || field(word, 7, 5) == 1);
    if (operation < 0x10 && !saturates)
        demand_read_at(demand, word, RN);
    if ((operation & ~1U) == BFI)
        demand_read_at(demand, word, RD);
    demand_read_at(demand, word, RM);
    demand_write_at(demand, word, RD);
}

static void decode_data_group(Demand *demand, uint32_t word)
{
    bool comparison_without_flags = (word & 0x01900000) == 0x01000000;
    if (bit(word, 25))
        (comparison_without_flags ? decode_wide_immediate : decode_data)(demand, word);
    else if (field(word, 7, 4) == 9)
        (bit(word, 24) ? decode_synchronization : decode_multiply)(demand, word);
    else if (bit(word, 7) && bit(word, 4))
        decode_extra_transfer(demand, word);
    else if (comparison_without_flags)
        (bit(word, 7) ? decode_halfword_multiply : decode_miscellaneous)(demand, word);
    else
        decode_data(demand, word);
}

static void decode_unconditional(Demand *demand, uint32_t word)
{
    unsigned group = field(word, 27, 25);
    if (group == 1) {
        demand_decode_vector(demand, word);
    } else if (field(word, 27, 24) == 4 && !bit(word, 20)) {
        demand_decode_vector_transfer(demand, word);
    } else if (group == 2 || group == 3) { /* preloads and barriers */
        demand_read_at(demand, word, RN);
        if (group == 3)
            demand_read_at(demand, word, RM);
    } else if (group == 4 && bit(word, 20)) { /* rfe */
        demand_jump(demand, register_at(word, RN));
    } else if (group == 5) {
        demand_call(demand);
    }
}

void demand_decode_arm(Demand *demand, uint32_t word)
{
    unsigned condition = field(word, 31, 28);
    if (condition > CONDITION_ALWAYS) {
        decode_unconditional(demand, word);
        return;
    }
    demand->condition = condition;
    unsigned group = field(word, 27, 25);
    if (group <= 1) {
        decode_data_group(demand, word);
    } else if (group == 3 && bit(word, 4)) {
        decode_media(demand, word);
    } else if (group <= 3) {
        address_indexed(demand, word, group == 3);
        demand_transfer(demand, bit(word, 20), register_at(word, RD));
    } else if (group == 4) {
        demand_address(demand, register_at(word, RN), bit(word, 21));
        demand_transfer_list(demand, bit(word, 20), word);
    } else if (group == 5 && bit(word, 24)) {
        demand_call(demand);
    } else if (group == 5) {
        demand->flow = FLOW_BRANCH;
    } else if (field(word, 27, 24) == 15) {
        demand->unit = UNIT_SYSTEM_CALL;
    } else {
        demand_decode_coprocessor(demand, word);
    }
}
