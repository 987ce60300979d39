/* Loops for the report's tests: one of over 1,000 operations, and one with names and a source line
 * that would be markup if the page let them. */
#include <stdint.h>
#include <stdio.h>

enum { WORDS = 64 };

#define ROUND(n)                                                                                   \
    a += (b ^ (c | ~d)) + 0x9e3779b9U * (n);                                                       \
    d ^= (a << 7 | a >> 25) + c;                                                                   \
    c += (d & b) ^ (a >> 3);                                                                       \
    b ^= c + (d << 5);
#define FOUR(n) ROUND(n) ROUND((n) + 1) ROUND((n) + 2) ROUND((n) + 3)
#define SIXTEEN(n) FOUR(n) FOUR((n) + 4) FOUR((n) + 8) FOUR((n) + 12)

__attribute__((noipa)) void large(uint32_t *words, int count)
{
    for (int i = 0; i < count; i += 4) {
        uint32_t a = words[i], b = words[i + 1], c = words[i + 2], d = words[i + 3];
        SIXTEEN(1);
        SIXTEEN(17);
        SIXTEEN(33);
        SIXTEEN(49);
        FOUR(65);
        words[i] = a ^ b ^ c ^ d;
    }
}

/* The test gives it another name. */
__attribute__((noipa)) void hostile(uint32_t *words, int count)
{
    for (int i = 0; i < count; i++)
        words[i] = words[i] * words[i] + 1; /* </script><!--<img src=x onerror="run()"> @DATA@ é */
}

int main(void)
{
    static uint32_t words[WORDS];
    hostile(words, WORDS);
    large(words, WORDS);
    printf("%08lx\n", (unsigned long)words[0]);
    return 0;
}
