/* What moved code and a switched stack have to survive. Each line of output is one hazard's
 * checksum. The argument is a scale: a larger one goes deeper, and takes paths that a smaller one
 * does not. */
#include <alloca.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noipa))

enum { ROUNDS = 20, ITEMS = 48 };

static unsigned scale;

APART static uint32_t mix(uint32_t sum, uint32_t value)
{
    return (sum ^ value) * 0x9e3779b1 + (sum >> 13);
}

APART static uint32_t descend(unsigned depth, uint32_t sum)
{
    volatile uint32_t frame[4] = {sum, depth};
    if (depth > 0)
        sum = descend(depth - 1, mix(sum, depth));
    return mix(sum, frame[0] + frame[1]);
}

APART static uint32_t recursion(uint32_t sum)
{
    return mix(descend(sum % 8 ? 6 : 6 * scale, sum), 1);
}

static int by_mixed_value(const void *left, const void *right)
{
    uint32_t a = mix(1, *(const uint32_t *)left);
    uint32_t b = mix(1, *(const uint32_t *)right);
    return (a > b) - (a < b);
}

APART static uint32_t callbacks(uint32_t sum)
{
    uint32_t items[ITEMS];
    for (unsigned i = 0; i < ITEMS; i++)
        items[i] = sum = mix(sum, i);
    qsort(items, 8 + sum % 8 + scale % 32, sizeof *items, by_mixed_value);
    return mix(items[0], items[7]);
}

static jmp_buf escape;

APART static uint32_t fall(unsigned depth, uint32_t sum)
{
    if (depth == 0 && sum % 4)
        longjmp(escape, (int)(sum | 1));
    return depth ? mix(fall(depth - 1, mix(sum, depth)), depth) : sum;
}

APART static uint32_t long_jump(uint32_t sum)
{
    switch (setjmp(escape) & 2) {
    case 0: break;
    default: return mix(sum, 2);
    }
    static unsigned landings;
    return ++landings % 2 ? fall(3 + scale % 16, sum + landings) : mix(sum, landings);
}

APART static uint32_t tables(uint32_t sum)
{
    for (unsigned i = 0; i < 16; i++) {
        switch (sum % (scale > 1 ? 9 : 6)) {
        case 0: sum = mix(sum, 0x12345678); break;
        case 1: sum += 0xdeadbeef; /* fall through */
        case 2: sum = sum * 5 + i; break;
        case 3: sum ^= sum >> 7; continue;
        case 4: sum = mix(i, sum) / (i + 1); break;
        case 5: sum -= (uint8_t) "a table of bytes"[i]; break;
        case 6: sum = ~sum; break;
        case 7: sum = (uint32_t)(sum * 0.37); break;
        default: sum <<= 1; break;
        }
        sum += i;
    }
    return sum;
}

static uint32_t odd_step(unsigned left, uint32_t sum);

APART static uint32_t even_step(unsigned left, uint32_t sum)
{
    return left ? odd_step(left - 1, sum * 3 + left) : sum;
}

static uint32_t (*volatile next_step)(unsigned, uint32_t) = even_step;

APART static uint32_t odd_step(unsigned left, uint32_t sum)
{
    return left ? next_step(left - 1, sum ^ sum >> 5) : mix(sum, 3);
}

APART static uint32_t tail_calls(uint32_t sum)
{
    return even_step(10 + sum % 2 + scale % 64, sum) + (next_step == even_step);
}

/* None of these may get a stack of its own, since each reaches into its caller's frame. */

typedef struct {
    uint32_t words[12];
} Large;

APART static uint32_t stack_arguments(uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint32_t e)
{
    return descend(8, a + b + c + d) + e;
}

/* Unoptimised Thumb-1 reaches a byte this far away through a register. */
APART static uint32_t far_argument(uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint8_t e)
{
    volatile uint32_t words[100];
    words[0] = a + b + c + d;
    return words[0] + e;
}

APART static uint32_t variadic(unsigned count, ...)
{
    va_list values;
    va_start(values, count);
    uint32_t sum = 0;
    while (count-- > 0)
        sum = descend(2, sum + va_arg(values, uint32_t));
    va_end(values);
    return sum;
}

APART static uint32_t by_value(uint32_t sum, Large large)
{
    for (unsigned i = 0; i < 12; i++)
        sum = descend(1, sum + large.words[(sum + i) % 12]);
    return sum;
}

APART static uint32_t arguments(uint32_t sum)
{
    Large large = {{sum, 1, 2, 3, ~sum, 5, 6, 7, 8, sum * 9, 10, 11}};
    sum = stack_arguments(sum, 1, 2, 3, ~sum) + variadic(6, sum, 1, 2, 3, ~sum, sum >> 3);
    return by_value(far_argument(sum, 1, 2, 3, sum >> 8), large);
}

APART static uint32_t growing_frame(uint32_t sum)
{
    unsigned count = 4 + scale * (sum % 4);
    volatile uint32_t *words = alloca(count * sizeof *words);
    for (unsigned i = 0; i < count; i++)
        words[i] = sum = mix(sum, i);
    return mix(words[0], words[count - 1]);
}

/* Its depth can be proved, and is greatest on a path that the smallest scale does not take. */
APART static uint32_t deep_leaf(uint32_t sum)
{
    volatile uint32_t words[40];
    for (unsigned i = 0; i < 40; i++)
        words[i] = sum * i;
    return words[sum % 40];
}

APART static uint32_t bounded(uint32_t sum)
{
    volatile uint32_t words[8] = {0};
    for (unsigned i = 0; i < 100; i++)
        words[i % 8] += words[(i + 3) % 8] + sum;
    return words[sum % 8] + (scale > 1 ? deep_leaf(sum) : 0);
}

static volatile uint32_t *volatile dma_source;

APART static void start_transfer(volatile uint32_t *words)
{
    dma_source = words + 1;
}

APART static uint32_t transferring(uint32_t sum)
{
    volatile uint32_t words[8] = {0};
    for (unsigned i = 0; i < 100; i++)
        words[i % 8] += words[(i + 3) % 8] + sum;
    if (scale > 1)
        start_transfer(words);
    dma_source = 0;
    return words[sum % 8];
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        uint32_t (*run)(uint32_t);
    } hazards[] = {
        {"recursion", recursion},  {"callbacks", callbacks},   {"longjmp", long_jump},
        {"tables", tables},        {"tail calls", tail_calls}, {"arguments", arguments},
        {"alloca", growing_frame},
    };
    enum { COUNT = sizeof hazards / sizeof *hazards };
    scale = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;
    uint32_t sums[COUNT] = {0};
    for (unsigned round = 0; round < ROUNDS; round++) {
        for (unsigned i = 0; i < COUNT; i++)
            sums[i] = hazards[i].run(sums[i] + round + scale);
        sums[0] += bounded(sums[0]) + transferring(sums[1]);
    }
    for (unsigned i = 0; i < COUNT; i++)
        printf("%s %08lx\n", hazards[i].name, (unsigned long)sums[i]);
    return 0;
}
