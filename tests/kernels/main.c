/* Runs the kernels that the build names, as in -DKERNELS='X(fir) X(sobel)'. */
#include <stdint.h>
#include <stdio.h>

#define X(name) uint32_t run_##name(void);
KERNELS
#undef X

int main(void)
{
#define X(name) printf(#name " %08lx\n", (unsigned long)run_##name());
    KERNELS
    return 0;
}
