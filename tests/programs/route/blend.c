/* A small kernel with two token edges. The first call's arrays lie apart, which turns both off. In
 * the second each byte comes from the one just written, which needs an edge on. */
#include <stdint.h>
#include <stdio.h>

enum { COUNT = 24 };

__attribute__((noipa)) void blend(uint8_t *to, const uint8_t *a, const uint8_t *b, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = a[i] + b[i];
}

int main(void)
{
    static uint8_t first[COUNT] = "one small picture", second[COUNT] = "and a second one",
                   sum[COUNT];
    blend(sum, first, second, COUNT);
    blend(first + 1, first, second, COUNT - 1);
    for (int i = 0; i < COUNT; i++)
        printf("%u %u\n", first[i], sum[i]);
    return 0;
}
