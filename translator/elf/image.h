/* A checked, read-only view of a 32-bit little-endian ARM ELF file. Addresses are link-time. */
#pragma once

#include "common/address.h"
#include "common/error.h"

typedef struct Image Image;

Image *image_open(const char *path, GError **error);
void image_free(Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Image, image_free)

bool image_is_linux(const Image *image); /* otherwise it runs on bare metal */
bool image_is_position_independent(const Image *image);

/* Reads 1, 2 or 4 bytes, but only from memory that neither the program nor its loader writes. */
bool image_read_constant(const Image *image, uint32_t address, unsigned bytes, uint32_t *value);

/* "fir+0x38", or NULL without a symbol. Holds only printable characters. */
char *image_describe(const Image *image, uint32_t address);

/* "fir.c:12", or NULL without line information. Holds only printable characters. */
char *image_source_line(const Image *image, uint32_t address);
