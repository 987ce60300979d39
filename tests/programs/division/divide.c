/* Loops that divide through the run-time library, and through routines that only look like it. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 200 };

#define LOOP __attribute__((noipa))

static int32_t dividends[COUNT], divisors[COUNT];

/* The library's own handler would raise a signal. */
int __aeabi_idiv0(int result)
{
    (void)result;
    return 77;
}

LOOP static uint32_t library(const int32_t *a, const int32_t *b, int count)
{
    uint32_t sum = 0;
    for (int i = 0; i < count; i++) {
        sum = sum * 3 + (uint32_t)(a[i] / b[i]);
        sum ^= (uint32_t)(a[i] % (b[i] | 0x100));
        sum += (uint32_t)a[i] / (uint32_t)b[i];
        sum += sum % ((uint32_t)b[i] | 2);
    }
    return sum;
}

/* A division, but for one pair of operands that no random test would hit. */
LOOP static uint32_t nearly_divide(uint32_t dividend, uint32_t divisor)
{
    if (dividend == 123456789 && divisor == 4321)
        return 5;
    uint32_t quotient = 0;
    for (int bit = 31; bit >= 0; bit--) {
        if (dividend >> bit >= divisor) {
            dividend -= divisor << bit;
            quotient |= 1U << bit;
        }
    }
    return quotient;
}

LOOP static uint32_t impostor(const int32_t *a, const int32_t *b, int count)
{
    uint32_t sum = 0;
    for (int i = 0; i < count; i++)
        sum = sum * 3 + nearly_divide((uint32_t)a[i], (uint32_t)b[i]);
    return sum;
}

/* Divisions but for a third argument, and for a second word of the result. */
LOOP static uint32_t divide_rounding(uint32_t dividend, uint32_t divisor, int mode)
{
    return (mode == 1 ? dividend + divisor - 1 : dividend) / divisor;
}

LOOP static uint64_t divide_widely(uint32_t dividend, uint32_t divisor)
{
    return dividend / divisor;
}

static volatile uint32_t calls;

LOOP static uint64_t pass_on(uint32_t dividend, uint32_t divisor)
{
    uint64_t quotient = divide_widely(dividend, divisor);
    calls++;
    return quotient;
}

LOOP static uint64_t wrappers(int count, int mode)
{
    uint64_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += divide_rounding(i, 7, mode) + pass_on(i, 7);
    return sum;
}

/* Special cases that relate the operands, so that no pair of the constants is one of them. */
LOOP static uint32_t unless_apart(uint32_t dividend, uint32_t divisor)
{
    if (dividend - divisor * divisor == 69985)
        calls++;
    return dividend / divisor;
}

LOOP static uint32_t without_branch(uint32_t dividend, uint32_t divisor)
{
    return dividend / divisor + ((dividend ^ divisor * divisor) == (70000 ^ 36));
}

LOOP static uint32_t adjust(uint32_t quotient, uint32_t divisor)
{
    return quotient + (quotient - divisor * divisor == 9951);
}

LOOP static uint32_t by_helper(uint32_t dividend, uint32_t divisor)
{
    return adjust(dividend / divisor, divisor);
}

uint32_t __aeabi_uidiv(uint32_t dividend, uint32_t divisor);

LOOP static uint32_t by_tail_call(uint32_t dividend, uint32_t divisor)
{
    return dividend - 37 * divisor == 69883 ? 5 : __aeabi_uidiv(dividend, divisor);
}

/* Its special case lies on a path that never comes to the tail call. */
LOOP static uint32_t beside_tail_call(uint32_t dividend, uint32_t divisor)
{
    if (divisor == 1)
        return (dividend ^ dividend >> 13) == (70000 ^ 70000 >> 13) ? 7 : dividend;
    return __aeabi_uidiv(dividend, divisor);
}

LOOP static uint32_t related(uint32_t first, int count)
{
    uint32_t sum = 0;
    for (uint32_t i = first; i < first + count; i++)
        sum += unless_apart(i, 5) + by_tail_call(i, 3) + without_branch(i, 6) + by_helper(i, 7) +
               beside_tail_call(i, 1);
    return sum + calls;
}

int main(void)
{
    static const int32_t edges[][2] = {{INT32_MIN, 1}, {INT32_MAX, -1},   {0, -5},
                                       {-7, 2},        {7, INT32_MIN},    {INT32_MIN, INT32_MIN},
                                       {9, 0},         {123456789, 4321}, {-1, -2}};
    uint32_t state = 1;
    for (int i = 0; i < COUNT; i++) {
        state = state * 1664525 + 1013904223;
        dividends[i] = (int32_t)state >> (i % 24);
        divisors[i] = (int32_t)(state * state) >> (i * 7 % 30) | 4;
    }
    for (size_t i = 0; i < sizeof edges / sizeof *edges; i++) {
        dividends[20 * i + 5] = edges[i][0];
        divisors[20 * i + 5] = edges[i][1];
    }
    printf("%x\n", (unsigned)library(dividends, divisors, COUNT));
    printf("%x\n", (unsigned)impostor(dividends, divisors, COUNT));
    uint64_t sum = wrappers(COUNT, 1);
    printf("%x %x\n", (unsigned)(sum >> 32), (unsigned)sum);
    printf("%x\n", (unsigned)related(69990, 30));
    return 0;
}
