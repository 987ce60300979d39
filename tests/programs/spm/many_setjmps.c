/* setjmp is small and has many callers, like the routines that return to paged code without a gate.
 * With an argument, it returns again after that code has been evicted. */
#include "shared.h"

#include <setjmp.h>
#include <stdio.h>

static jmp_buf escape;
static volatile uint32_t sum;
static int jumps;

__attribute__((noipa)) static void evict(void)
{
    sum = work(sum, 2);
    if (jumps)
        longjmp(escape, 1);
}

#define ATTEMPT(name, bonus)                                                                       \
    __attribute__((noipa)) static void name(void)                                                  \
    {                                                                                              \
        if (setjmp(escape))                                                                        \
            sum += (bonus);                                                                        \
        else                                                                                       \
            evict();                                                                               \
    }

ATTEMPT(north, 1)
ATTEMPT(east, 2)
ATTEMPT(south, 3)
ATTEMPT(west, 4)

int main(int argc, char **argv)
{
    (void)argv;
    jumps = argc > 1;
    for (unsigned i = 0; i < 30; i++) {
        north();
        east();
        south();
        west();
    }
    printf("%08lx\n", (unsigned long)sum);
    return 0;
}
