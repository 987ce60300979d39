/* Says that it has started, and then never ends: with `count` its loop gets on, and with `circle`
 * it goes round the same few states. Without an argument it ends. */
#include <stdio.h>
#include <string.h>

__attribute__((noipa)) unsigned long long count(unsigned long long steps)
{
    unsigned long long sum = 0;
    while (steps--)
        sum += sum >> 3 ^ steps;
    return sum;
}

__attribute__((noipa)) unsigned circle(unsigned state)
{
    do
        state = state * 5 & 15;
    while (state != 1);
    return state;
}

int main(int argc, char **argv)
{
    puts("started");
    fflush(stdout);
    const char *part = argc > 1 ? argv[1] : "";
    printf("%llx %x\n", count(strcmp(part, "count") ? 1000 : -1ULL),
           circle(strcmp(part, "circle") ? 5 : 2));
    return 0;
}
