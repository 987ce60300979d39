/* One object in each kind of memory. */
#include <stdio.h>

const int constant = 0x11223344;
int variable = 0x55667788;
int *const pointer = &variable;

int main(void)
{
    return puts("hello"); /* line 10 */
}
