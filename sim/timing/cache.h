/* The tags of a set-associative, write-back, write-allocate cache with LRU replacement, in front
 * of external memory. It holds no data: it only says how long an access waits. */
#pragma once

#include "common/platform.h"

/* A tag is a line's number above these two bits. */
enum { TAG_VALID = 1, TAG_DIRTY = 2, TAG_SHIFT = 2 };

typedef struct {
    uint32_t *tags; /* each set's ways, most recently used first; NULL if there is no cache */
    uint32_t ways, line_shift, set_mask;
    const Platform *platform;

    uint64_t reads, writes, misses;
    uint64_t bursts, burst_words; /* traffic to and from external memory */
} Cache;

void cache_init(Cache *cache, const PlatformCache *shape, const Platform *platform);
void cache_clear(Cache *cache);
void cache_empty(Cache *cache); /* without writing anything back */

static inline uint32_t *cache_set(const Cache *cache, uint32_t line)
{
    return cache->tags + (size_t)(line & cache->set_mask) * cache->ways;
}

/* The general case of cache_access(). */
uint32_t cache_search(Cache *cache, uint32_t address, unsigned bytes, bool write);

/* Returns the cycles that the access waits for external memory: 0 for a hit. Most accesses are to
 * the line that their set saw last. */
static inline uint32_t cache_access(Cache *cache, uint32_t address, unsigned bytes, bool write)
{
    *(write ? &cache->writes : &cache->reads) += (bytes + 3) / 4;
    uint32_t line = address >> cache->line_shift;
    if (G_LIKELY(cache->tags && (address + bytes - 1) >> cache->line_shift == line)) {
        uint32_t *newest = cache_set(cache, line);
        if (G_LIKELY((*newest & ~TAG_DIRTY) == (line << TAG_SHIFT | TAG_VALID))) {
            *newest |= write ? TAG_DIRTY : 0;
            return 0;
        }
    }
    return cache_search(cache, address, bytes, write);
}

bool cache_holds(const Cache *cache, uint32_t address, unsigned bytes);
