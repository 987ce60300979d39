#include "sim/timing/cache.h"

void cache_init(Cache *cache, const PlatformCache *shape, const Platform *platform)
{
    uint32_t lines = shape->size / shape->line;
    *cache = (Cache){
        .tags = g_new0(uint32_t, lines),
        .ways = shape->ways,
        .line_shift = g_bit_nth_lsf(shape->line, -1),
        .set_mask = lines / shape->ways - 1,
        .platform = platform,
    };
}

void cache_clear(Cache *cache)
{
    g_clear_pointer(&cache->tags, g_free);
}

void cache_empty(Cache *cache)
{
    for (size_t i = 0; cache->tags && i < (size_t)(cache->set_mask + 1) * cache->ways; i++)
        cache->tags[i] = 0;
}

/* Returns `ways` if the line is absent. */
static unsigned find_way(const Cache *cache, uint32_t line)
{
    const uint32_t *set = cache_set(cache, line);
    unsigned way = 0;
    while (way < cache->ways && (set[way] & ~TAG_DIRTY) != (line << TAG_SHIFT | TAG_VALID))
        way++;
    return way;
}

static uint32_t burst(Cache *cache, uint32_t words)
{
    cache->bursts++;
    cache->burst_words += words;
    return platform_burst_cycles(cache->platform, words);
}

static uint32_t touch_line(Cache *cache, uint32_t line, bool write)
{
    uint32_t *set = cache_set(cache, line);
    unsigned way = find_way(cache, line);
    uint32_t wait = 0;
    if (way == cache->ways) {
        uint32_t words = 1U << (cache->line_shift - 2);
        way--;
        if (set[way] & TAG_DIRTY)
            wait += burst(cache, words);
        wait += burst(cache, words);
        set[way] = line << TAG_SHIFT | TAG_VALID;
        cache->misses++;
    }

    uint32_t carried = set[way] | (write ? TAG_DIRTY : 0);
    for (unsigned i = 0; i <= way; i++) {
        uint32_t older = set[i];
        set[i] = carried;
        carried = older;
    }
    return wait;
}

uint32_t cache_search(Cache *cache, uint32_t address, unsigned bytes, bool write)
{
    if (!cache->tags) {
        cache->misses++;
        return burst(cache, (address % 4 + bytes + 3) / 4);
    }
    uint32_t wait = 0;
    uint32_t last = ((uint64_t)address + bytes - 1) >> cache->line_shift;
    for (uint32_t line = address >> cache->line_shift; line <= last; line++)
        wait += touch_line(cache, line, write);
    return wait;
}

bool cache_holds(const Cache *cache, uint32_t address, unsigned bytes)
{
    return cache->tags && find_way(cache, address >> cache->line_shift) < cache->ways &&
           find_way(cache, (address + bytes - 1) >> cache->line_shift) < cache->ways;
}
