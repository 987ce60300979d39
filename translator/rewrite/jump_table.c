#include "translator/rewrite/jump_table.h"

#include "common/array.h"

/* Two halfwords, as Instruction.encoding has them; 0 where memory is not constant. */
static uint32_t thumb_pair(const Image *image, uint32_t address)
{
    uint32_t word;
    return image_read_constant(image, address, 4, &word) ? word << 16 | word >> 16 : 0;
}

static bool read_words(const Image *image, JumpTable *table, uint32_t count)
{
    for (uint32_t i = 0, word; i < count; i++) {
        if (!image_read_constant(image, table->address + 4 * i, 4, &word))
            return false;
        APPEND(table->targets, CodeAddress,
               word + (table->form == TABLE_RELATIVE ? table->address : 0));
    }
    return true;
}

/* tbb and tbh only jump forwards, so the table ends, at the latest, where a target begins. */
static bool read_table_branch(const Image *image, const Instruction *jump, JumpTable *table)
{
    unsigned width = jump->encoding & 0x10 ? 2 : 1;
    table->address = address_of_bytes(jump->address) + 4;
    for (uint32_t at = 0, end = UINT32_MAX, entry; at < end; at += width) {
        if (!image_read_constant(image, table->address + at, width, &entry))
            return false;
        if (2 * entry <= at)
            break;
        end = MIN(end, 2 * entry);
        APPEND(table->targets, CodeAddress, (table->address + 2 * entry) | 1);
    }
    return table->targets->len > 0;
}

/* The number of cases, from `cmp index, #last; bhi default` before an address; else 0. */
static uint32_t thumb_bound(const Image *image, uint32_t address, Location index)
{
    uint32_t before = thumb_pair(image, address - 4);
    unsigned branch_bytes = (before & 0xfbc0d000) == 0xf2008000 ? 4 : 2;
    if (branch_bytes == 2 && (before & 0xff00) != 0xd800)
        return 0;
    uint32_t compare = thumb_pair(image, address - branch_bytes - 4);
    bool narrow = index < 8 && (compare & 0xff00) == (0x2800U | index << 8);
    bool wide = (compare & ~0xffU) == (0xf1b00f00U | index << 16);
    return narrow || wide ? (compare & 0xff) + 1 : 0;
}

static bool read_after_adr(const Image *image, const Instruction *adr, JumpTable *table)
{
    uint32_t address = address_of_bytes(adr->address);
    uint32_t load = thumb_pair(image, address + 2);
    table->base = adr->encoding >> 8 & 7;
    table->address = ((address + 4) & ~3U) + (adr->encoding & 0xff) * 4;
    table->offset = load >> 12 & 15;
    table->index = load & 15;
    table->form = table->offset == LOC_PC ? TABLE_ABSOLUTE : TABLE_RELATIVE;
    uint32_t add = 0x4400 | table->offset << 3 | table->base;
    uint32_t bx = 0x4700 | table->base << 3;
    if ((load & 0xffff0ff0) != (0xf8500020U | table->base << 16) || table->index == table->base ||
        table->offset == table->base ||
        (table->form == TABLE_RELATIVE && thumb_pair(image, address + 6) != (add << 16 | bx)))
        return false;
    uint32_t count = thumb_bound(image, address, table->index);
    return count > 0 && table->address - address <= 12 && read_words(image, table, count);
}

/* `cmp index, #last`, then `ldrls pc, [pc, index, lsl #2]` or `addls pc, pc, index, lsl #2`, then
 * the default case, and then addresses or branches. */
static bool read_a32(const Image *image, const Instruction *jump, bool of_addresses,
                     JumpTable *table)
{
    uint32_t compare;
    if (!image_read_constant(image, jump->address - 4, 4, &compare) ||
        (compare & ~0xffU) != (0xe3500000U | table->index << 16))
        return false;
    uint32_t count = (compare & 0xff) + 1;
    table->address = jump->address + 8;
    if (of_addresses)
        return read_words(image, table, count);
    for (uint32_t i = 0; i < count; i++)
        APPEND(table->targets, CodeAddress, table->address + 4 * i);
    return true;
}

static bool read_table(const Image *image, const Instruction *first, JumpTable *table)
{
    uint32_t form = first->encoding & ~15U;
    if (!address_is_thumb(first->address))
        return (form == 0x979ff100 || form == 0x908ff100) &&
               read_a32(image, first, form == 0x979ff100, table);
    if ((form & ~0x10U) == 0xe8dff000)
        return read_table_branch(image, first, table);
    return (form & ~0x7ffU) == 0xa000 && !first->in_it_block && read_after_adr(image, first, table);
}

JumpTable *jump_table_read(Code *code, const Instruction *first)
{
    g_autoptr(JumpTable) table = g_new(JumpTable, 1);
    *table = (JumpTable){.index = first->encoding & 15, .targets = ARRAY_OF(CodeAddress)};
    return read_table(code_image(code), first, table) ? g_steal_pointer(&table) : NULL;
}

void jump_table_free(JumpTable *table)
{
    g_array_unref(table->targets);
    g_free(table);
}
