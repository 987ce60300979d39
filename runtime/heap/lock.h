/* One lock round every operation, in a program that may need it: newlib's own, which an operating
 * system fills in, or on Linux a futex. */
#pragma once

#include "runtime/heap/target.h"

#if HEAP_LOCKS && HEAP_NEWLIB

void __malloc_lock(void *context);
void __malloc_unlock(void *context);
#define lock __malloc_lock
#define unlock __malloc_unlock

#elif HEAP_LOCKS

enum { LOCK_FREE, LOCK_HELD, LOCK_AWAITED };
enum { FUTEX = 240, FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE = 129 };

static Word exchange_lock(Word value)
{
    Word *word = (Word *)(STATE + HEAP_SYSTEM);
#if __GCC_ATOMIC_INT_LOCK_FREE == 2
    return __atomic_exchange_n(word, value, __ATOMIC_ACQ_REL);
#else
    typedef int KernelCompareExchange(Word expected, Word value, Word * word);
    Word old;
    do
        old = *(volatile Word *)word;
    while (((KernelCompareExchange *)0xffff0fc0)(old, value, word) != 0);
    return old;
#endif
}

static void lock(void *context __attribute__((unused)))
{
    if (exchange_lock(LOCK_HELD) != LOCK_FREE)
        while (exchange_lock(LOCK_AWAITED) != LOCK_FREE)
            system_call(FUTEX, STATE + HEAP_SYSTEM, FUTEX_WAIT_PRIVATE, LOCK_AWAITED, 0);
}

static void unlock(void *context __attribute__((unused)))
{
    if (exchange_lock(LOCK_FREE) == LOCK_AWAITED)
        system_call(FUTEX, STATE + HEAP_SYSTEM, FUTEX_WAKE_PRIVATE, 1, 0);
}

/* fork() calls these, so that the child does not inherit a heap that another thread is changing. */
void __malloc_fork_lock_parent(void)
{
    lock(NULL);
}

void __malloc_fork_unlock_parent(void)
{
    unlock(NULL);
}

void __malloc_fork_unlock_child(void)
{
    unlock(NULL);
}

#else

#define lock(context) (void)(context)
#define unlock(context) (void)(context)

#endif

/* glibc says whether a second thread has ever been started. */
INLINE bool needs_lock(void)
{
#if defined HEAP_SINGLE_THREADED && defined STATE_ADDRESS
    return !*(volatile char *)PROGRAM_ADDRESS(HEAP_SINGLE_THREADED);
#else
    return HEAP_LOCKS;
#endif
}
