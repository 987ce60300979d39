/* Loops whose code depends on where it is: literals, tables, calls of every kind, longjmp. It also
 * fills the heap, and shows errno and a new descriptor, which the runtime has to leave alone. */
#include <errno.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef BSS_BYTES
#define BSS_BYTES 16
#endif

#define APART __attribute__((noinline))
#define TIMES_4(code) code code code code

uint8_t reserve[BSS_BYTES];
static volatile unsigned rounds = 40;
static uint32_t total;
static jmp_buf escape;

APART static uint32_t rotate(uint32_t x)
{
    return x << 5 | x >> 27;
}

APART static uint32_t scramble(uint32_t x)
{
    return x * 0x9e3779b1 + 0x7f4a7c15;
}

static uint32_t (*volatile steps[])(uint32_t) = {rotate, scramble};

APART static uint32_t cases(uint32_t x)
{
    for (unsigned i = 0; i < rounds; i++) {
        switch (i % 11) {
        case 0: x += 0x12345678; break;
        case 1: x ^= x >> 3; /* fall through */
        case 2: x = rotate(x); break;
        case 3: x -= total; break;
        case 4: x = steps[x & 1](x); break;
        case 5: total += x; continue;
        case 6: x /= i; break;
        case 7:
            if (x == 7)
                return 0;
            break;
        default: x += "a string in read-only data"[i % 16];
        }
        x += i;
    }
    return x;
}

APART static uint32_t labels(uint32_t x)
{
    static void *const next[] = {&&add, &&shift, &&mix};
    unsigned i = rounds;
add:
    x += 3;
shift:
    x ^= x << 7;
mix:
    x += x >> 11;
    if (--i)
        goto *next[x % 3];
    return x;
}

APART static uint32_t two_ways_in(uint32_t x)
{
    unsigned i = rounds;
    if (x & 1)
        goto middle;
    while (i--) {
        x = x * 5 + 1;
    middle:
        x ^= x >> 9;
    }
    return x;
}

/* Longer than Thumb-1's branches and literal loads reach. */
APART static uint32_t long_body(uint32_t x)
{
    for (unsigned i = 0; i < rounds; i++) {
        TIMES_4(TIMES_4(TIMES_4(x = x & 4 ? x * 0x01000193 + total : (x ^ 0x811c9dc5) - rounds;
                                total += x >> (i & 7);)))
    }
    return x;
}

APART static uint32_t real_numbers(uint32_t x)
{
    double sum = 0;
    for (unsigned i = 0; i < rounds; i++)
        for (unsigned j = 0; j < i % 4; j++)
            sum = sum > 1234.567 ? sum * 0.3712 : sum + (x >> j & 255) * 1.7183;
    return (uint32_t)(sum * 1000);
}

APART static void give_up(uint32_t x)
{
    if (x % 3 == 0)
        longjmp(escape, 1);
}

APART static void jumps_out(void)
{
    for (volatile unsigned i = 0; i < rounds; i++) {
        if (setjmp(escape))
            total += i;
        else
            give_up(total + i);
    }
}

APART static uint32_t fill_heap(void)
{
    enum { BLOCKS = 12, BLOCK_BYTES = 20000 };
    uint32_t sum = 0;
    for (int i = 0; i < BLOCKS; i++) {
        uint8_t *block = malloc(BLOCK_BYTES);
        memset(block, 0xff - i, BLOCK_BYTES);
        sum += block[rounds];
    }
    return sum;
}

int main(void)
{
    errno = EDOM;
    uint32_t x = two_ways_in(two_ways_in(labels(cases(1)) | 1) & ~1U);
    int errno_after = errno;
    x = long_body(x + fill_heap());
    jumps_out();
    reserve[BSS_BYTES - 1] = x;
    printf("%lx %lx %lx %d\n", (unsigned long)cases(x), (unsigned long)real_numbers(x),
           (unsigned long)total, errno_after == EDOM);
#ifdef __linux__
    printf("%d\n", fileno(fopen("/dev/null", "r") ?: stdin));
#endif
    return 0;
}
