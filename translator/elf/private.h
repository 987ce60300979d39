/* The inside of an Image, shared by the files that fill it. */
#pragma once

#include "common/array.h"
#include "translator/elf/image.h"

#include <elfutils/libdw.h>

struct Image {
    char *name;
    GBytes *bytes;
    Elf *elf;
    Dwarf *dwarf; /* or NULL */
    Elf32_Ehdr header;
    GArray *program_headers, *section_headers;
    GArray *segments, *sections, *code_ranges;
    const char *interpreter;
    ImageArchitecture architecture;
    bool is_linux;
    GArray *symbols, *mappings;
    GArray *relocated;   /* uint32_t, sorted: the words that a loader writes */
    GHashTable *imports; /* the address of a GOT slot -> the name of its function */
    GArray *code_pointers, *unwind_starts;
    GArray *unwindable; /* uint32_t, sorted: the unwind starts that are not marked as impossible */
};

static inline uint32_t little_endian(const uint8_t *data, unsigned bytes)
{
    uint32_t value = 0;
    while (bytes--)
        value = value << 8 | data[bytes];
    return value;
}

/* A range of the file, or NULL if it is not all there. */
const uint8_t *image_file_range(const Image *image, uint64_t offset, uint64_t bytes);
uint32_t image_dynamic_value(const Image *image, int32_t tag); /* 0 if absent */

/* The steps of opening, in order. */
bool headers_read(Image *image, GError **error);
void memory_read(Image *image);
void attributes_read(Image *image);
void system_read(Image *image);
void symbols_read(Image *image);
void tables_read(Image *image);
