/* Work for a program and its handlers or threads alike, in more code than a small buffer holds. */
#pragma once

#include <stdint.h>

#define STAGE(name, factor)                                                                        \
    __attribute__((noipa)) static uint32_t name(uint32_t sum)                                      \
    {                                                                                              \
        volatile uint32_t words[4] = {sum, factor};                                                \
        _Pragma("GCC unroll 4") for (unsigned i = 0; i < 8; i++) words[i % 4] +=                   \
            (words[(i + 1) % 4] >> 3) * (factor) + i;                                              \
        return words[0] ^ words[3];                                                                \
    }

STAGE(first, 0x1234567)
STAGE(second, 0x7654321)
STAGE(third, 0xabcdef1)

__attribute__((noipa)) static uint32_t work(uint32_t sum, unsigned rounds)
{
    while (rounds-- > 0)
        sum = third(second(first(sum) + rounds));
    return sum;
}
