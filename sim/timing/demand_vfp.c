/* The demands of coprocessor instructions, which nearly always means VFP. The platform has no NEON
 * unit; a program that uses one regardless is timed as if each operation were a VFP one. */
#include "sim/timing/decoder.h"

enum { RN = 16, RT = 12, VFP_WORDS = 64 };

/* A VFP register is four bits and one more, which is the top bit of a double's number and the
 * bottom bit of a single's. */
typedef struct {
    unsigned low, extra;
} Operand;

static const Operand VD = {12, 22}, VN = {16, 7}, VM = {0, 5};

static unsigned first_word(uint32_t word, Operand operand, bool is_double)
{
    unsigned four = register_at(word, operand.low);
    unsigned extra = bit(word, operand.extra);
    return is_double ? 2 * (extra << 4 | four) : four << 1 | extra;
}

static RegisterSet word_range(unsigned first, unsigned count)
{
    return (((RegisterSet)1 << count) - 1) << (REGISTER_VFP_SHIFT + first);
}

static RegisterSet vfp(uint32_t word, Operand operand, bool is_double)
{
    return word_range(first_word(word, operand, is_double), is_double ? 2 : 1);
}

static void transfer_words(Demand *demand, bool load, unsigned first, unsigned count)
{
    if (first + count > VFP_WORDS)
        count = VFP_WORDS - first;
    demand->unit = load ? UNIT_LOAD : UNIT_STORE;
    demand->words = count;
    demand->last_word = REGISTER_VFP_SHIFT + first + count - 1;
    if (load)
        demand_write_set(demand, word_range(first, count));
    else
        demand->reads |= word_range(first, count);
}

static void decode_transfer(Demand *demand, uint32_t word)
{
    bool is_double = bit(word, 8);
    bool one_register = bit(word, 24) && !bit(word, 21);
    unsigned count = one_register ? 1U + is_double : field(word, 7, 0) & ~(unsigned)is_double;
    demand_address(demand, register_at(word, RN), bit(word, 21));
    transfer_words(demand, bit(word, 20), first_word(word, VD, is_double), count);
}

/* Between core registers and `vfp_side`, in the direction that bit 20 gives. */
static void move(Demand *demand, uint32_t word, unsigned core, RegisterSet vfp_side)
{
    if (!bit(word, 20)) {
        demand_read(demand, core);
        demand_write_set(demand, vfp_side);
        return;
    }
    demand->reads |= vfp_side;
    if (core == PC)
        demand_set_flags(demand, true);
    else
        demand_write(demand, core);
}

static RegisterSet moved_word(uint32_t word)
{
    if (bit(word, 8))
        return word_range(first_word(word, VN, true) + bit(word, 21), 1);
    return field(word, 23, 21) == 7 ? REGISTER_FPSCR : vfp(word, VN, false);
}

static void decode_unary(Demand *demand, uint32_t word)
{
    enum { NEG_OR_SQRT = 1, CMP = 4, CMP_ZERO, RESIZE = 7, FROM_INTEGER, TO_INTEGER = 12 };
    unsigned operation = field(word, 19, 16);
    bool is_double = bit(word, 8);
    bool to_integer = (operation & ~1U) == TO_INTEGER;
    bool fixed_point = operation > FROM_INTEGER && !to_integer;

    if (operation == CMP || operation == CMP_ZERO || fixed_point)
        demand->reads |= vfp(word, VD, is_double);
    if (operation != CMP_ZERO && !fixed_point)
        demand->reads |= vfp(word, VM, is_double && operation != FROM_INTEGER);
    if (operation == CMP || operation == CMP_ZERO)
        demand_write_set(demand, REGISTER_FPSCR);
    else
        demand_write_set(
            demand, vfp(word, VD, operation == RESIZE ? !is_double : is_double && !to_integer));
    if (operation == NEG_OR_SQRT && bit(word, 7))
        demand->unit = is_double ? UNIT_DOUBLE_DIVIDE : UNIT_SINGLE_DIVIDE;
}

static void decode_arithmetic(Demand *demand, uint32_t word)
{
    enum { MUL = 2, ADD, DIV, OTHER = 7 };
    unsigned operation = bit(word, 23) << 2 | field(word, 21, 20);
    bool is_double = bit(word, 8);
    if (operation == OTHER && bit(word, 6)) {
        decode_unary(demand, word);
        return;
    }
    demand_write_set(demand, vfp(word, VD, is_double));
    if (operation == OTHER) /* an immediate */
        return;
    demand->reads |= vfp(word, VN, is_double) | vfp(word, VM, is_double);
    if (operation == DIV)
        demand->unit = is_double ? UNIT_DOUBLE_DIVIDE : UNIT_SINGLE_DIVIDE;
    else if (operation != MUL && operation != ADD)
        demand->reads |= demand->results;
}

void demand_decode_coprocessor(Demand *demand, uint32_t word)
{
    bool is_vfp = field(word, 11, 9) == 5;
    demand->unit = is_vfp ? UNIT_FLOAT : UNIT_ALU;
    if (field(word, 25, 21) == 2) {
        RegisterSet pair = is_vfp ? word_range(first_word(word, VM, bit(word, 8)), 2) : 0;
        move(demand, word, register_at(word, RT), pair);
        move(demand, word, register_at(word, RN), pair);
    } else if (bit(word, 25) && bit(word, 4)) {
        move(demand, word, register_at(word, RT), is_vfp ? moved_word(word) : 0);
    } else if (is_vfp) {
        (bit(word, 25) ? decode_arithmetic : decode_transfer)(demand, word);
    }
}

void demand_decode_vector(Demand *demand, uint32_t word)
{
    demand->unit = UNIT_FLOAT;
    demand->reads |= vfp(word, VM, true) | (bit(word, 23) ? 0 : vfp(word, VN, true));
    demand_write_set(demand, vfp(word, VD, true));
}

void demand_decode_vector_transfer(Demand *demand, uint32_t word)
{
    static const uint8_t doubles_by_type[16] = {4, 4, 4, 4, 3, 3, 3, 1, 2, 2, 2};
    unsigned count =
        bit(word, 23) ? field(word, 9, 8) + 1 : 2U * doubles_by_type[field(word, 11, 8)];
    demand_address(demand, register_at(word, RN), register_at(word, 0) != PC);
    transfer_words(demand, bit(word, 21), first_word(word, VD, true), count);
}
