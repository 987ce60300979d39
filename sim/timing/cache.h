/* The tags of a set-associative, write-back, write-allocate cache with LRU replacement, in front
 * of external memory. It holds no data: it only says how long an access waits. */
#pragma once

#include "common/platform.h"

typedef struct {
    uint32_t *tags; /* each set's ways, most recently used first; NULL if there is no cache */
    uint32_t ways, line_shift, set_mask;
    const Platform *platform;

    uint64_t reads, writes, misses;
    uint64_t bursts, burst_words; /* traffic to and from external memory */
} Cache;

void cache_init(Cache *cache, const PlatformCache *shape, const Platform *platform);
void cache_clear(Cache *cache);

/* Returns the cycles that the access waits for external memory: 0 for a hit. */
uint32_t cache_access(Cache *cache, uint32_t address, unsigned bytes, bool write);

bool cache_holds(const Cache *cache, uint32_t address, unsigned bytes);
