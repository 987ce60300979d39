/* Halts for good if its hot function has changed, as firmware with a checksum does. Built with a
 * SEAL of 0, it only prints the right one. */
#include <stdio.h>

enum { WORDS = 50000, CODE_WORDS = 12 };

unsigned samples[WORDS];

__attribute__((noinline)) void scramble(void)
{
    for (unsigned i = 0; i < WORDS; i++)
        samples[i] = (samples[i] ^ i) * 33 + (i >> 3);
}

__attribute__((noinline)) unsigned checksum(void)
{
    const volatile unsigned *code = (const volatile unsigned *)scramble;
    unsigned sum = 0;
    for (unsigned i = 0; i < CODE_WORDS; i++)
        sum = sum * 31 + code[i];
    return sum;
}

static const volatile unsigned seal = SEAL;

int main(void)
{
    scramble();
    unsigned sum = checksum();
    printf("%uu\n", sum);
    if (seal && sum != seal)
        for (;;)
            continue;
    return 0;
}
