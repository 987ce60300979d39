/* What generated programs have found, each cut down to one function. */
#include <stdio.h>

#define APART __attribute__((noinline, noipa))

static unsigned words[64];

APART static void seldom_repeats(unsigned *p, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        p[i] = p[i] * 3 + i;
}

/* The function and its loop are both candidates. Overlapping buffers make either a loss. */
APART static void reverse(unsigned *to, const unsigned *from, unsigned count)
{
    for (const unsigned *end = from + count; from < end; from++)
        *to-- = *from;
}

int main(int argc, char **argv)
{
    (void)argv;
    seldom_repeats(words, argc > 1 ? 1 : 64);
    for (int i = 0; i < 20; i++)
        reverse(words + 30, words + 20, 13 + i % 4);
    unsigned sum = 0;
    for (int i = 0; i < 64; i++)
        sum = sum * 31 + words[i];
    printf("%08x\n", sum);
    return 0;
}
