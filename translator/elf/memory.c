/* What lies at an address when the program starts, and whether it stays there. */
#include "translator/elf/private.h"

static int compare_sections(const void *a, const void *b)
{
    return addresses_compare(&((const ImageSection *)a)->address,
                             &((const ImageSection *)b)->address);
}

static void read_segments(Image *image)
{
    FOR_EACH (Elf32_Phdr, header, image->program_headers)
        if (header->p_type == PT_LOAD && header->p_memsz > 0)
            APPEND(image->segments, ImageSegment,
                   {.address = header->p_vaddr,
                    .physical_address = header->p_paddr,
                    .file_bytes = header->p_filesz,
                    .memory_bytes = header->p_memsz,
                    .data = image_file_range(image, header->p_offset, header->p_filesz),
                    .writable = header->p_flags & PF_W,
                    .executable = header->p_flags & PF_X});
    G_STATIC_ASSERT(offsetof(ImageSegment, address) == 0);
    g_array_sort(image->segments, addresses_compare);
}

static void read_sections(Image *image)
{
    FOR_EACH (Elf32_Shdr, header, image->section_headers) {
        bool in_file = header->sh_type != SHT_NOBITS;
        bool takes_memory = in_file || !(header->sh_flags & SHF_TLS);
        if (!(header->sh_flags & SHF_ALLOC) || header->sh_size == 0 || !takes_memory)
            continue;
        const char *name = elf_strptr(image->elf, image->header.e_shstrndx, header->sh_name);
        /* The bytes come from the segments, because those are what runs. */
        APPEND(image->sections, ImageSection,
               {.name = name ? name : "",
                .type = header->sh_type,
                .address = header->sh_addr,
                .size = header->sh_size,
                .data = in_file ? image_data_at(image, header->sh_addr, header->sh_size) : NULL,
                .writable = header->sh_flags & SHF_WRITE,
                .executable = header->sh_flags & SHF_EXECINSTR});
    }
    g_array_sort(image->sections, compare_sections);
}

static void find_code_ranges(Image *image)
{
    uint32_t end = 0;
    FOR_EACH (ImageSection, section, image->sections) {
        if (section->executable && section->data && section->address >= end) {
            g_array_append_vals(image->code_ranges, section, 1);
            end = section->address + section->size;
        }
    }
    if (image->sections->len > 0)
        return;
    FOR_EACH (ImageSegment, segment, image->segments)
        if (segment->executable && segment->file_bytes > 0)
            APPEND(image->code_ranges, ImageSection,
                   {.name = "",
                    .type = SHT_PROGBITS,
                    .address = segment->address,
                    .size = segment->file_bytes,
                    .data = segment->data,
                    .writable = segment->writable,
                    .executable = true});
}

void memory_read(Image *image)
{
    read_segments(image);
    read_sections(image);
    find_code_ranges(image);
}

const GArray *image_segments(const Image *image)
{
    return image->segments;
}

const GArray *image_sections(const Image *image)
{
    return image->sections;
}

const GArray *image_code_ranges(const Image *image)
{
    return image->code_ranges;
}

const ImageSection *image_section_named(const Image *image, const char *name)
{
    FOR_EACH (ImageSection, section, image->sections)
        if (g_str_equal(section->name, name))
            return section;
    return NULL;
}

static const ImageSection *section_holding(const GArray *sections, uint32_t address, uint32_t bytes)
{
    unsigned rank = addresses_rank(sections, offsetof(ImageSection, address), address);
    const ImageSection *section = rank ? AT(sections, ImageSection, rank - 1) : NULL;
    return section && (uint64_t)address - section->address + bytes <= section->size ? section
                                                                                    : NULL;
}

bool image_segment_was_added(const Image *image, const ImageSegment *segment)
{
    const ImageSection *first = section_holding(image->sections, segment->address, 1);
    return first && g_str_has_prefix(first->name, ".binhls.");
}

static const ImageSegment *segment_holding(const Image *image, uint32_t address, uint32_t bytes)
{
    unsigned rank = addresses_rank(image->segments, offsetof(ImageSegment, address), address);
    const ImageSegment *segment = rank ? AT(image->segments, ImageSegment, rank - 1) : NULL;
    return segment && segment->data &&
                   (uint64_t)address - segment->address + bytes <= segment->file_bytes
               ? segment
               : NULL;
}

bool image_is_code(const Image *image, uint32_t address)
{
    return section_holding(image->code_ranges, address, 1);
}

const uint8_t *image_code_at(const Image *image, uint32_t address, uint32_t *available)
{
    const ImageSection *range = section_holding(image->code_ranges, address, 1);
    *available = range ? range->size - (address - range->address) : 0;
    return range ? range->data + (address - range->address) : NULL;
}

const uint8_t *image_data_at(const Image *image, uint32_t address, uint32_t bytes)
{
    const ImageSegment *segment = segment_holding(image, address, bytes);
    return segment ? segment->data + (address - segment->address) : NULL;
}

bool image_read_word(const Image *image, uint32_t address, uint32_t *value)
{
    const uint8_t *data = image_data_at(image, address, 4);
    *value = data ? little_endian(data, 4) : 0;
    return data != NULL;
}

uint32_t image_file_offset(const Image *image, uint32_t address)
{
    const uint8_t *data = image_data_at(image, address, 1);
    g_assert(data);
    return data - image_file_range(image, 0, 0);
}

static bool is_relocated(const Image *image, uint32_t address, unsigned bytes)
{
    unsigned rank = addresses_rank(image->relocated, 0, address + bytes - 1);
    return rank > 0 && (uint64_t)*AT(image->relocated, uint32_t, rank - 1) + 4 > address;
}

/* Linux enforces a segment's permissions. On bare metal one segment often holds code and data
 * alike, and only the sections tell them apart. */
static bool is_read_only(const Image *image, const ImageSegment *segment, uint32_t address,
                         unsigned bytes)
{
    const ImageSection *section = section_holding(image->sections, address, bytes);
    if (!section)
        return !segment->writable;
    return !section->writable && (!segment->writable || !image_is_linux(image));
}

bool image_read_constant(const Image *image, uint32_t address, unsigned bytes, uint32_t *value)
{
    const ImageSegment *segment = segment_holding(image, address, bytes);
    if (!segment || !is_read_only(image, segment, address, bytes) ||
        is_relocated(image, address, bytes))
        return false;
    *value = little_endian(segment->data + (address - segment->address), bytes);
    return true;
}
