/* Makes about as many allocator calls as its argument says, over a heap of a tenth as many blocks.
 * Most are small and short-lived, as a parser's are. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint32_t state = 1;

static uint32_t below(uint32_t bound)
{
    state = state * 1664525u + 1013904223u;
    return (uint64_t)state * bound >> 32;
}

static size_t random_size(void)
{
    static const size_t records[] = {12, 16, 16, 24, 24, 40, 72};
    uint32_t kind = below(100);
    return kind < 70 ? records[below(7)] : 4 + below(kind < 98 ? 100 : 2000);
}

int main(int argc, char **argv)
{
    uint32_t calls = argc > 1 ? atoi(argv[1]) : 4000;
    uint32_t count = calls / 10, sum = 0;
    uint32_t **blocks = calloc(count, sizeof *blocks);
    for (uint32_t done = 0; done < calls; done++) {
        uint32_t **block = &blocks[below(below(2) ? count : count / 50 + 1)];
        if (*block) {
            sum = sum * 31 + **block;
            free(*block);
            done++;
        }
        *block = malloc(random_size());
        if (!*block)
            return 1;
        **block = done;
    }
    printf("%08x\n", (unsigned)sum);
    return 0;
}
