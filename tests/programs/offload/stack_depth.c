/* Prints how many bytes below its caller's sp the first call of a loop has written. */
#include <stdint.h>
#include <stdio.h>

enum { WORDS = 256, PAINTED = 1024, PAINT = 0x5aa5c33c };

static int32_t a[WORDS], b[WORDS], c[WORDS];

__attribute__((noipa)) void mix(int32_t *to, const int32_t *x, const int32_t *y, int count)
{
    int32_t carried = 0;
    for (int i = 0; i < count; i++) {
        carried = ((carried + x[i]) ^ y[i]) - (x[i] & 15);
        to[i] = carried * y[i] + (x[i] >> 3);
    }
}

int main(void)
{
    volatile uint32_t *sp;
    __asm__ volatile("mov %0, sp" : "=r"(sp));
    for (int i = 1; i <= PAINTED; i++)
        sp[-i] = PAINT;
    mix(a, b, c, WORDS);
    int depth = PAINTED;
    while (depth > 0 && sp[-depth] == PAINT)
        depth--;
    printf("%d\n", 4 * depth);
    return 0;
}
