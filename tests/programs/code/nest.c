/* Loops with known trip counts, for WHERE and for the profile. */
#include <stdlib.h>

volatile int sink;

__attribute__((noinline)) void leaf(int value)
{
    sink = value * value;
}

__attribute__((noinline)) void nest(int rows, int columns)
{
    for (int row = 0; row < rows; row++) { /* outer */
        sink = row;
        for (int column = 0; column < columns; column++) /* inner */
            leaf(column);
    }
}

__attribute__((noinline)) void two_loops(int count)
{
    for (int i = 0; i < count; i++)
        sink = i;
    for (int i = 0; i < count; i++)
        sink += i;
}

__attribute__((noinline)) void recurse(int depth)
{
    for (int i = 0; i < depth; i++)
        recurse(depth - 1);
    sink = depth;
}

__attribute__((noinline)) void barriers(int count)
{
    for (int i = 0; i < count; i++)
        __asm__ volatile("dmb");
}

int main(int argc, char **argv)
{
    nest(argc > 1 ? atoi(argv[1]) : 10, 1000 * argc);
    two_loops(argc);
    recurse(5 + argc);
    barriers(argc);
    return 0;
}
