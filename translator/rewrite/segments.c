/* The table of program headers seldom has room to grow. On bare metal nothing reads it from memory,
 * so a new one goes to the end of the file. On Linux the C library does: the data extends the last
 * segment and the code takes over the header of the notes, which only inform. Where that fails the
 * table moves behind the code, at the file offset that loaders assume for its address.
 *
 * Headers are written in the host's byte order. */
#include "translator/rewrite/segments.h"

#include "common/array.h"
#include "translator/rewrite/assembly.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

static uint64_t round_up(uint64_t value, uint32_t step)
{
    return (value + step - 1) / step * step;
}

static const ImageSegment *last_segment(const Image *image)
{
    const GArray *segments = image_segments(image);
    return AT(segments, ImageSegment, segments->len - 1);
}

static bool table_stays(const Image *image)
{
    return image_is_linux(image) && last_segment(image)->writable &&
           image_program_header(image, PT_NOTE);
}

/* The address at which the first segment would map the start of the file. */
static uint32_t file_base(const Image *image)
{
    const Elf32_Phdr *first = image_program_header(image, PT_LOAD);
    return first->p_vaddr - first->p_offset;
}

bool segments_place(const Image *image, Addition *addition, GError **error)
{
    const ImageSegment *last = last_segment(image);
    uint64_t data = round_up((uint64_t)last->address + last->memory_bytes,
                             last->writable ? sizeof(uint64_t) : PAGE_BYTES);
    uint64_t code = round_up(data + addition->data_bytes, PAGE_BYTES);
    if (!table_stays(image)) {
        code = MAX(code,
                   round_up(file_base(image) + g_bytes_get_size(image_bytes(image)), PAGE_BYTES));
        if (code - file_base(image) > IMAGE_MAX_BYTES - 2 * ASSEMBLY_MAX_BYTES)
            return fail(error,
                        "%s: no program header is free for the runtime, and the program is too "
                        "large to move them; link it with -Wl,--build-id",
                        image_name(image));
    }
    if (code + ASSEMBLY_MAX_BYTES > UINT32_MAX)
        return fail(error, "%s: no addresses are left above the program; link it lower",
                    image_name(image));
    addition->data_address = data;
    addition->code_address = code;
    return true;
}

static uint32_t append(GByteArray *file, uint32_t offset, const void *data, size_t bytes)
{
    size_t end = file->len;
    g_byte_array_set_size(file, offset);
    memset(file->data + end, 0, offset - end);
    g_byte_array_append(file, data, bytes);
    return offset;
}

static uint32_t append_aligned(GByteArray *file, const void *data, size_t bytes)
{
    return append(file, round_up(file->len, 4), data, bytes);
}

/* ---- Program headers ---- */

/* Loadable segments are listed by address. */
static void insert_load(GArray *table, uint32_t offset, uint32_t address, uint32_t file_bytes,
                        uint32_t memory_bytes, uint32_t flags)
{
    unsigned position = table->len;
    for (unsigned i = table->len; i-- > 0;) {
        const Elf32_Phdr *header = AT(table, Elf32_Phdr, i);
        if (header->p_type == PT_LOAD && header->p_vaddr > address)
            position = i;
    }
    Elf32_Phdr load = {PT_LOAD,    offset,       address, address,
                       file_bytes, memory_bytes, flags,   PAGE_BYTES};
    g_array_insert_val(table, position, load);
}

/* Returns the file offset that the data would have. */
static uint32_t add_data_segment(GArray *table, const Addition *addition, bool extend)
{
    uint32_t address = addition->data_address;
    Elf32_Phdr *below = NULL;
    FOR_EACH (Elf32_Phdr, header, table)
        if (header->p_type == PT_LOAD && header->p_memsz && header->p_vaddr <= address &&
            (!below || header->p_vaddr > below->p_vaddr))
            below = header;
    if (below && (extend || address - below->p_vaddr < below->p_memsz)) {
        below->p_memsz = MAX(below->p_memsz, address + addition->data_bytes - below->p_vaddr);
        return below->p_offset + below->p_filesz;
    }
    insert_load(table, address % PAGE_BYTES, address, 0, addition->data_bytes, PF_R | PF_W);
    return address % PAGE_BYTES;
}

static void remove_first(GArray *table, uint32_t type)
{
    unsigned index = 0;
    while (AT(table, Elf32_Phdr, index)->p_type != type)
        index++;
    g_array_remove_index(table, index);
}

static void write_program_headers(const Image *image, const Addition *addition,
                                  uint32_t code_offset, GArray *table, Elf32_Ehdr *header,
                                  GByteArray *file)
{
    uint32_t loaded = addition->code_bytes;
    size_t bytes = (table->len + !table_stays(image)) * sizeof(Elf32_Phdr);
    if (table_stays(image)) {
        remove_first(table, PT_NOTE);
    } else {
        header->e_phoff = append_aligned(file, NULL, 0);
        g_byte_array_set_size(file, header->e_phoff + bytes);
    }
    if (image_is_linux(image) && !table_stays(image)) {
        loaded = file->len - code_offset;
        uint32_t address = file_base(image) + header->e_phoff;
        FOR_EACH (Elf32_Phdr, own, table)
            if (own->p_type == PT_PHDR)
                *own =
                    (Elf32_Phdr){PT_PHDR, header->e_phoff, address, address, bytes, bytes, PF_R, 4};
    }
    insert_load(table, code_offset, addition->code_address, loaded, loaded, PF_R | PF_X);
    header->e_phnum = table->len;
    memcpy(file->data + header->e_phoff, table->data, bytes);
}

/* ---- Section headers ---- */

static void add_section(GArray *table, GByteArray *names, const char *name, Elf32_Shdr section)
{
    section.sh_name = names->len;
    section.sh_addralign = 4;
    g_byte_array_append(names, (const uint8_t *)name, strlen(name) + 1);
    g_array_append_val(table, section);
}

static void write_section_headers(const Image *image, const Addition *addition,
                                  uint32_t code_offset, uint32_t data_offset, Elf32_Ehdr *header,
                                  GByteArray *file)
{
    g_autoptr(GArray) table = g_array_copy((GArray *)image_section_headers(image));
    if (header->e_shstrndx >= table->len || table->len + 2 >= SHN_LORESERVE ||
        AT(table, Elf32_Shdr, header->e_shstrndx)->sh_type != SHT_STRTAB)
        return;
    const Elf32_Shdr *old = AT(table, Elf32_Shdr, header->e_shstrndx);
    g_autoptr(GByteArray) names = g_byte_array_new();
    g_byte_array_append(names, file->data + old->sh_offset, old->sh_size);
    if (addition->data_bytes)
        add_section(table, names, ".binhls.data",
                    (Elf32_Shdr){.sh_type = SHT_NOBITS,
                                 .sh_flags = SHF_ALLOC | SHF_WRITE,
                                 .sh_addr = addition->data_address,
                                 .sh_offset = data_offset,
                                 .sh_size = addition->data_bytes});
    add_section(table, names, ".binhls.text",
                (Elf32_Shdr){.sh_type = SHT_PROGBITS,
                             .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                             .sh_addr = addition->code_address,
                             .sh_offset = code_offset,
                             .sh_size = addition->code_bytes});
    Elf32_Shdr *strings = AT(table, Elf32_Shdr, header->e_shstrndx);
    strings->sh_offset = append_aligned(file, names->data, names->len);
    strings->sh_size = names->len;
    header->e_shoff = append_aligned(file, table->data, table->len * sizeof(Elf32_Shdr));
    header->e_shnum = table->len;
}

void segments_add(const Image *image, const Addition *addition, GByteArray *file)
{
    Elf32_Ehdr header;
    memcpy(&header, file->data, sizeof header);
    uint32_t code_offset = image_is_linux(image) && !table_stays(image)
                               ? addition->code_address - file_base(image)
                               : file->len + (addition->code_address - file->len) % PAGE_BYTES;
    append(file, code_offset, addition->code, addition->code_bytes);

    g_autoptr(GArray) table = g_array_copy((GArray *)image_program_headers(image));
    bool extend = image_is_linux(image) && last_segment(image)->writable;
    uint32_t data_offset = addition->data_bytes ? add_data_segment(table, addition, extend) : 0;
    write_program_headers(image, addition, code_offset, table, &header, file);
    write_section_headers(image, addition, code_offset, data_offset, &header, file);
    memcpy(file->data, &header, sizeof header);
}
