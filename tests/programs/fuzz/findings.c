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

/* Leaves by an exit while sp is lowered by a constant that has come round an inner loop. */
__attribute__((naked)) APART static unsigned lowers_sp(__attribute__((unused)) unsigned count)
{
    __asm__("mov r1, #0\n"
            "1: mov r3, #8\n"
            "mov r2, r0\n"
            "2: add r1, r1, r2\n"
            "subs r2, r2, #1\n"
            "bne 2b\n"
            "sub sp, sp, r3\n"
            "subs r0, r0, #1\n"
            "beq 3f\n"
            "add sp, sp, r3\n"
            "b 1b\n"
            "3: add sp, sp, #8\n"
            "mov r0, r1\n"
            "bx lr");
}

/* A compiler can see that each product overflows. */
APART static unsigned overflowing(const unsigned *p, unsigned count)
{
    unsigned sum = 0;
    for (unsigned i = 0; i < count; i++)
        sum += ((p[i] & 0xfff) | 1 << 27) * (p[i] >> 5 | 1 << 27);
    return sum;
}

int main(int argc, char **argv)
{
    (void)argv;
    seldom_repeats(words, argc > 1 ? 1 : 64);
    printf("%08x %u\n", sum_rows(words, 64), lowers_sp(9));
    printf("%u\n", overflowing(words, 64));
    return 0;
}
