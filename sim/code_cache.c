#include "sim/code_cache.h"

#include "common/array.h"

/* Bounds the host's memory when a lost program runs through its whole address space. */
enum { MAX_FILLED_PAGES = 2048 };

void code_cache_init(CodeCache *cache)
{
    *cache = (CodeCache){.pages = g_new0(Decoded *, PAGE_COUNT), .filled = ARRAY_OF(uint32_t)};
}

static void drop_pages(CodeCache *cache)
{
    FOR_EACH (uint32_t, page, cache->filled)
        g_clear_pointer(&cache->pages[*page], g_free);
    g_array_set_size(cache->filled, 0);
}

void code_cache_clear(CodeCache *cache)
{
    drop_pages(cache);
    g_array_unref(cache->filled);
    g_free(cache->pages);
}

static bool is_from_fixed(const uint8_t *bytes, InstructionState state)
{
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    if (state != STATE_ARM)
        word = word << 16 | word >> 16;
    return (word & 0x0fbe0e50) == 0x0eba0a40;
}

Decoded *code_cache_fill(CodeCache *cache, Memory *memory, uint32_t address, InstructionState state)
{
    Demand demand = demand_decode(memory->bytes + address, state);
    if (!memory_allows(memory, address, demand.bytes, PAGE_EXECUTE))
        return NULL;
    uint32_t page = address >> PAGE_SHIFT;
    memory->pages[page] |= PAGE_DECODED;
    memory->pages[(address + demand.bytes - 1) >> PAGE_SHIFT] |= PAGE_DECODED;

    if (!cache->pages[page]) {
        if (cache->filled->len == MAX_FILLED_PAGES)
            drop_pages(cache);
        cache->pages[page] = g_new0(Decoded, PAGE_BYTES / 2);
        g_array_append_val(cache->filled, page);
    }
    Decoded *entry = cache->pages[page] + address % PAGE_BYTES / 2;
    *entry = (Decoded){.demand = demand,
                       .state = state,
                       .is_from_fixed =
                           demand.bytes == 4 && is_from_fixed(memory->bytes + address, state)};
    return entry;
}

void code_cache_forget(CodeCache *cache, uint32_t address, uint32_t size)
{
    /* An instruction that starts a halfword earlier may reach into the range. */
    uint32_t first = (address & ~1U) - 2;
    for (uint32_t offset = 0; offset < address - first + size; offset += 2) {
        Decoded *page = cache->pages[(first + offset) >> PAGE_SHIFT];
        if (page)
            page[(first + offset) % PAGE_BYTES / 2].state = 0;
    }
}
