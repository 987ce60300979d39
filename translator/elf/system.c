/* Linux or bare metal? Nothing in an ARM ELF header says, so this goes by the evidence. */
#include "translator/elf/private.h"

static bool has_linux_note(const Image *image)
{
    static const uint8_t tag[] = {NT_GNU_ABI_TAG, 0, 0, 0, 'G', 'N', 'U', 0, ELF_NOTE_OS_LINUX};
    FOR_EACH (Elf32_Phdr, header, image->program_headers) {
        const uint8_t *notes = image_file_range(image, header->p_offset, header->p_filesz);
        if (header->p_type == PT_NOTE && notes && memmem(notes, header->p_filesz, tag, sizeof tag))
            return true;
    }
    return image_section_named(image, ".note.ABI-tag") != NULL;
}

/* How many more Linux system calls than semihosting calls the code seems to hold. */
static long system_call_lead(const Image *image)
{
    long lead = 0;
    FOR_EACH (ImageSection, range, image->code_ranges) {
        for (uint32_t at = 0; at + 2 <= range->size; at += 2) {
            uint32_t half = little_endian(range->data + at, 2);
            uint32_t word =
                at % 4 == 0 && at + 4 <= range->size ? little_endian(range->data + at, 4) : 0;
            lead += (word == 0xef000000 || half == 0xdf00) - (word == 0xef123456 || half == 0xdfab);
        }
    }
    return lead;
}

/* Only glibc leaves a note. Any other Linux program still loads its own headers, above the pages
 * that the kernel keeps unmapped, and makes system calls. */
static bool looks_like_linux(const Image *image)
{
    if (image->architecture.profile == 'M')
        return false;
    if (image_is_position_independent(image) || image->interpreter ||
        image->header.e_ident[EI_OSABI] == ELFOSABI_GNU || has_linux_note(image))
        return true;
    const ImageSegment *first = AT(image->segments, ImageSegment, 0);
    return first->address >= 0x8000 && first->data == image_file_range(image, 0, 0) &&
           system_call_lead(image) > 0;
}

void system_read(Image *image)
{
    image->is_linux = looks_like_linux(image);
}

bool image_is_linux(const Image *image)
{
    return image->is_linux;
}
