/* Counts random items into bins: the addresses of the updates depend on data. */
#include "kernel.h"

enum { ITEMS = 1000, BINS = 1000 };

KERNEL void histogram(const int32_t *items, int32_t *bins, int count)
{
    for (int i = 0; i < count; i++)
        bins[items[i]]++;
}

uint32_t run_histogram(void)
{
    static int32_t items[ITEMS], bins[BINS];
    uint32_t state = 8, sum = 0;
    for (int i = 0; i < ITEMS; i++)
        items[i] = (NEXT_RANDOM(state) >> 16) * BINS >> 16;
    for (int call = 0; call < CALLS(200); call++)
        histogram(items, bins, ITEMS);
    MIX_ALL(sum, bins);
    return sum;
}
