/* Loops that reach their back edge only through a jump table, or past a call that never returns. */
volatile int sink;

__attribute__((noinline, noreturn)) static void halt(void)
{
    __builtin_trap();
}

#define CASE(n)                                                                                    \
    case n: sink = sum += *program * (n + 3) ^ sink; break;

__attribute__((noinline)) int interpret(const unsigned char *program)
{
    for (int sum = 0;;) {
        switch (*program++) {
            CASE(0) CASE(1) CASE(2) CASE(3) CASE(4) CASE(6) CASE(7) CASE(8) case 5 : return sum;
        default: halt();
        }
    }
}

#define TEN(statement)                                                                             \
    statement statement statement statement statement statement statement statement statement      \
        statement

/* Too long for a Thumb-1 branch to span. */
__attribute__((noinline)) void sprawl(void)
{
    while (sink) {
        TEN(TEN(sink += 3; sink ^= 5; sink -= 7; sink |= 9;))
    }
}

void _start(void)
{
    sprawl();
    sink = interpret((const unsigned char *)sink);
    halt();
}
