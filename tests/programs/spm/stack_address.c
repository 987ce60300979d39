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
    printf("%08x %d\n", work(argc, 300), is_too_deep());
    return 0;
}
