/* Reads FPSCR only once it has seen that the core has one. */
static volatile int has_vfp;

static int rounding_mode(void)
{
    register unsigned fpscr __asm__("r0") = 0;
    /* As a word, since the instruction would mark the file as needing VFP: vmrs r0, fpscr. */
    if (has_vfp)
        __asm__ volatile(".inst 0xeef10a10" : "=r"(fpscr));
    return (int)(fpscr >> 22 & 3);
}

__attribute__((noipa)) int loop_modes(int count)
{
    int total = 0;
    for (int i = 0; i < count; i++)
        total += i + rounding_mode();
    return total;
}

int main(void)
{
    return loop_modes(16) != 120;
}
