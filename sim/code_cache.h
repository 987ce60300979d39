/* Decoded instructions, by address. Each is decoded when it first runs and forgotten when its
 * bytes change. */
#pragma once

#include "sim/memory.h"
#include "sim/timing/demand.h"

typedef struct {
    Demand demand;
    uint8_t state; /* the InstructionState that it was decoded in; 0 for an empty entry */
    bool watched;
    bool is_from_fixed; /* a vcvt from fixed point */
} Decoded;

typedef struct {
    Decoded **pages; /* one entry for each halfword of a page, or NULL */
    GArray *filled;  /* uint32_t: the numbers of the pages that are not NULL */
} CodeCache;

void code_cache_init(CodeCache *cache);
void code_cache_clear(CodeCache *cache);

/* Returns NULL if the instruction has not been decoded in this state. */
static inline const Decoded *code_cache_find(const CodeCache *cache, uint32_t address,
                                             InstructionState state)
{
    const Decoded *page = cache->pages[address >> PAGE_SHIFT];
    const Decoded *entry = page ? page + address % PAGE_BYTES / 2 : NULL;
    return entry && entry->state == state ? entry : NULL;
}

/* Decodes and marks the pages as PAGE_DECODED; NULL if they are not executable. The entry lasts
 * until the next call. */
Decoded *code_cache_fill(CodeCache *cache, Memory *memory, uint32_t address,
                         InstructionState state);

void code_cache_forget(CodeCache *cache, uint32_t address, uint32_t size);
