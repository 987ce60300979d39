/* A timer's handler, or several threads, run the code that the program is in the middle of. The
 * first argument is `signals` or `threads`. Where no thread can start, their work is done in turn.
 */
#include "shared.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>

enum { THREADS = 4 };

static volatile uint32_t expected, handled, wrong;

static void on_alarm(int number)
{
    (void)number;
    wrong += work(7, 2) != expected;
    handled++;
}

static void *run_thread(void *sum)
{
    *(uint32_t *)sum = work(*(uint32_t *)sum, 150);
    return NULL;
}

int main(int argc, char **argv)
{
    uint32_t sums[THREADS] = {1, 2, 3, 4};
    pthread_t threads[THREADS];
    int started[THREADS] = {0};
    int has_signals = argc > 1 && strcmp(argv[1], "signals") == 0;
    expected = work(7, 2);
    if (has_signals) {
        signal(SIGALRM, on_alarm);
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 997}, {0, 997}}, NULL);
    }
    for (int i = 0; i < THREADS; i++) {
        started[i] = !has_signals && pthread_create(&threads[i], NULL, run_thread, &sums[i]) == 0;
        if (!started[i])
            run_thread(&sums[i]);
    }
    for (int i = 0; i < THREADS; i++)
        if (started[i])
            pthread_join(threads[i], NULL);
    while (has_signals && handled < 2) {
    }
    printf("%08x, %u wrong\n", sums[0] ^ sums[1] ^ sums[2] ^ sums[3], wrong);
    return 0;
}
