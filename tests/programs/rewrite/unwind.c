/* Unwinds the stack through calls in loops, as a C++ exception does. */
#include <stdio.h>
#include <unwind.h>

static volatile int rounds = 5;

static _Unwind_Reason_Code count_frame(struct _Unwind_Context *context, void *frames)
{
    (void)context;
    ++*(int *)frames;
    return _URC_NO_REASON;
}

__attribute__((noinline)) static int depth(int further)
{
    int frames = 0;
    if (further == 0)
        _Unwind_Backtrace(count_frame, &frames);
    for (int i = 0; further > 0 && i < rounds; i++)
        frames += depth(further - 1) + i;
    return frames;
}

static int (*volatile measure)(int) = depth;

int main(void)
{
    for (int i = 0; i < rounds; i++)
        printf("%d\n", measure(i));
    return 0;
}
