/* What the decoders of A32, Thumb and VFP share. They follow the encoding tables in chapters A5 to
 * A7 of the ARMv7-A Architecture Reference Manual. */
#pragma once

#include "sim/timing/demand.h"

enum { SP = 13, LR = 14, PC = 15 };

static inline unsigned field(uint32_t word, unsigned high, unsigned low)
{
    return word >> low & ((2U << (high - low)) - 1);
}

static inline bool bit(uint32_t word, unsigned position)
{
    return word >> position & 1;
}

/* The register named by the four bits from `low` up. */
static inline unsigned register_at(uint32_t word, unsigned low)
{
    return field(word, low + 3, low);
}

void demand_read(Demand *demand, unsigned number);
void demand_read_at(Demand *demand, uint32_t word, unsigned low);

/* A result. Writing pc makes the instruction an indirect jump. */
void demand_write(Demand *demand, unsigned number);
void demand_write_at(Demand *demand, uint32_t word, unsigned low);
void demand_write_set(Demand *demand, RegisterSet set);
void demand_set_flags(Demand *demand, bool sets);
void demand_call(Demand *demand);
void demand_jump(Demand *demand, unsigned target); /* bx, and mov to pc */
void demand_hint(Demand *demand, unsigned hint);

/* Loads and stores: the base register, then each word in order. */
void demand_address(Demand *demand, unsigned base, bool write_back);
void demand_transfer(Demand *demand, bool load, unsigned number);
void demand_transfer_list(Demand *demand, bool load, uint32_t list);

/* Thumb's 32-bit encodings have the first halfword on top. */
void demand_decode_arm(Demand *demand, uint32_t word);
void demand_decode_narrow(Demand *demand, uint32_t half, bool in_it);
void demand_decode_wide(Demand *demand, uint32_t word);

/* These three are encoded alike in A32 and Thumb, as far as they are read here. */
void demand_decode_coprocessor(Demand *demand, uint32_t word);
void demand_decode_vector(Demand *demand, uint32_t word);
void demand_decode_vector_transfer(Demand *demand, uint32_t word);
