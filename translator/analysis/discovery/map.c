#include "translator/analysis/discovery/map.h"

#include "common/array.h"

void map_init(Code *code, const Image *image)
{
    code->image = image;
    code->decoder = decoder_new();
    code->ranges = image_code_ranges(image);
    code->cells = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (ImageSection, range, code->ranges)
        g_ptr_array_add(code->cells, g_new0(Cell, range->size / 2 + 1));
    code->jump_targets = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    code->callee_kinds = g_hash_table_new(NULL, NULL);
    code->no_targets = ARRAY_OF(CodeAddress);
    code->entries = ARRAY_OF(CodeAddress);
}

void map_clear(Code *code)
{
    decoder_free(code->decoder);
    g_ptr_array_unref(code->cells);
    g_hash_table_unref(code->jump_targets);
    g_hash_table_unref(code->callee_kinds);
    g_array_unref(code->no_targets);
    g_array_unref(code->entries);
}

Cell *map_halfword(const Code *code, uint32_t address)
{
    address = address_of_bytes(address);
    unsigned rank = addresses_rank(code->ranges, offsetof(ImageSection, address), address);
    const ImageSection *range = rank ? AT(code->ranges, ImageSection, rank - 1) : NULL;
    if (!range || address - range->address >= range->size)
        return NULL;
    Cell *cells = code->cells->pdata[rank - 1];
    return &cells[(address - range->address) / 2];
}

Cell *map_instruction(const Code *code, CodeAddress address)
{
    Cell *cell = map_halfword(code, address);
    return cell && cell->size && cell->address == address ? cell : NULL;
}

const Instruction *map_peek(const Code *code, CodeAddress address, ItState it_state)
{
    uint32_t available = 0;
    const uint8_t *bytes = image_code_at(code->image, address_of_bytes(address), &available);
    return decoder_peek(code->decoder, bytes, available, address, it_state);
}

void map_mark_data(Code *code, uint32_t address, uint32_t bytes)
{
    for (uint32_t offset = 0; offset < bytes + address % 2; offset += 2) {
        Cell *cell = map_halfword(code, address + offset);
        if (!cell)
            return;
        cell->is_data = true;
    }
}

bool code_find(const GArray *addresses, CodeAddress address, unsigned *index)
{
    unsigned found = address ? addresses_rank(addresses, 0, address - 1) : 0;
    if (index)
        *index = found;
    return found < addresses->len && *AT(addresses, CodeAddress, found) == address;
}

void map_add_jump_target(Code *code, CodeAddress jump, CodeAddress target)
{
    GArray *targets = g_hash_table_lookup(code->jump_targets, GUINT_TO_POINTER(jump));
    if (!targets) {
        targets = ARRAY_OF(CodeAddress);
        g_hash_table_insert(code->jump_targets, GUINT_TO_POINTER(jump), targets);
    }
    unsigned index;
    if (!code_find(targets, target, &index))
        g_array_insert_val(targets, index, target);
}

const GArray *code_jump_targets(Code *code, CodeAddress address)
{
    const GArray *targets = g_hash_table_lookup(code->jump_targets, GUINT_TO_POINTER(address));
    return targets ? targets : code->no_targets;
}

static void add_successor(const Code *code, CodeAddress address, GPtrArray *successors)
{
    Cell *cell = map_instruction(code, address);
    if (cell && !cell->is_data)
        g_ptr_array_add(successors, cell);
}

void map_successors(Code *code, const Cell *cell, GPtrArray *successors)
{
    g_ptr_array_set_size(successors, 0);
    if (cell->falls_through)
        add_successor(code, cell->address + cell->size, successors);
    if (cell->flow == FLOW_JUMP)
        add_successor(code, cell->target, successors);
    if (cell->flow == FLOW_INDIRECT_JUMP || cell->flow == FLOW_CALL) {
        const GArray *targets = code_jump_targets(code, cell->address);
        FOR_EACH (CodeAddress, target, targets)
            add_successor(code, *target, successors);
    }
}
