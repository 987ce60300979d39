/* Calls the C library's prebuilt string routines at every alignment, with lengths on both sides of
 * their unrolled loops. Build with -fno-builtin. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { SIZE = 1200, ALIGNMENTS = 4 };

static char source[SIZE] __attribute__((aligned(64))), copy[SIZE] __attribute__((aligned(64)));
static uint32_t sum;

static void mix(uint32_t value)
{
    sum = sum * 31 + value;
}

static int sign(int value)
{
    return (value > 0) - (value < 0);
}

static void exercise(char *to, char *from, int length)
{
    char displaced = from[length];
    from[length] = '\0';
    mix(strlen(from));

    memset(to, 'a' + length % 26, length + 3);
    mix(to[length / 2] + to[length + 2] + to[length + 3]);
    memcpy(to, from, length + 1);
    mix(to[length / 2] + to[length + 1]);

    mix(sign(strcmp(to, from)));
    to[length - length / 8] ^= 0x80;
    mix(sign(strcmp(to, from)));
    from[length] = displaced;
}

int main(void)
{
    static const int lengths[] = {0, 3, 21, 70, 257, 1101};
    for (int i = 0; i < SIZE; i++)
        source[i] = 1 + i * 7 % 255;
    for (unsigned i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        for (int to = 0; to < ALIGNMENTS; to++)
            for (int from = 0; from < ALIGNMENTS; from++)
                exercise(copy + to, source + from, lengths[i]);
        printf("length %d: %08lx\n", lengths[i], (unsigned long)sum);
    }
    return 0;
}
