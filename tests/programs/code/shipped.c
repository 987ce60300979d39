/* Three hot loops, each entered three times, over what a loader relocates: global arrays, a
 * constant table, and a table of pointers. The arguments change the data. */
#include <stdio.h>

enum { COUNT = 3000 };

unsigned char bytes[COUNT];
short samples[COUNT];
static const short levels[16] = {7, 9, 11, 14, 17, 21, 25, 31, 37, 45, 55, 66, 80, 97, 118, 143};
const char *const words[4] = {"north", "east", "south", "west"};

__attribute__((noinline)) void fill(unsigned seed, int count)
{
    for (int i = 0; i < count; i++, seed = seed * 69069 + 1)
        bytes[i] = seed >> 24;
}

__attribute__((noinline)) void expand(int count)
{
    for (int i = 0; i < count; i++)
        samples[i] = levels[bytes[i] & 15] * (bytes[i] >> 4);
}

__attribute__((noinline)) unsigned spell(int count)
{
    unsigned hash = 0;
    for (int i = 0; i < count; i++)
        hash = hash * 33 + words[bytes[i] & 3][bytes[i] >> 6] + samples[i];
    return hash;
}

int main(int argc, char **argv)
{
    for (volatile int round = 0; round < 3; round++) {
        fill(round + argv[argc - 1][1] * (argc > 1), COUNT - argc);
        expand(COUNT - argc);
        printf("%08x\n", spell(COUNT - argc));
    }
    return 0;
}
