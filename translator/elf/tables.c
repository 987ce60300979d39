/* The tables that the loader, the unwinder and the processor read, and that stripping therefore
 * leaves: relocations, constructors, the unwind index and the vector table. */
#include "translator/elf/private.h"

uint32_t image_dynamic_value(const Image *image, int32_t tag)
{
    const Elf32_Phdr *header = image_program_header(image, PT_DYNAMIC);
    const uint8_t *table = header ? image_data_at(image, header->p_vaddr, header->p_filesz) : NULL;
    for (uint32_t at = 0; table && at + sizeof(Elf32_Dyn) <= header->p_filesz;
         at += sizeof(Elf32_Dyn)) {
        int32_t found = (int32_t)little_endian(table + at, 4);
        if (found == DT_NULL)
            break;
        if (found == tag)
            return little_endian(table + at + 4, 4);
    }
    return 0;
}

static bool is_code_pointer(const Image *image, CodeAddress address)
{
    return address % 4 != 2 && image_is_code(image, address_of_bytes(address));
}

static void add_code_pointer(Image *image, CodeAddress address)
{
    if (address && is_code_pointer(image, address))
        g_array_append_val(image->code_pointers, address);
}

static void add_code_pointers(Image *image, const uint8_t *table, uint32_t bytes)
{
    for (uint32_t at = 0; table && at + 4 <= bytes; at += 4)
        add_code_pointer(image, little_endian(table + at, 4));
}

typedef struct {
    uint32_t symbols, strings, string_bytes;
} DynamicSymbols;

static const char *dynamic_name(const Image *image, const DynamicSymbols *table, uint32_t index)
{
    const char *strings = (const char *)image_data_at(image, table->strings, table->string_bytes);
    uint32_t name;
    if (!strings || !image_read_word(image, table->symbols + index * sizeof(Elf32_Sym), &name) ||
        name >= table->string_bytes || strings[table->string_bytes - 1] != '\0')
        return NULL;
    return strings + name;
}

static void read_relocations(Image *image, int32_t address_tag, int32_t size_tag, unsigned stride)
{
    DynamicSymbols symbols = {image_dynamic_value(image, DT_SYMTAB),
                              image_dynamic_value(image, DT_STRTAB),
                              image_dynamic_value(image, DT_STRSZ)};
    uint32_t bytes = image_dynamic_value(image, size_tag);
    const uint8_t *table = image_data_at(image, image_dynamic_value(image, address_tag), bytes);
    for (uint32_t at = 0; table && at + stride <= bytes; at += stride) {
        uint32_t address = little_endian(table + at, 4);
        uint32_t info = little_endian(table + at + 4, 4);
        uint32_t value;
        g_array_append_val(image->relocated, address);
        if (ELF32_R_TYPE(info) == R_ARM_RELATIVE && image_read_word(image, address, &value))
            add_code_pointer(image, value);
        if (ELF32_R_TYPE(info) == R_ARM_JUMP_SLOT)
            g_hash_table_insert(image->imports, GUINT_TO_POINTER(address),
                                (char *)dynamic_name(image, &symbols, ELF32_R_SYM(info)));
    }
}

static void read_unwind_index(Image *image)
{
    enum { CANNOT_UNWIND = 1 };
    const Elf32_Phdr *header = image_program_header(image, PT_ARM_EXIDX);
    const uint8_t *table = header ? image_data_at(image, header->p_vaddr, header->p_filesz) : NULL;
    for (uint32_t at = 0; table && at + 8 <= header->p_filesz; at += 8) {
        uint32_t offset31 = little_endian(table + at, 4) & 0x7fffffff;
        uint32_t start =
            address_of_bytes(header->p_vaddr + at + (offset31 | (offset31 >> 30 << 31)));
        if (image_is_code(image, start))
            g_array_append_val(image->unwind_starts, start);
        if (little_endian(table + at + 4, 4) != CANNOT_UNWIND)
            g_array_append_val(image->unwindable, start);
    }
}

static bool is_handler(const Image *image, uint32_t word)
{
    return address_is_thumb(word) && is_code_pointer(image, word);
}

bool image_vector_table(const Image *image, uint32_t *address)
{
    if (image->architecture.profile != 'M')
        return false;
    const ImageSegment *lowest = NULL;
    FOR_EACH (ImageSegment, segment, image->segments)
        if (segment->file_bytes && !image_segment_was_added(image, segment) &&
            (!lowest || segment->physical_address < lowest->physical_address))
            lowest = segment;
    if (!lowest)
        return false;
    /* A segment may begin with the file's headers, which no section covers. */
    unsigned rank =
        addresses_rank(image->sections, offsetof(ImageSection, address), lowest->address);
    *address = lowest->address;
    if (lowest->data == image_file_range(image, 0, 0) && rank < image->sections->len)
        *address = AT(image->sections, ImageSection, rank)->address;
    uint32_t stack;
    uint32_t reset;
    return image_read_word(image, *address, &stack) && stack % 4 == 0 && stack != 0 &&
           image_read_word(image, *address + 4, &reset) && is_handler(image, reset);
}

static void read_vector_table(Image *image)
{
    enum { MAX_VECTORS = 256 };
    uint32_t table;
    if (!image_vector_table(image, &table))
        return;
    for (uint32_t i = 1, handler; i < MAX_VECTORS; i++) {
        if (!image_read_word(image, table + 4 * i, &handler))
            return;
        if (is_handler(image, handler))
            add_code_pointer(image, handler);
        else if (handler != 0 && !vector_is_reserved(i))
            return;
    }
}

void tables_read(Image *image)
{
    add_code_pointer(image, image_entry(image));
    add_code_pointer(image, image_dynamic_value(image, DT_INIT));
    add_code_pointer(image, image_dynamic_value(image, DT_FINI));
    FOR_EACH (ImageSection, section, image->sections)
        if (section->type == SHT_INIT_ARRAY || section->type == SHT_FINI_ARRAY ||
            section->type == SHT_PREINIT_ARRAY)
            add_code_pointers(image, section->data, section->size);
    read_relocations(image, DT_REL, DT_RELSZ, sizeof(Elf32_Rel));
    read_relocations(image, DT_RELA, DT_RELASZ, sizeof(Elf32_Rela));
    read_relocations(image, DT_JMPREL, DT_PLTRELSZ, sizeof(Elf32_Rel));
    read_unwind_index(image);
    read_vector_table(image);
    addresses_sort(image->relocated);
    addresses_sort(image->code_pointers);
    addresses_sort(image->unwind_starts);
    addresses_sort(image->unwindable);
}

const GArray *image_code_pointers(const Image *image)
{
    return image->code_pointers;
}

const GArray *image_unwind_starts(const Image *image)
{
    return image->unwind_starts;
}

bool image_can_unwind(const Image *image, CodeAddress address)
{
    unsigned any = addresses_rank(image->unwind_starts, 0, address);
    unsigned able = addresses_rank(image->unwindable, 0, address);
    return any > 0 && able > 0 &&
           *AT(image->unwind_starts, uint32_t, any - 1) ==
               *AT(image->unwindable, uint32_t, able - 1);
}

static uint32_t rotated_immediate(uint32_t encoding)
{
    unsigned rotation = (encoding >> 8 & 15) * 2;
    uint32_t byte = encoding & 0xff;
    return byte >> rotation | byte << (-rotation & 31);
}

/* An entry is `add ip, pc, #a`, further `add ip, ip, #b`, and `ldr pc, [ip, #c]!`. Thumb callers
 * may come in four bytes earlier, by `bx pc`. */
const char *image_plt_name(const Image *image, CodeAddress address)
{
    uint32_t at = address_of_bytes(address);
    uint32_t word;
    if (address_is_thumb(address)) {
        if (!image_read_word(image, at, &word) || (word & 0xffff) != 0x4778)
            return NULL;
        at += 4;
    }
    if (!image_read_word(image, at, &word) || word >> 12 != 0xe28fc)
        return NULL;
    uint32_t slot = at + 8 + rotated_immediate(word);
    for (at += 4; image_read_word(image, at, &word) && word >> 12 == 0xe28cc; at += 4)
        slot += rotated_immediate(word);
    if (word >> 12 != 0xe5bcf)
        return NULL;
    return g_hash_table_lookup(image->imports, GUINT_TO_POINTER(slot + (word & 0xfff)));
}
