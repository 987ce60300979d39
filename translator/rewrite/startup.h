/* Firmware's start-up code knows nothing of the runtime's data, so the runtime clears it itself,
 * before the program's first instruction. */
#pragma once

#include "translator/rewrite/assembly.h"

/* A32 firmware starts at a fixed address, so its first instruction has to be patched. Thumb
 * programs start through a pointer, which startup_redirect() changes. */
bool startup_needs_patch(const Image *image);

/* Where the program starts: its reset handler, or else the file's entry point. */
CodeAddress startup_address(const Image *image);

/* Emits code that clears the data and falls through. It needs no stack and keeps r0 to r3. */
void startup_emit(Assembly *assembly, uint32_t data_address, uint32_t data_bytes);

/* These edit `file`, a copy of the image's bytes. */
void startup_redirect(const Image *image, CodeAddress start, uint8_t *file);
void startup_set_word(const Image *image, uint32_t address, uint32_t value, uint8_t *file);
