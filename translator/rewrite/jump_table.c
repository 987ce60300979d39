#include "translator/rewrite/jump_table.h"

#include "common/array.h"

/* tbb and tbh only jump forwards, so the table ends, at the latest, where a target begins. */
static GArray *read_thumb_table(const Image *image, const Instruction *jump)
{
    unsigned width = jump->encoding & 0x10 ? 2 : 1;
    uint32_t table = address_of_bytes(jump->address) + 4;
    g_autoptr(GArray) targets = ARRAY_OF(CodeAddress);
    for (uint32_t at = 0, end = UINT32_MAX, entry; at < end; at += width) {
        if (!image_read_constant(image, table + at, width, &entry))
            return NULL;
        if (2 * entry <= at)
            break;
        end = MIN(end, 2 * entry);
        APPEND(targets, CodeAddress, (table + 2 * entry) | 1);
    }
    return targets->len ? g_steal_pointer(&targets) : NULL;
}

/* `cmp index, #last`, then `ldrls pc, [pc, index, lsl #2]` or `addls pc, pc, index, lsl #2`, then
 * the default case, and then addresses or branches. */
static GArray *read_a32_table(const Image *image, const Instruction *jump, bool of_addresses)
{
    uint32_t compare;
    if (!image_read_constant(image, jump->address - 4, 4, &compare) ||
        (compare & ~0xffU) != (0xe3500000 | (jump->encoding & 15) << 16))
        return NULL;
    g_autoptr(GArray) targets = ARRAY_OF(CodeAddress);
    for (uint32_t index = 0; index <= (compare & 0xff); index++) {
        CodeAddress target = jump->address + 8 + 4 * index;
        if (of_addresses && !image_read_constant(image, target, 4, &target))
            return NULL;
        g_array_append_val(targets, target);
    }
    return g_steal_pointer(&targets);
}

GArray *jump_table_read(Code *code, const Instruction *jump)
{
    const Image *image = code_image(code);
    uint32_t form = jump->encoding & ~15U;
    if (address_is_thumb(jump->address))
        return (form & ~0x10U) == 0xe8dff000 ? read_thumb_table(image, jump) : NULL;
    if (form == 0x979ff100 || form == 0x908ff100)
        return read_a32_table(image, jump, form == 0x979ff100);
    return NULL;
}
