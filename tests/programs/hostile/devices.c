/* Loops of firmware that have to stay on the CPU. */
#define STATUS (*(volatile unsigned *)0x40004400)
#define DATA (*(volatile unsigned *)0x40004404)

extern volatile unsigned ticks;

unsigned wait_and_count(void)
{
    unsigned turns = 0;
    while (ticks < 10)
        turns++;
    return turns;
}

int is_ready(void)
{
    return STATUS & 1;
}

void wait_by_call(void)
{
    while (!is_ready()) {
    }
}

void send(const char *text, int length)
{
    for (int i = 0; i < length; i++)
        DATA = text[i];
}
