/* What generated programs have found, each cut down to one function. */
#include <stdio.h>

#define APART __attribute__((noinline, noipa))

static unsigned words[64];

APART static void seldom_repeats(unsigned *p, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        p[i] = p[i] * 3 + i;
}

/* Given a device's address, this nest looks promising and never runs in hardware. */
unsigned sum_rows(const unsigned *p, unsigned count)
{
    unsigned sum = 0;
    for (unsigned row = 0; row < count; row++)
        for (unsigned i = 0; i < count; i++)
            sum = (sum ^ p[i]) + (sum >> 3) + row;
    return sum;
}

int main(int argc, char **argv)
{
    (void)argv;
    seldom_repeats(words, argc > 1 ? 1 : 64);
    printf("%08x\n", sum_rows(words, 64));
    return 0;
}
