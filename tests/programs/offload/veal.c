/* Loops for each thing that the loop accelerator's translator does. */
#include "cases.h"

enum { LONG = 150 }; /* more than two strips of a split loop */

/* Figure 5 of Clark et al.: two recurrences of four cycles, one of them through a CCA. */
__attribute__((naked, target("arm"))) APART void
loop_figure_5(__attribute__((unused)) uint32_t *to, __attribute__((unused)) const uint32_t *from,
              __attribute__((unused)) int count, __attribute__((unused)) uint32_t mask)
{
    __asm__("push {r4-r7, lr}\n"
            "mov r4, #5\n"
            "mov r5, #7\n"
            "mov r6, #0\n"
            "1: ldr r7, [r1], #4\n"
            "lsl r4, r4, #3\n"
            "mul r5, r7, r5\n"
            "and ip, r4, r3\n"
            "sub lr, r4, r7\n"
            "orr r5, r5, r3\n"
            "eor r4, ip, lr\n"
            "lsr r4, r4, #1\n"
            "add r7, r5, r4\n"
            "str r7, [r0], #4\n"
            "add r6, r6, #1\n"
            "cmp r6, r2\n"
            "bne 1b\n"
            "pop {r4-r7, pc}");
}

static void figure_5(void)
{
    for (int count = 1; count < 12; count++)
        loop_figure_5(MIDDLE + count, arena, count, random_word());
    note_arena();
}

/* Twenty loads are more than there are streams. */
APART void loop_unrolled(uint32_t *to, const uint32_t *from, int count)
{
#define ONE(k) to[k] = from[k] * 3 + 1;
#define FIVE(k) ONE(k) ONE((k) + 1) ONE((k) + 2) ONE((k) + 3) ONE((k) + 4)
    for (; count > 0; count--, to += 20, from += 20) {
        FIVE(0) FIVE(5) FIVE(10) FIVE(15)
    }
}

APART uint32_t loop_wide(uint32_t *to, const uint8_t *from, int count)
{
#define PAIR(k) ((from[i + (k)] + (k)) * from[i + 2 * (k) + 30])
    uint32_t sum = 0;
    for (int i = 0; i < count && from[i + 99] != 0xfe; i++) {
        sum = sum * 5 + (PAIR(0) ^ PAIR(1) ^ PAIR(2) ^ PAIR(3) ^ PAIR(4));
        to[i] = sum + (PAIR(5) | PAIR(6) | PAIR(7)) - PAIR(8) - PAIR(9);
    }
    return sum;
}

static void too_large(void)
{
    for (int count = 0; count <= LONG; count += 13) {
        loop_unrolled(MIDDLE, arena, count / 13);
        note(loop_wide(MIDDLE + 1, (uint8_t *)arena, count));
        note_arena();
    }
}

APART int loop_search(uint8_t *to, const uint8_t *from, const uint8_t *table, uint8_t last)
{
    int count = 0;
    while (from[count] != last && from[count] > 1) {
        if (from[count] & 1)
            to[count] = table[from[count]];
        count++;
    }
    return count;
}

static void side_exits(void)
{
    for (int round = 0; round < 20; round++) {
        ((uint8_t *)arena)[LONG] = 0;
        note(loop_search((uint8_t *)MIDDLE, (uint8_t *)arena, (uint8_t *)(arena + 100),
                         random_word()));
        note_arena();
    }
}

APART void loop_scale(uint32_t *to, const uint32_t *from, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = from[i] * 7 + to[i];
}

APART void loop_histogram(uint32_t *bins, const uint32_t *from, int count)
{
    for (int i = 0; i < count; i++)
        bins[from[i] & 3]++;
}

static void overlap(void)
{
    for (int distance = -3; distance <= 3; distance++) {
        loop_scale(arena + 9 + distance, arena + 9, 40);
        loop_scale(MIDDLE, arena, 40);
        loop_histogram(MIDDLE, arena, 40);
        note_arena();
    }
}

APART uint32_t loop_sum(const uint32_t *from, int count)
{
    uint32_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += from[i];
    return sum;
}

/* With two entries, the least recently used loop is never the sum. */
static void take_turns(void)
{
    for (int round = 0; round < 3; round++) {
        note(loop_sum(arena, 40));
        loop_scale(MIDDLE, arena, 40);
        note(loop_sum(MIDDLE, 40));
        loop_histogram(MIDDLE, arena, 40);
    }
    note_arena();
}

/* Its products are summed by smlabb, which sets Q now and then. */
APART void nest_filter(int16_t *to, const int16_t *from, const int16_t *weights, int taps,
                       int count)
{
    for (int i = 0; i < count; i++) {
        int32_t sum = 0;
        for (int tap = 0; tap < taps; tap++)
            sum += from[i + tap] * weights[tap];
        to[i] = (int16_t)(sum >> 15);
    }
}

enum { TAPS = 12 };

static void filter(int16_t *to, int taps, int count)
{
    __asm__ volatile("msr APSR_nzcvq, %0" ::"r"(0) : "cc");
    nest_filter(to, (int16_t *)arena, (int16_t *)(arena + 100), taps, count);
    note_arena();
}

static void same_taps(void)
{
    for (int count = 2; count <= LONG; count += count / 2)
        filter((int16_t *)MIDDLE, TAPS, count);
}

static void other_taps(void)
{
    for (int taps = -1; taps <= 2 * TAPS; taps++)
        filter((int16_t *)MIDDLE, taps, LONG);
    filter((int16_t *)arena + TAPS / 2, TAPS, LONG);
    filter((int16_t *)(arena + 100), TAPS, LONG);
}

static void all(void)
{
    figure_5();
    too_large();
    side_exits();
    overlap();
    take_turns();
}

const Case cases[] = {
    {"too-large", too_large},
    {"side-exits", side_exits},
    {"overlap", overlap},
    {"take-turns", take_turns},
    {"same-taps", same_taps},
    {"other-taps", other_taps},
    {"all", all},
    {0},
};
