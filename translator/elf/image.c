/* Opening a file, and what can be said of it as a whole. */
#include "translator/elf/private.h"

#include <errno.h>
#include <glib/gstdio.h>

char *image_printable(const char *text)
{
    char *copy = g_strdup(text);
    for (char *c = copy; *c; c++)
        if (!g_ascii_isprint(*c))
            *c = '?';
    return copy;
}

/* Unlike a name from the file, a path keeps its non-ASCII letters. */
static char *printable_path(const char *path)
{
    char *copy = g_utf8_make_valid(path, -1);
    for (char *c = copy; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = '?';
    return copy;
}

Image *image_from_bytes(const char *name, GBytes *bytes, GError **error)
{
    g_autoptr(Image) image = g_new0(Image, 1);
    image->name = printable_path(name);
    image->bytes = g_bytes_ref(bytes);
    image->program_headers = ARRAY_OF(Elf32_Phdr);
    image->section_headers = ARRAY_OF(Elf32_Shdr);
    image->segments = ARRAY_OF(ImageSegment);
    image->sections = ARRAY_OF(ImageSection);
    image->code_ranges = ARRAY_OF(ImageSection);
    image->symbols = ARRAY_OF(ImageSymbol);
    image->mappings = ARRAY_OF(ImageMapping);
    image->relocated = ARRAY_OF(uint32_t);
    image->imports = g_hash_table_new(NULL, NULL);
    image->code_pointers = ARRAY_OF(CodeAddress);
    image->unwind_starts = ARRAY_OF(uint32_t);
    image->unwindable = ARRAY_OF(uint32_t);
    if (!headers_read(image, error))
        return NULL;
    memory_read(image);
    attributes_read(image);
    system_read(image);
    symbols_read(image);
    tables_read(image);
    image->dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
    return g_steal_pointer(&image);
}

static bool check_file(const char *path, GError **error)
{
    g_autofree char *name = printable_path(path);
    GStatBuf status;
    if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0)
        return fail(error, "%s: %s; check the path", name, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(error, "%s: not a regular file; give the linked program, an ELF file", name);
    if (status.st_size > IMAGE_MAX_BYTES)
        return fail(error, "%s: too large: the limit is %d MB; strip its debug information", name,
                    IMAGE_MAX_BYTES >> 20);
    return true;
}

GBytes *image_read_file(const char *path, GError **error)
{
    char *contents;
    gsize size;
    if (!check_file(path, error) || !g_file_get_contents(path, &contents, &size, error))
        return NULL;
    return g_bytes_new_take(contents, size);
}

Image *image_open(const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = image_read_file(path, error);
    return bytes ? image_from_bytes(path, bytes, error) : NULL;
}

void image_free(Image *image)
{
    if (!image)
        return;
    dwarf_end(image->dwarf);
    elf_end(image->elf);
    GArray *arrays[] = {image->program_headers, image->section_headers, image->segments,
                        image->sections,        image->code_ranges,     image->symbols,
                        image->mappings,        image->relocated,       image->code_pointers,
                        image->unwind_starts,   image->unwindable};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_hash_table_unref(image->imports);
    g_bytes_unref(image->bytes);
    g_free(image->name);
    g_free(image);
}

const char *image_name(const Image *image)
{
    return image->name;
}

GBytes *image_bytes(const Image *image)
{
    return image->bytes;
}

CodeAddress image_entry(const Image *image)
{
    return image->header.e_entry;
}

const char *image_interpreter(const Image *image)
{
    return image->interpreter;
}

bool image_is_position_independent(const Image *image)
{
    return image->header.e_type == ET_DYN;
}

bool image_is_shared_library(const Image *image)
{
    if (!image_is_position_independent(image) || image_dynamic_value(image, DT_FLAGS_1) & DF_1_PIE)
        return false;
    return !image->interpreter || image_dynamic_value(image, DT_SONAME);
}

bool image_require_executable(const Image *image, GError **error)
{
    if (image_is_shared_library(image))
        return fail(error,
                    "%s: a shared library, not a program; write a small driver that calls it, link "
                    "the driver to the library's archive (arm-linux-gnueabihf-gcc -static driver.c "
                    "libNAME.a -o driver.elf), and give driver.elf",
                    image->name);
    return true;
}
