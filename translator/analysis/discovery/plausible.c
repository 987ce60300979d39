/* A candidate is decoded in a straight line, as far as its first unconditional jump, return or
 * call. Data soon gives itself away: it does not decode, branches out of the code or into the
 * middle of an instruction, runs into something known, or tests flags that nothing has set. */
#include "translator/analysis/discovery/plausible.h"

#include "common/array.h"

enum { MAX_LENGTH = 48 };

/* Mapping symbols decide, where there are any. */
static bool is_in_instruction_set(const Code *code, CodeAddress address)
{
    const GArray *mappings = image_mappings(code->image);
    unsigned rank =
        addresses_rank(mappings, offsetof(ImageMapping, address), address_of_bytes(address));
    bool thumb = address_is_thumb(address);
    if (rank)
        return AT(mappings, ImageMapping, rank - 1)->kind == (thumb ? MAPPING_THUMB : MAPPING_ARM);
    const ImageArchitecture *architecture = image_architecture(code->image);
    return thumb ? architecture->has_thumb : architecture->profile != 'M';
}

/* A nop, or a move of a register to itself. */
static bool is_padding(const Instruction *instruction)
{
    const TransferList *list = &instruction->transfers;
    bool moves_in_place = list->reads == list->writes && list->count &&
                          list->items[0].op == OP_COPY && !(list->writes & LOCATIONS_FLAGS);
    return instruction->lifted && !instruction->it_length && (!list->count || moves_in_place);
}

static bool can_be_target(const Code *code, CodeAddress address)
{
    const Cell *cell = map_halfword(code, address);
    if (!cell || cell->is_data || cell->is_inside)
        return false;
    return !cell->is_reached || (cell->address == address && !cell->it_state);
}

static bool fits(const Code *code, const Instruction *instruction)
{
    if (instruction->flow == FLOW_TRAP || !instruction->encoding)
        return false;
    const Cell *last_half = map_halfword(code, instruction_end(instruction) - 2);
    if (!last_half || (instruction->size == 4 && (last_half->is_reached || last_half->is_data)))
        return false;
    if (instruction->literal_bytes) {
        const Cell *literal = map_halfword(code, instruction->literal);
        if (!literal || literal->is_reached || literal->is_inside)
            return false;
    }
    bool is_direct = instruction->flow == FLOW_JUMP || instruction->flow == FLOW_CALL;
    return !is_direct || can_be_target(code, instruction->target);
}

/* No function starts with padding, or with an instruction of which nothing is known. */
static bool can_start(const Instruction *first)
{
    return !is_padding(first) && (first->lifted || first->transfers.reads != LOCATIONS_EVERYTHING);
}

bool plausible_entry(const Code *code, CodeAddress address)
{
    if (!is_in_instruction_set(code, address) || !can_start(map_peek(code, address, 0)))
        return false;
    LocationSet unset_flags = LOCATION_BIT(LOC_Q) - LOCATION_BIT(LOC_N);
    ItState it_state = 0;
    for (unsigned length = 0; length < MAX_LENGTH; length++) {
        const Cell *cell = map_halfword(code, address);
        if (!cell || cell->is_data || cell->is_inside || cell->is_reached)
            return false;
        const Instruction *instruction = map_peek(code, address, it_state);
        bool tests_flags = instruction->condition != CONDITION_ALWAYS;
        if (!fits(code, instruction) || (tests_flags && instruction->transfers.reads & unset_flags))
            return false;
        if (instruction->flow != FLOW_NEXT && !instruction->conditional)
            return true;
        unset_flags &= ~instruction->may_write;
        it_state = instruction->next_it_state;
        address += instruction->size;
    }
    return true;
}

bool plausible_prologue(const Code *code, CodeAddress address)
{
    const Instruction *instruction = map_peek(code, address, 0);
    const TransferList *list = &instruction->transfers;
    return !instruction->conditional && list->writes == LOCATION_BIT(LOC_SP) &&
           list->reads & LOCATION_BIT(LOC_LR);
}
