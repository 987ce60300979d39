#include "translator/arm/decode.h"

#include "translator/arm/disassemble.h"
#include "translator/arm/form.h"
#include "translator/arm/lifter.h"

struct Decoder {
    FormIndex *forms;
    Disassembler *disassembler;
    Lifter lifter;
};

Decoder *decoder_new(void)
{
    Decoder *decoder = g_new0(Decoder, 1);
    decoder->forms = form_index_new();
    decoder->disassembler = disassembler_new();
    return decoder;
}

void decoder_free(Decoder *decoder)
{
    form_index_free(decoder->forms);
    disassembler_free(decoder->disassembler);
    g_free(decoder);
}

static uint32_t halfword(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

/* Sets the size and, if the bytes are all there, the encoding. */
static bool fetch(Instruction *instruction, const uint8_t *bytes, size_t available)
{
    bool thumb = address_is_thumb(instruction->address);
    instruction->size = thumb && (available < 2 || halfword(bytes) < 0xe800) ? 2 : 4;
    if (available < instruction->size || (!thumb && instruction->address % 4))
        return false;
    if (instruction->size == 2)
        instruction->encoding = halfword(bytes);
    else if (thumb)
        instruction->encoding = halfword(bytes) << 16 | halfword(bytes + 2);
    else
        instruction->encoding = halfword(bytes + 2) << 16 | halfword(bytes);
    return true;
}

static InstructionSet set_of(const Instruction *instruction)
{
    if (!address_is_thumb(instruction->address))
        return SET_A32;
    return instruction->size == 2 ? SET_THUMB_16 : SET_THUMB_32;
}

static ItState advance(ItState state)
{
    return state & 7 ? (state & 0xe0) | (state << 1 & 0x1f) : 0;
}

static unsigned condition_of(const Instruction *instruction, ItState it_state, const Fields *fields)
{
    if (!address_is_thumb(instruction->address))
        return MIN(instruction->encoding >> 28, CONDITION_ALWAYS);
    return MIN(it_state ? (unsigned)it_state >> 4 : fields->condition, CONDITION_ALWAYS);
}

/* Of an instruction that no form describes, nothing is known but whether it exists. */
static void assume_the_worst(Lifter *lifter, bool exists)
{
    Instruction *instruction = &lifter->instruction;
    instruction->lifted = false;
    instruction->transfers = (TransferList){.items = lifter->items,
                                            .guard = constant(1),
                                            .location_count = LOC_TEMPORARY,
                                            .reads = LOCATIONS_EVERYTHING};
    instruction->may_write = LOCATIONS_WRITABLE;
    if (!exists)
        instruction->flow = FLOW_TRAP;
}

const Instruction *decoder_peek(Decoder *decoder, const uint8_t *bytes, size_t available,
                                CodeAddress address, ItState it_state)
{
    Lifter *lifter = &decoder->lifter;
    Instruction *instruction = &lifter->instruction;
    *instruction = (Instruction){.address = address, .condition = CONDITION_ALWAYS};
    if (!fetch(instruction, bytes, available)) {
        assume_the_worst(lifter, false);
        return instruction;
    }

    Fields fields;
    const Form *form =
        form_match(decoder->forms, set_of(instruction), instruction->encoding, &fields);
    instruction->in_it_block = it_state != 0;
    instruction->next_it_state = advance(it_state);
    instruction->condition = condition_of(instruction, it_state, &fields);
    instruction->conditional = instruction->condition != CONDITION_ALWAYS;
    if (!form || !lifter_run(lifter, form, &fields)) {
        g_autofree char *text = disassembler_text(decoder->disassembler, instruction);
        assume_the_worst(lifter, text != NULL);
    }
    return instruction;
}

Instruction *decoder_decode(Decoder *decoder, const uint8_t *bytes, size_t available,
                            CodeAddress address, ItState it_state)
{
    const Instruction *peeked = decoder_peek(decoder, bytes, available, address, it_state);
    Instruction *instruction = g_memdup2(peeked, sizeof *peeked);
    /* Even an empty list has items, since C does not define NULL + 0. */
    unsigned count = peeked->transfers.count;
    instruction->transfers.items =
        count ? g_memdup2(peeked->transfers.items, count * sizeof(Transfer)) : g_new0(Transfer, 1);
    if (available < instruction->size)
        instruction->text = g_strdup("(no code)");
    else
        instruction->text = disassembler_text(decoder->disassembler, instruction);
    if (!instruction->text)
        instruction->text =
            g_strdup_printf(".inst 0x%0*x", 2 * instruction->size, instruction->encoding);
    return instruction;
}

void instruction_free(Instruction *instruction)
{
    g_free(instruction->transfers.items);
    g_free(instruction->text);
    g_free(instruction);
}
