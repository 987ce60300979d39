/* Section numbers are those of the ARMv7-A and -R Architecture Reference Manual. */
#include "translator/rewrite/pc_use.h"

#include "translator/rewrite/assembly.h"

enum { ADD_OFFSET = 1 << 23, RN = 16, RN_MASK = 15 << RN };

static bool reads_pc(const Instruction *instruction)
{
    if (!instruction->lifted)
        return assembly_registers_named(instruction->text) & LOCATION_BIT(LOC_PC);
    for (unsigned i = 0; i < instruction->transfers.count; i++) {
        const Transfer *transfer = &instruction->transfers.items[i];
        for (size_t j = 0; j < G_N_ELEMENTS(transfer->in); j++)
            if (transfer->in[j].kind == OPERAND_ADDRESS)
                return true;
    }
    return false;
}

/* The load becomes one from [register, #0]. */
static PcUse literal_use(const Instruction *instruction)
{
    uint32_t encoding = instruction->encoding;
    PcUse use = {.kind = PC_LITERAL_WORD, .address = instruction->literal};
    if (instruction->size == 2) {
        use.result = encoding >> 8 & 7;
        use.encoding = 0x6800 | use.result;
        use.shift = 3;
        return use;
    }
    bool thumb = address_is_thumb(instruction->address);
    uint32_t offset_bits = 0xff; /* of vldr, and of Thumb's ldrd */
    if (thumb ? encoding >> 25 == 0x7c : (encoding >> 26 & 3) == 1)
        offset_bits = 0xfff;
    else if (!thumb && (encoding >> 25 & 7) == 0)
        offset_bits = 0xf0f;
    use.result = encoding >> 12 & 15;
    use.encoding = (encoding & ~offset_bits & ~RN_MASK) | ADD_OFFSET;
    use.shift = RN;
    if (offset_bits != 0xfff || instruction->literal_bytes != 4)
        use.kind = PC_OPERAND;
    return use;
}

static PcUse thumb_use(const Instruction *instruction, unsigned version)
{
    uint32_t encoding = instruction->encoding;
    uint32_t pc = address_of_bytes(instruction->address) + 4;
    if ((encoding & ~0x7ffU) == 0xa000) /* A8.8.12, T1 */
        return (PcUse){.kind = PC_ADDRESS,
                       .address = (pc & ~3U) + (encoding & 0xff) * 4,
                       .result = encoding >> 8 & 7};
    uint32_t wide_form = encoding & 0xfbff8000;
    if (wide_form == 0xf20f0000 || wide_form == 0xf2af0000) { /* T3 adds, T2 subtracts */
        uint32_t offset = (encoding >> 15 & 0x800) | (encoding >> 4 & 0x700) | (encoding & 0xff);
        return (PcUse){.kind = PC_ADDRESS,
                       .address = (pc & ~3U) + (wide_form == 0xf20f0000 ? offset : -offset),
                       .result = encoding >> 8 & 15};
    }
    /* `add rd, pc` and `mov rd, pc`. Before ARMv6 they cannot take two low registers. */
    if ((encoding & ~0x287U) == 0x4478 && (version >= 6 || encoding & 0x80))
        return (PcUse){
            .kind = PC_OPERAND, .address = pc, .encoding = encoding & ~0x78U, .shift = 3};
    return (PcUse){.kind = PC_UNKNOWN};
}

/* Data processing, loads and stores, with pc as either the first or the last operand (A5.1). */
static PcUse a32_use(const Instruction *instruction)
{
    uint32_t encoding = instruction->encoding;
    unsigned group = encoding >> 25 & 7;
    bool first = (encoding & RN_MASK) == RN_MASK;
    bool last = group == 0 && (encoding & 0x1f) == LOC_PC;
    if (group > 3 || (encoding >> 12 & 15) == LOC_PC || first == last)
        return (PcUse){.kind = PC_UNKNOWN};
    unsigned shift = first ? RN : 0;
    return (PcUse){.kind = PC_OPERAND,
                   .address = instruction->address + 8,
                   .encoding = encoding & ~(15U << shift),
                   .shift = shift};
}

PcUse pc_use(const Instruction *instruction, unsigned version)
{
    if (!instruction->literal_bytes && !reads_pc(instruction))
        return (PcUse){.kind = PC_UNUSED};
    /* A borrowed register is given back after the instruction, from the stack. */
    if (instruction->flow != FLOW_NEXT ||
        assembly_registers_named(instruction->text) & LOCATION_BIT(LOC_SP))
        return (PcUse){.kind = PC_UNKNOWN};
    if (instruction->literal_bytes)
        return literal_use(instruction);
    if (!instruction->lifted)
        return (PcUse){.kind = PC_UNKNOWN};
    return address_is_thumb(instruction->address) ? thumb_use(instruction, version)
                                                  : a32_use(instruction);
}
