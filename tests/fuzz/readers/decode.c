/* Decoding and lifting. The input is an address, an IT state and then code. */
#include "translator/arm/decode.h"
#include "tests/fuzz/readers/target.h"

/* Each temporary is written before it is read, and the summaries hold what the transfers do. */
static void check_transfers(const TransferList *list)
{
    g_autofree bool *written = g_new0(bool, list->location_count + LOC_TEMPORARY);
    for (unsigned i = 0; i < list->count; i++) {
        const Transfer *transfer = &list->items[i];
        unsigned operands = transfer->op == OP_LOAD ? 1 : op_arity(transfer->op);
        for (unsigned k = 0; k < (transfer->op == OP_STORE ? 2 : operands); k++) {
            uint32_t from = transfer->in[k].value;
            if (transfer->in[k].kind != OPERAND_LOCATION)
                continue;
            g_assert(from != LOC_PC);
            g_assert(written[from] || (from < LOC_TEMPORARY && list->reads & LOCATION_BIT(from)));
        }
        if (transfer->op == OP_STORE) {
            g_assert(i >= list->guard_count);
            continue;
        }
        written[transfer->result] = true;
        if (transfer->result < LOC_TEMPORARY)
            g_assert(i >= list->guard_count && list->writes & LOCATION_BIT(transfer->result));
    }
}

static void check_instruction(const Instruction *instruction, size_t available)
{
    const TransferList *list = &instruction->transfers;
    g_assert(instruction->size == 4 ||
             (instruction->size == 2 && address_is_thumb(instruction->address)));
    g_assert(instruction->size <= available || instruction->flow == FLOW_TRAP);
    g_assert(list->items);
    g_assert(instruction->text && g_str_is_ascii(instruction->text));
    if (!instruction->lifted) {
        g_assert(list->count == 0);
        return;
    }
    g_assert((list->writes & ~instruction->may_write) == 0);
    g_assert((instruction->flow == FLOW_NEXT) == !(list->writes & LOCATION_BIT(LOC_PC)));
    check_transfers(list);
    g_autoptr(GString) text = g_string_new(NULL);
    transfers_print(list, "", text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Decoder *decoder;
    if (!decoder)
        decoder = decoder_new();

    CodeAddress address;
    if (size <= sizeof address)
        return 0;
    memcpy(&address, data, sizeof address);
    address &= address_is_thumb(address) ? ~0U : ~3U;
    ItState state =
        address_is_thumb(address) && data[sizeof address] & 15 ? data[sizeof address] : 0;
    for (size_t at = sizeof address + 1; at < size;) {
        g_autoptr(Instruction) instruction =
            decoder_decode(decoder, data + at, size - at, address, state);
        check_instruction(instruction, size - at);
        const Instruction *peeked = decoder_peek(decoder, data + at, size - at, address, state);
        g_assert(peeked->transfers.items && peeked->size == instruction->size &&
                 peeked->flow == instruction->flow && peeked->lifted == instruction->lifted);
        at += instruction->size;
        address += instruction->size;
        state = instruction->next_it_state;
    }
    return 0;
}
