/* Checks that a file is a linked ARM program, and that all that its headers name is there. */
#include "translator/elf/private.h"

#include <ar.h>

enum { MAX_PROGRAM_HEADERS = 256 };

const uint8_t *image_file_range(const Image *image, uint64_t offset, uint64_t bytes)
{
    gsize size;
    const uint8_t *data = g_bytes_get_data(image->bytes, &size);
    return data && offset <= size && bytes <= size - offset ? data + offset : NULL;
}

static bool starts_with(const Image *image, const char *magic)
{
    const uint8_t *data = image_file_range(image, 0, strlen(magic));
    return data && memcmp(data, magic, strlen(magic)) == 0;
}

static bool truncated(const Image *image, const char *part, GError **error)
{
    return fail(error, "%s: truncated: the file ends within %s; copy or link it again", image->name,
                part);
}

static bool damaged(const Image *image, const char *cause, GError **error)
{
    return fail(error, "%s: a damaged ELF file: %s; copy or link it again", image->name, cause);
}

static const char *machine_name(unsigned machine)
{
    switch (machine) {
    case EM_386: return "x86";
    case EM_X86_64: return "x86-64";
    case EM_AARCH64: return "AArch64";
    case EM_RISCV: return "RISC-V";
    case EM_MIPS: return "MIPS";
    case EM_PPC:
    case EM_PPC64: return "PowerPC";
    default: return "another processor";
    }
}

static bool check_identity(const Image *image, GError **error)
{
    if (starts_with(image, ARMAG) || starts_with(image, "!<thin>\n"))
        return fail(error,
                    "%s: an archive, not a program; write a small driver that calls it, link the "
                    "two (arm-linux-gnueabihf-gcc -static driver.c libNAME.a -o driver.elf), and "
                    "give driver.elf",
                    image->name);
    if (!starts_with(image, ELFMAG))
        return fail(error,
                    "%s: not an ELF file; give the linked program, not its source or a .hex or "
                    ".bin image (which `binhls run PROGRAM --flash` can boot)",
                    image->name);
    const uint8_t *header = image_file_range(image, 0, sizeof(Elf32_Ehdr));
    if (!header)
        return truncated(image, "its ELF header", error);

    bool big_endian = header[EI_DATA] == ELFDATA2MSB;
    uint16_t machine = little_endian(header + offsetof(Elf32_Ehdr, e_machine), 2);
    if (big_endian)
        machine = GUINT16_SWAP_LE_BE(machine);
    if (machine != EM_ARM || header[EI_CLASS] == ELFCLASS64)
        return fail(error,
                    "%s: wrong architecture: a %d-bit file for %s; give a 32-bit ARM build, as "
                    "from arm-linux-gnueabihf-gcc or arm-none-eabi-gcc",
                    image->name, header[EI_CLASS] == ELFCLASS64 ? 64 : 32, machine_name(machine));
    if (big_endian)
        return fail(error, "%s: big-endian ARM is not supported; give a little-endian build",
                    image->name);
    return true;
}

static bool check_type(const Image *image, GError **error)
{
    if (image->header.e_type == ET_REL)
        return fail(error,
                    "%s: an object file, not a program; link it, with a small driver if it has no "
                    "main, and give the result",
                    image->name);
    if (image->header.e_type != ET_EXEC && image->header.e_type != ET_DYN)
        return fail(error, "%s: neither an executable nor a library; give the linked program",
                    image->name);
    return true;
}

static bool wraps(uint32_t address, uint32_t bytes)
{
    return bytes > UINT32_MAX - address;
}

static bool is_overlaid(const Image *image, const Elf32_Phdr *segment)
{
    FOR_EACH (Elf32_Phdr, other, image->program_headers)
        if (other != segment && other->p_type == PT_LOAD && other->p_memsz > 0 &&
            other->p_vaddr - segment->p_vaddr < segment->p_filesz)
            return true;
    return false;
}

static bool read_program_headers(Image *image, GError **error)
{
    const Elf32_Ehdr *header = &image->header;
    if (header->e_phnum == 0 || header->e_phnum > MAX_PROGRAM_HEADERS || header->e_phoff % 4 ||
        header->e_phentsize != sizeof(Elf32_Phdr))
        return damaged(image, "it has no valid program headers", error);
    if (!image_file_range(image, header->e_phoff, header->e_phnum * sizeof(Elf32_Phdr)))
        return truncated(image, "its program headers", error);
    const Elf32_Phdr *table = elf32_getphdr(image->elf);
    if (!table)
        return damaged(image, "its program headers cannot be read", error);
    g_array_append_vals(image->program_headers, table, header->e_phnum);

    bool loads_something = false;
    FOR_EACH (Elf32_Phdr, segment, image->program_headers) {
        if (segment->p_type != PT_LOAD)
            continue;
        if (segment->p_filesz && !image_file_range(image, segment->p_offset, segment->p_filesz))
            return truncated(image, "a segment", error);
        if (segment->p_filesz > segment->p_memsz || wraps(segment->p_vaddr, segment->p_memsz) ||
            wraps(segment->p_paddr, segment->p_filesz))
            return damaged(image, "a segment has an impossible size", error);
        if (is_overlaid(image, segment))
            return fail(
                error,
                "%s: two segments share the addresses from 0x%x on; link it without overlays",
                image->name, segment->p_vaddr);
        loads_something |= segment->p_filesz > 0;
    }
    return loads_something || damaged(image, "it loads nothing", error);
}

static bool read_interpreter(Image *image, GError **error)
{
    const Elf32_Phdr *header = image_program_header(image, PT_INTERP);
    if (!header)
        return true;
    const uint8_t *path = image_file_range(image, header->p_offset, header->p_filesz);
    if (!path || !memchr(path, 0, header->p_filesz))
        return damaged(image, "the name of its interpreter has no end", error);
    image->interpreter = (const char *)path;
    return true;
}

static bool read_section_headers(Image *image, GError **error)
{
    const Elf32_Ehdr *header = &image->header;
    if (header->e_shoff == 0 || header->e_shnum == 0)
        return true;
    if (header->e_shoff % 4 || header->e_shentsize != sizeof(Elf32_Shdr))
        return damaged(image, "its section headers have the wrong size or place", error);
    if (!image_file_range(image, header->e_shoff, header->e_shnum * sizeof(Elf32_Shdr)))
        return truncated(image, "its section headers", error);
    for (size_t i = 0; i < header->e_shnum; i++) {
        const Elf32_Shdr *section = elf32_getshdr(elf_getscn(image->elf, i));
        if (!section)
            return damaged(image, "its section headers cannot be read", error);
        if (section->sh_type != SHT_NOBITS &&
            !image_file_range(image, section->sh_offset, section->sh_size))
            return truncated(image, "a section", error);
        if (section->sh_flags & SHF_ALLOC && wraps(section->sh_addr, section->sh_size))
            return damaged(image, "a section has an impossible size", error);
        g_array_append_vals(image->section_headers, section, 1);
    }
    return true;
}

bool headers_read(Image *image, GError **error)
{
    if (!check_identity(image, error))
        return false;
    gsize size;
    const void *data = g_bytes_get_data(image->bytes, &size);
    elf_version(EV_CURRENT);
    image->elf = elf_memory((char *)data, size);
    const Elf32_Ehdr *header = elf32_getehdr(image->elf);
    if (!header)
        return damaged(image, "its ELF header cannot be read", error);
    image->header = *header;
    return check_type(image, error) && read_program_headers(image, error) &&
           read_interpreter(image, error) && read_section_headers(image, error);
}

const GArray *image_program_headers(const Image *image)
{
    return image->program_headers;
}

const GArray *image_section_headers(const Image *image)
{
    return image->section_headers;
}

const Elf32_Phdr *image_program_header(const Image *image, uint32_t type)
{
    FOR_EACH (Elf32_Phdr, header, image->program_headers)
        if (header->p_type == type)
            return header;
    return NULL;
}

uint32_t image_program_headers_address(const Image *image)
{
    uint32_t offset = image->header.e_phoff;
    FOR_EACH (Elf32_Phdr, header, image->program_headers)
        if (header->p_type == PT_LOAD && offset - header->p_offset < header->p_filesz)
            return header->p_vaddr + offset - header->p_offset;
    return 0;
}
