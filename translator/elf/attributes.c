/* The architecture that a file was built for, from .ARM.attributes. The format and the tags are in
 * the Addenda to the ABI for the Arm Architecture; libelf has no reader for them. */
#include "translator/elf/private.h"

enum {
    TAG_FILE = 1,
    TAG_CPU_RAW_NAME = 4,
    TAG_CPU_NAME = 5,
    TAG_CPU_ARCH = 6,
    TAG_CPU_ARCH_PROFILE = 7,
    TAG_FP_ARCH = 10,
    TAG_COMPATIBILITY = 32,
    ARCH_V4T = 2,
    ARCH_V7 = 10,
};

/* By the value of Tag_CPU_arch. */
static const ImageArchitecture architectures[] = {
#define ARCH(name_, version_, profile_, thumb)                                                     \
    {                                                                                              \
        .name = (name_), .version = (version_), .profile = (profile_), .has_thumb = (thumb) > 0,   \
        .has_thumb2 = (thumb) > 1                                                                  \
    }
    ARCH("armv4", 4, 'A', 0),        ARCH("armv4", 4, 'A', 0),
    ARCH("armv4t", 4, 'A', 1),       ARCH("armv5t", 5, 'A', 1),
    ARCH("armv5te", 5, 'A', 1),      ARCH("armv5tej", 5, 'A', 1),
    ARCH("armv6", 6, 'A', 1),        ARCH("armv6kz", 6, 'A', 1),
    ARCH("armv6t2", 6, 'A', 2),      ARCH("armv6k", 6, 'A', 1),
    ARCH("armv7-a", 7, 'A', 2),      ARCH("armv6-m", 6, 'M', 1),
    ARCH("armv6s-m", 6, 'M', 1),     ARCH("armv7e-m", 7, 'M', 2),
    ARCH("armv8-a", 8, 'A', 2),      ARCH("armv8-r", 8, 'R', 2),
    ARCH("armv8-m.base", 8, 'M', 1), ARCH("armv8-m.main", 8, 'M', 2),
    ARCH("armv8.1-a", 8, 'A', 2),    ARCH("armv8.2-a", 8, 'A', 2),
    ARCH("armv8.3-a", 8, 'A', 2),    ARCH("armv8.1-m.main", 8, 'M', 2),
#undef ARCH
};

typedef struct {
    const uint8_t *next, *end;
} Reader;

static uint32_t read_number(Reader *reader)
{
    uint32_t value = 0;
    for (unsigned shift = 0; reader->next < reader->end; shift += 7) {
        uint8_t byte = *reader->next++;
        if (shift < 32)
            value |= (byte & 0x7fU) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

static void skip_string(Reader *reader)
{
    const uint8_t *last = memchr(reader->next, 0, reader->end - reader->next);
    reader->next = last ? last + 1 : reader->end;
}

/* Stores the file's numeric attributes by tag. Linkers write the "aeabi" subsection first. */
static void read_tags(const Image *image, const Elf32_Shdr *section, uint32_t *values)
{
    static const char vendor[] = "aeabi";
    enum { VENDOR = 5, FILE_TAG = VENDOR + sizeof vendor, FIRST_TAG = FILE_TAG + 5 };
    const uint8_t *data = image_file_range(image, section->sh_offset, section->sh_size);
    if (section->sh_size < FIRST_TAG || data[0] != 'A' ||
        memcmp(data + VENDOR, vendor, sizeof vendor) != 0 || data[FILE_TAG] != TAG_FILE)
        return;
    uint32_t size = MIN(little_endian(data + FILE_TAG + 1, 4), section->sh_size - FILE_TAG);
    Reader reader = {data + FIRST_TAG, data + FILE_TAG + size};
    while (reader.next < reader.end) {
        uint32_t tag = read_number(&reader);
        if (tag == TAG_COMPATIBILITY)
            read_number(&reader);
        if (tag == TAG_CPU_RAW_NAME || tag == TAG_CPU_NAME || tag == TAG_COMPATIBILITY ||
            (tag > TAG_COMPATIBILITY && tag % 2 == 1))
            skip_string(&reader);
        else if (tag < TAG_COMPATIBILITY)
            values[tag] = read_number(&reader);
        else
            read_number(&reader);
    }
}

void attributes_read(Image *image)
{
    bool hard_float = image->header.e_flags & EF_ARM_ABI_FLOAT_HARD;
    uint32_t values[TAG_COMPATIBILITY] = {
        [TAG_CPU_ARCH] = hard_float || address_is_thumb(image_entry(image)) ? ARCH_V7 : ARCH_V4T};
    FOR_EACH (Elf32_Shdr, section, image->section_headers)
        if (section->sh_type == SHT_ARM_ATTRIBUTES)
            read_tags(image, section, values);

    uint32_t arch =
        values[TAG_CPU_ARCH] < G_N_ELEMENTS(architectures) ? values[TAG_CPU_ARCH] : ARCH_V7;
    ImageArchitecture *architecture = &image->architecture;
    *architecture = architectures[arch];
    uint32_t profile = values[TAG_CPU_ARCH_PROFILE];
    if (arch == ARCH_V7 && (profile == 'M' || profile == 'R')) {
        architecture->name = profile == 'M' ? "armv7-m" : "armv7-r";
        architecture->profile = (char)profile;
    }
    architecture->hard_float = hard_float;
    architecture->has_vfp = hard_float || values[TAG_FP_ARCH];
}

const ImageArchitecture *image_architecture(const Image *image)
{
    return &image->architecture;
}
