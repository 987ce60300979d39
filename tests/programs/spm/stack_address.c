/* Measures its depth from the address of its arguments, as some interpreters do. */
#include "shared.h"

#include <stdio.h>

static char *base;

__attribute__((noipa)) static int is_too_deep(void)
{
    char here;
    return (uintptr_t)base - (uintptr_t)&here > 1 << 20;
}

int main(int argc, char **argv)
{
    base = (char *)argv;
    uint32_t sum = argc;
    for (int step = 0; step < 300 && !is_too_deep(); step++)
        sum = work(sum, 1);
    printf("%08x\n", sum);
    return 0;
}
