/* One loop that can be translated, and several that cannot. For Thumb-2 Linux. */
#define APART __attribute__((noipa))

int amounts[100];

APART int sum(const int *values, int count)
{
    int total = 0;
    for (int i = 0; i < count; i++)
        total += values[i];
    return total;
}

void vectors(float *values, int count)
{
    for (int i = 0; i < count; i++)
        __asm__ volatile(".fpu neon\n vld1.32 {d0}, [%0]" : : "r"(values + i) : "d0");
}

void exclusives(int *counter)
{
    __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
}

void barriers(int *values, int count)
{
    for (int i = 0; i < count; i++)
        __atomic_store_n(values + i, i, __ATOMIC_RELEASE);
}

void system_calls(int count)
{
    for (int i = 0; i < count; i++)
        __asm__ volatile("svc 0");
}

int waits(const volatile int *flag)
{
    int rounds = 0;
    while (!*flag)
        rounds++;
    return rounds;
}

int main(void)
{
    return sum(amounts, 100);
}
