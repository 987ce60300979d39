#include "translator/arm/disassemble.h"

#include <capstone/capstone.h>

/* No one mode of Capstone knows every instruction. */
static const unsigned modes[] = {
    CS_MODE_ARM,
    CS_MODE_ARM | CS_MODE_V8,
    CS_MODE_THUMB,
    CS_MODE_THUMB | CS_MODE_V8,
    CS_MODE_THUMB | CS_MODE_MCLASS,
};

struct Disassembler {
    csh handles[G_N_ELEMENTS(modes)];
};

Disassembler *disassembler_new(void)
{
    Disassembler *disassembler = g_new0(Disassembler, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        cs_err status = cs_open(CS_ARCH_ARM, (cs_mode)modes[i], &disassembler->handles[i]);
        g_assert(status == CS_ERR_OK);
    }
    return disassembler;
}

void disassembler_free(Disassembler *disassembler)
{
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++)
        cs_close(&disassembler->handles[i]);
    g_free(disassembler);
}

/* Capstone forgets the IT state between calls, so a covered instruction gets an IT of its own. */
static size_t spell(const Instruction *instruction, uint16_t halfwords[3])
{
    size_t count = 0;
    uint32_t encoding = instruction->encoding;
    if (instruction->in_it_block)
        halfwords[count++] = GUINT16_TO_LE(0xbf08 | instruction->condition << 4);
    if (address_is_thumb(instruction->address) && instruction->size == 4)
        encoding = encoding >> 16 | encoding << 16;
    halfwords[count++] = GUINT16_TO_LE(encoding);
    if (instruction->size == 4)
        halfwords[count++] = GUINT16_TO_LE(encoding >> 16);
    return 2 * count;
}

static char *disassemble_in(csh handle, const Instruction *instruction)
{
    uint16_t halfwords[3];
    size_t size = spell(instruction, halfwords);
    uint32_t start = address_of_bytes(instruction->address) + instruction->size - size;
    size_t wanted = instruction->in_it_block ? 2 : 1;
    cs_insn *decoded = NULL;
    size_t count = cs_disasm(handle, (const uint8_t *)halfwords, size, start, wanted, &decoded);
    char *text = NULL;
    if (count == wanted) {
        const cs_insn *last = &decoded[count - 1];
        text = g_strchomp(g_strconcat(last->mnemonic, " ", last->op_str, NULL));
    }
    cs_free(decoded, count);
    return text;
}

char *disassembler_text(Disassembler *disassembler, const Instruction *instruction)
{
    char *text = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(modes) && !text; i++) {
        if (address_is_thumb(instruction->address) == ((modes[i] & CS_MODE_THUMB) != 0))
            text = disassemble_in(disassembler->handles[i], instruction);
    }
    return text;
}
