/* Finds a character in a string: a loop with two exits and no trip count. */
#include "kernel.h"

KERNEL int search(const char *text, char wanted)
{
    for (int i = 0; text[i]; i++)
        if (text[i] == wanted)
            return i;
    return -1;
}

uint32_t run_search(void)
{
    static char text[DATA_BYTES];
    uint32_t state = 10, sum = 0;
    for (int i = 0; i < LENGTH(text) - 2; i++)
        text[i] = 'a' + (NEXT_RANDOM(state) >> 28);
    text[LENGTH(text) - 2] = '!';
    for (int call = 0; call < CALLS(100); call++)
        MIX(sum, search(text, call & 1 ? '!' : '?'));
    return sum;
}
