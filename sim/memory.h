/* The program's address space: 4 GB of lazily backed host memory, and the rights of each page.
 * Unicorn may read all of it and every access is checked here, so that the core, the
 * accelerator and system calls obey one table, and mapping is only a change to that table. */
#pragma once

#include "common/error.h"

#include <stdint.h>

enum { PAGE_SHIFT = 10, PAGE_BYTES = 1 << PAGE_SHIFT, PAGE_COUNT = 1 << (32 - PAGE_SHIFT) };
enum { MAX_MAPPED_BYTES = 1 << 30 };
#define MEMORY_BYTES (UINT64_C(1) << 32)

enum {
    PAGE_READ = 1, /* these three are Linux's PROT_* */
    PAGE_WRITE = 2,
    PAGE_EXECUTE = 4,
    PAGE_ALL = PAGE_READ | PAGE_WRITE | PAGE_EXECUTE,
    PAGE_DEVICE = 8, /* a device page has none of the rights above */
    PAGE_MAPPED = 16,
    PAGE_DECODED = 32, /* code here has run, so a write must be announced */
};

typedef struct {
    uint8_t *bytes;
    uint8_t *pages;
    uint64_t mapped_bytes;

    /* Told of a change to a PAGE_DECODED page. */
    void (*code_changed)(void *data, uint32_t address, uint32_t size);
    void *code_data;
} Memory;

bool memory_init(Memory *memory, GError **error);
void memory_clear(Memory *memory);

/* These take ranges of whole pages. Mapping keeps the contents, which unmapping zeroes. It fails
 * only at the limit. */
bool memory_map(Memory *memory, uint32_t address, uint32_t size, unsigned rights, GError **error);
void memory_unmap(Memory *memory, uint32_t address, uint32_t size);
bool memory_is_free(const Memory *memory, uint32_t address, uint32_t size);

static inline unsigned memory_page(const Memory *memory, uint32_t address)
{
    return memory->pages[address >> PAGE_SHIFT];
}

/* Whether every byte of the range has all of `rights`. */
bool memory_allows(const Memory *memory, uint32_t address, uint64_t size, unsigned rights);

/* Host pointers, or NULL if the program could not make that access itself. */
const void *memory_readable(const Memory *memory, uint32_t address, uint64_t size);
void *memory_writable(Memory *memory, uint32_t address, uint64_t size);
const char *memory_string(const Memory *memory, uint32_t address);

bool memory_get(const Memory *memory, uint32_t address, void *buffer, uint64_t size);
bool memory_put(Memory *memory, uint32_t address, const void *buffer, uint64_t size);
