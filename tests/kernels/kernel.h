/* What the kernels share. Each file holds a kernel, named as the file, and run_NAME(), which calls
 * it many times and returns a checksum that depends on every call. */
#pragma once

#include <stdint.h>

/* All the arrays of one kernel together. The default fits the data cache. */
#ifndef DATA_BYTES
#define DATA_BYTES 8400
#endif

/* Divides the number of calls, for runs that are larger or have to be quick. */
#ifndef THINNING
#define THINNING 1
#endif

#define CALLS(count) ((count) / THINNING < 2 ? 2 : (count) / THINNING)
#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

/* A kernel is compiled as in a library, with no knowledge of its callers. */
#define KERNEL __attribute__((noipa))

#define NEXT_RANDOM(state) ((state) = (state)*1664525U + 1013904223U)
#define MIX(sum, value) ((sum) = (sum)*31 + (uint32_t)(value))

/* Fills an array with signed random numbers of so many bits. */
#define FILL(array, bits, state)                                                                   \
    for (int index = 0; index < LENGTH(array); index++)                                            \
    (array)[index] = (int32_t)NEXT_RANDOM(state) >> (32 - (bits))

/* The same for floats, which lie between -1 and 1 and are mixed by their bits. */
#define FILL_FLOATS(array, state)                                                                  \
    for (int index = 0; index < LENGTH(array); index++)                                            \
    (array)[index] = (float)((int32_t)NEXT_RANDOM(state) >> 8) / (1 << 23)

static inline uint32_t bits_of(float value)
{
    uint32_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
}

#define MIX_FLOATS(sum, array)                                                                     \
    for (int index = 0; index < LENGTH(array); index++)                                            \
    MIX(sum, bits_of((array)[index]))

#define MIX_ALL(sum, array)                                                                        \
    for (int index = 0; index < LENGTH(array); index++)                                            \
    MIX(sum, (array)[index])
