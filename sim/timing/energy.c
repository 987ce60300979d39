#include "sim/timing/energy.h"

typedef struct {
    double bytes, read_pj, write_pj;
} CacheEnergy;

enum { TABLE_ROWS = 6 };

/* CACTI 7.0 at 90 nm: low-operating-power cells, one 32-bit port, 32-byte lines. CACTI has no
 * direct-mapped cache of 1 KB, so that row is 1.4 times a plain memory, which is the ratio at 2 KB.
 */
static const CacheEnergy direct_mapped[TABLE_ROWS] = {
    {1024, 2.66, 6.44}, {2048, 4.0, 11.0},   {4096, 6.6, 11.4},
    {8192, 10.0, 14.7}, {16384, 15.7, 16.2}, {32768, 23.4, 21.8},
};
static const CacheEnergy associative[TABLE_ROWS] = {
    {1024, 8.0, 11.1},  {2048, 9.7, 16.1},   {4096, 10.4, 24.5},
    {8192, 14.3, 42.6}, {16384, 19.7, 77.6}, {32768, 35.3, 76.5},
};

/* Linear between the rows, and level beyond them. */
static CacheEnergy interpolate(const CacheEnergy *table, double bytes)
{
    const CacheEnergy *low = table;
    while (low < table + TABLE_ROWS - 2 && low[1].bytes < bytes)
        low++;
    double share = CLAMP((bytes - low->bytes) / (low[1].bytes - low->bytes), 0, 1);
    return (CacheEnergy){bytes, low->read_pj + share * (low[1].read_pj - low->read_pj),
                         low->write_pj + share * (low[1].write_pj - low->write_pj)};
}

static double cache_picojoules(const Platform *platform, const PlatformCache *shape,
                               const Cache *cache)
{
    double external = (double)cache->bursts * platform->energy.first_word_pj +
                      (double)(cache->burst_words - cache->bursts) * platform->energy.next_word_pj;
    if (!shape->size)
        return external;

    /* A fill writes each word of a line, and a write-back reads each. */
    CacheEnergy word = interpolate(shape->ways == 1 ? direct_mapped : associative, shape->size);
    uint64_t filled = cache->misses * (shape->line / 4);
    return external + (double)(cache->reads + cache->burst_words - filled) * word.read_pj +
           (double)(cache->writes + filled) * word.write_pj;
}

double energy_nanojoules(const Platform *platform, uint64_t cycles, const Cache *icache,
                         const Cache *dcache)
{
    double standby_pj = 1000.0 * platform->energy.standby_mw / platform->core.mhz;
    return ((double)cycles * (platform->energy.core_pj + standby_pj) +
            cache_picojoules(platform, &platform->icache, icache) +
            cache_picojoules(platform, &platform->dcache, dcache)) /
           1000;
}
