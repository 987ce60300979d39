/* Adds code and zero-filled data to a linked file. Nothing that is there moves. Each addition has
 * a section as well as a segment, so that strip and objcopy keep it. */
#pragma once

#include "translator/elf/image.h"

enum { PAGE_BYTES = 0x1000 };

typedef struct {
    uint32_t code_address, code_bytes;
    const uint8_t *code;
    uint32_t data_address, data_bytes; /* which may be 0 */
} Addition;

/* For Linux: sets the two addresses, given data_bytes. Both lie above the program, and the kernel
 * starts the heap above them. */
bool segments_place(const Image *image, Addition *addition, GError **error);

/* `file` is a copy of the image's bytes, perhaps edited. */
void segments_add(const Image *image, const Addition *addition, GByteArray *file);
