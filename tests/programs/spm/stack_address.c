/* Uses addresses of its stack as interpreters and garbage collectors do, but only if it has an
 * argument. A run without one therefore cannot show that they matter. */
#include <stdint.h>
#include <stdio.h>

#define APART __attribute__((noipa))

enum { LIMIT = 1 << 14, MARK = 0x5eed1e55 };

static uintptr_t base;
static int looks;

APART static uint32_t work(uint32_t sum)
{
    volatile uint32_t word = sum;
    for (unsigned i = 0; i < 100; i++)
        word = word * 5 + i;
    return word;
}

APART static uint32_t guarded(uint32_t sum)
{
    char here;
    return looks && base - (uintptr_t)&here > LIMIT ? 0 : work(sum);
}

APART static uint32_t find_mark(const volatile uint32_t *from)
{
    for (unsigned left = LIMIT; left > 0 && (uintptr_t)from != base; left--)
        if (*from++ == MARK)
            return 1;
    return 0;
}

APART static uint32_t collecting(uint32_t sum)
{
    volatile uint32_t here = 0;
    return work(sum) + (looks ? find_mark(&here) : 0);
}

APART static uintptr_t position(void)
{
    return (uintptr_t)__builtin_frame_address(0);
}

APART static uint32_t asking(uint32_t sum)
{
    return work(sum) + (looks && base - position() < LIMIT);
}

APART static uintptr_t measuring(volatile uint32_t *sum)
{
    char here;
    *sum = work(*sum);
    return base - (uintptr_t)&here;
}

APART static uint32_t hashing(uint32_t sum)
{
    char here;
    return work(sum) + (looks && ((uintptr_t)&here ^ base) >> 20);
}

APART static void fill(uint32_t *word, const uint32_t *end, uint32_t sum)
{
    if (((uintptr_t)word | (uintptr_t)end) % 4)
        return;
    while (word < end)
        *word++ = sum = sum * 5 + 1;
}

/* This one may move: it only lends its frame to a callee, which tests alignments as memcpy does. */
APART static uint32_t lending(uint32_t sum)
{
    uint32_t words[16];
    fill(words, words + 16, sum);
    return work(words[sum % 16]);
}

APART static int run(void)
{
    volatile uint32_t mark = MARK, sum = 1;
    for (int step = 0; step < 40; step++) {
        sum = lending(hashing(asking(collecting(guarded(sum)))));
        uintptr_t depth = measuring(&sum);
        sum += looks && depth < LIMIT;
    }
    printf("%08lx\n", (unsigned long)sum);
    return mark != MARK;
}

int main(int argc, __attribute__((unused)) char **argv)
{
    base = (uintptr_t)__builtin_frame_address(0);
    looks = argc > 1;
    return run();
}
