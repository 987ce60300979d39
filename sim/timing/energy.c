#include "sim/timing/energy.h"

typedef struct {
    double bytes, read_pj, write_pj, area;
} Sram;

/* CACTI 7.0 at 90 nm: low-operating-power cells, one 32-bit port, 32-byte lines. CACTI has no
 * direct-mapped cache under 2 KB, so those rows are a plain memory's times the ratio at 2 KB: 1.4
 * for energy and 1.54 for area. Each table ends with an empty row. */
static const Sram plain[] = {
    {512, 1.6, 2.9, 0.0075},     {1024, 1.9, 4.6, 0.0151},    {2048, 2.9, 8.4, 0.0305},
    {4096, 4.7, 9.0, 0.0519},    {8192, 8.2, 10.0, 0.0949},   {16384, 12.8, 11.2, 0.2237},
    {32768, 19.4, 16.4, 0.4007}, {65536, 28.1, 21.5, 0.8754}, {0, 0, 0, 0},
};
static const Sram direct_mapped[] = {
    {512, 2.24, 4.06, 0.0116},   {1024, 2.66, 6.44, 0.0233},
    {2048, 4.0, 11.0, 0.0471},   {4096, 6.6, 11.4, 0.1033},
    {8192, 10.0, 14.7, 0.1251},  {16384, 15.7, 16.2, 0.2787},
    {32768, 23.4, 21.8, 0.5078}, {0, 0, 0, 0},
};
static const Sram associative[] = {
    {1024, 8.0, 11.1, 0.0228},
    {2048, 9.7, 16.1, 0.0448},
    {4096, 10.4, 24.5, 0.0673},
    {8192, 14.3, 42.6, 0.1509},
    {16384, 19.7, 77.6, 0.2596},
    {32768, 35.3, 76.5, 0.5880},
    {0, 0, 0, 0},
};

/* Linear between the rows. Beyond them energy is level, and area proportional. */
static Sram sram_of(double bytes, unsigned ways)
{
    const Sram *low = ways == 0 ? plain : ways == 1 ? direct_mapped : associative;
    while (low[2].bytes > 0 && low[1].bytes < bytes)
        low++;
    double within = CLAMP(bytes, low->bytes, low[1].bytes);
    double share = (within - low->bytes) / (low[1].bytes - low->bytes);
    return (Sram){bytes, low->read_pj + share * (low[1].read_pj - low->read_pj),
                  low->write_pj + share * (low[1].write_pj - low->write_pj),
                  (low->area + share * (low[1].area - low->area)) * bytes / within};
}

double energy_of_core(const Platform *platform, uint64_t cycles)
{
    return (double)cycles * platform->energy.core_pj;
}

double energy_of_standby(const Platform *platform, uint64_t cycles)
{
    return (double)cycles * 1000.0 * platform->energy.standby_mw / platform->core.mhz;
}

double energy_of_bursts(const Platform *platform, uint64_t bursts, uint64_t words)
{
    return (double)bursts * platform->energy.first_word_pj +
           (double)(words - bursts) * platform->energy.next_word_pj;
}

double energy_of_cache(const PlatformCache *shape, const Cache *cache)
{
    double external = energy_of_bursts(cache->platform, cache->bursts, cache->burst_words);
    if (!shape->size)
        return external;

    /* A fill writes each word of a line, and a write-back reads each. */
    Sram word = sram_of(shape->size, shape->ways);
    uint64_t filled = cache->misses * (shape->line / 4);
    return external + (double)(cache->reads + cache->burst_words - filled) * word.read_pj +
           (double)(cache->writes + filled) * word.write_pj;
}

double energy_of_scratchpad(uint32_t bytes, uint64_t reads, uint64_t writes)
{
    Sram word = sram_of(bytes, 0);
    return (double)reads * word.read_pj + (double)writes * word.write_pj;
}

double energy_area(uint32_t bytes, unsigned ways)
{
    return sram_of(bytes, ways).area;
}
