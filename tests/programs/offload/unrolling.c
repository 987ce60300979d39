/* Loops so small that a pipeline does several of their iterations at once. For Linux. */
#include "cases.h"

#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096, LONGEST = 70 };

APART uint32_t loop_dot(const int16_t *a, const int16_t *b, int count)
{
    uint32_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

APART void loop_copy(uint8_t *to, const uint8_t *from, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = from[i] + 1;
}

APART void loop_fill(uint32_t *to, uint32_t value, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = value + i;
}

APART int loop_scan(const uint8_t *text, uint8_t wanted)
{
    for (int i = 0; text[i]; i++)
        if (text[i] == wanted)
            return i;
    return -1;
}

/* For size, so that there is one way back to the header. */
APART __attribute__((optimize("Os"))) uint32_t unpack(const uint8_t *codes, int count)
{
    uint32_t sum = 0;
    for (int i = 0; i < count; i++) {
        uint32_t code = codes[i];
        if (code & 0x80)
            for (uint32_t k = 0; k < (code & 7) + 2; k++)
                sum = sum * 3 + codes[k];
        sum ^= code;
    }
    return sum;
}

/* The loop of `unpack` is a nest in the first call, and a pipeline in the second. */
APART uint32_t loop_twice(const uint8_t *packed, const uint8_t *plain, int count, int rounds)
{
    uint32_t sum = 0;
    while (rounds--) {
        sum = 5 * sum + unpack(packed, 10);
        sum += unpack(plain, count);
    }
    return sum;
}

static void two_shapes(void)
{
    static uint8_t packed[10];
    static uint8_t plain[2000];
    memset(packed, 0x83, sizeof packed);
    memset(plain, 0x15, sizeof plain);
    note(loop_twice(packed, plain, sizeof plain, 4));
}

static void long_runs(void)
{
    static uint8_t text[sizeof arena];
    note(loop_dot((int16_t *)arena, (int16_t *)MIDDLE, ARENA_WORDS));
    loop_copy(text, (uint8_t *)arena, sizeof arena);
    loop_fill(arena, 0, ARENA_WORDS);
    memset(text, 1, sizeof text - 1);
    text[sizeof text - 1] = 0;
    note(loop_scan(text, 2));
    text[sizeof text - 2] = 2;
    note(loop_scan(text, 2));
    two_shapes();
}

static void every_count(void)
{
    for (int count = 0; count <= LONGEST; count++) {
        note(loop_dot((int16_t *)arena + count % 3, (int16_t *)MIDDLE, count));
        loop_fill(MIDDLE, random_word(), count);
        note_arena();
    }
}

static void every_overlap(void)
{
    for (int gap = -20; gap <= 20; gap++) {
        loop_copy((uint8_t *)MIDDLE + gap, (uint8_t *)MIDDLE, LONGEST + gap % 4);
        note_arena();
    }
}

static void page_end(void)
{
    uint8_t *page = mmap(0, 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(page, PAGE, PROT_READ | PROT_WRITE);
    uint8_t *end = (uint8_t *)memset(page, 1, PAGE) + PAGE;
    for (int length = 1; length <= LONGEST; length++) {
        end[-1] = length % 3 ? 0 : 7;
        note(loop_scan(end - length, 7));
        note(loop_dot((int16_t *)end - length, (int16_t *)arena, length));
        loop_copy(end - length, page, length);
        note(end[-1]);
        memset(end - length, 1, length);
    }
}

/* The last iteration alone is past the end. */
static void overrun(void)
{
    uint8_t *page = mmap(0, 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(page, PAGE, PROT_READ);
    note(loop_dot((int16_t *)(page + PAGE) - (LONGEST - 1), (int16_t *)arena, LONGEST));
}

const Case cases[] = {{"long-runs", long_runs},
                      {"every-count", every_count},
                      {"every-overlap", every_overlap},
                      {"page-end", page_end},
                      {"overrun", overrun},
                      {"two-shapes", two_shapes},
                      {0}};
