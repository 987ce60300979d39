/* glibc's fegetround reads FPSCR only once it has seen that the core has one. */
#include <fenv.h>

static volatile int wanted;

__attribute__((noipa)) int loop_modes(int count)
{
    int total = 0;
    for (int i = 0; i < count; i++)
        total += i % 16 == wanted ? fegetround() : i;
    return total;
}

int main(void)
{
    return loop_modes(16) != 120;
}
