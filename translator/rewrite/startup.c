#include "translator/rewrite/startup.h"

#include "translator/arm/instruction.h"

enum { RESET_VECTOR = 4, CHECKSUM_VECTOR = 28 };

/* A classic vector table may begin with `ldr pc, handler`, which cannot be moved. */
static CodeAddress past_load_of_pc(const Image *image, CodeAddress start)
{
    uint32_t word;
    bool loads = !address_is_thumb(start) && image_read_word(image, start, &word) &&
                 word >> 12 == 0xe59ff && image_read_word(image, start + 8 + (word & 0xfff), &word);
    return loads && !address_is_thumb(word) ? word : start;
}

CodeAddress startup_address(const Image *image)
{
    uint32_t table;
    CodeAddress start = image_entry(image);
    if (image_vector_table(image, &table))
        image_read_word(image, table + RESET_VECTOR, &start);
    return past_load_of_pc(image, start);
}

bool startup_needs_patch(const Image *image)
{
    return !address_is_thumb(startup_address(image));
}

void startup_emit(Assembly *assembly, uint32_t data_address, uint32_t data_bytes)
{
    Target next = assembly_new_label(assembly);
    assembly_load_constant(assembly, CONDITION_ALWAYS, 4, data_address);
    assembly_load_constant(assembly, CONDITION_ALWAYS, 5, data_address + data_bytes);
    assembly_emit(assembly, "movs r6, #0");
    assembly_place(assembly, next);
    assembly_emit(assembly, "stmia r4!, {r6}");
    assembly_emit(assembly, "cmp r4, r5");
    assembly_emit(assembly, "bne %s", next.label);
}

static void add_to_word(uint8_t *bytes, uint32_t amount)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    word = GUINT32_TO_LE(GUINT32_FROM_LE(word) + amount);
    memcpy(bytes, &word, sizeof word);
}

/* Some boot ROMs start an image only if its first eight vectors add up to 0. */
static bool has_checksum(const Image *image, uint32_t table)
{
    uint32_t sum = 0;
    for (uint32_t at = 0, word; at <= CHECKSUM_VECTOR; at += 4) {
        if (!image_read_word(image, table + at, &word))
            return false;
        sum += word;
    }
    return sum == 0;
}

void startup_set_word(const Image *image, uint32_t address, uint32_t value, uint8_t *file)
{
    uint32_t old;
    uint32_t table;
    image_read_word(image, address, &old);
    add_to_word(file + image_file_offset(image, address), value - old);
    if (image_vector_table(image, &table) && address - table < CHECKSUM_VECTOR &&
        has_checksum(image, table))
        add_to_word(file + image_file_offset(image, table + CHECKSUM_VECTOR), old - value);
}

void startup_redirect(const Image *image, CodeAddress start, uint8_t *file)
{
    uint32_t table;
    if (image_vector_table(image, &table))
        startup_set_word(image, table + RESET_VECTOR, start, file);
    if ((image_entry(image) | 1) == startup_address(image))
        add_to_word(file + offsetof(Elf32_Ehdr, e_entry), start - image_entry(image));
}
