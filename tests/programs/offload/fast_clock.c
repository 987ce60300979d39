/* What a fast clock changes: products of every shape, which take two steps, and loads and
 * divisions, which go through the shell's relay. */
#include <inttypes.h>
#include <stdio.h>

static const uint32_t WORDS[] = {0,       1,          0xffffffff, 0x7fffffff, 0x80000000, 0x1ffff,
                                 0x20000, 0xfffe0000, 0xffff8000, 0x3ffff,    0x9e3779b9, 12345};
enum { COUNT = sizeof WORDS / sizeof *WORDS, SHAPES = 8 };

static uint32_t unsigned_high(uint32_t a, uint32_t b)
{
    return (uint32_t)((uint64_t)a * b >> 32);
}

static uint32_t signed_high(int32_t a, int32_t b)
{
    return (uint32_t)((uint64_t)((int64_t)a * b) >> 32);
}

__attribute__((noipa)) void multiply(uint32_t (*results)[SHAPES], const uint32_t *words, uint32_t b)
{
    for (int i = 0; i < COUNT; i++) {
        uint32_t a = words[i];
        results[i][0] = a * b;
        results[i][1] = (uint32_t)(int16_t)a * b;
        results[i][2] = (a >> 14) * (b >> 3) & 0xffffff;
        results[i][3] = unsigned_high(a, b);
        results[i][4] = unsigned_high((uint32_t)(int16_t)a, b >> 12);
        results[i][5] = unsigned_high(a, 0xcccccccd);
        results[i][6] = signed_high((int32_t)a, (int32_t)b);
        results[i][7] = signed_high((int32_t)(a >> 15), -0x6db6db6d);
    }
}

/* The product lies on a recurrence, and each load's address comes from the one before. */
__attribute__((noipa)) uint32_t scramble(const uint32_t *words, uint32_t state)
{
    for (int i = 0; i < COUNT; i++)
        state = state * words[state >> 29] + words[i] / (state >> 20 | 1);
    return state;
}

int main(void)
{
    for (int i = 0; i < COUNT; i++) {
        uint32_t results[COUNT][SHAPES];
        multiply(results, WORDS, WORDS[i]);
        for (int j = 0; j < COUNT * SHAPES; j++)
            printf("%08" PRIx32 " ", results[j / SHAPES][j % SHAPES]);
        printf("%08" PRIx32 "\n", scramble(WORDS, WORDS[i]));
    }
    return 0;
}
