/* Threads that allocate and free side by side while the main one forks. Where no thread can be
 * started, as in the simulator, the work is done in turn. */
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, SLOTS = 32, FORKS = 10 };

static int steps = 500;

static void *work(void *number)
{
    uintptr_t *blocks[SLOTS] = {0};
    uint32_t state = (uintptr_t)number;
    for (int step = 0; step < steps; step++) {
        state = state * 1664525u + 1013904223u;
        uintptr_t **block = &blocks[state >> 27];
        if (*block && **block != (uintptr_t)block)
            abort();
        free(*block);
        *block = malloc(4 + (state >> 16 & 127));
        **block = (uintptr_t)block;
    }
    return NULL;
}

int main(int argc, char **argv)
{
    steps = argc > 1 ? atoi(argv[1]) : steps;
    pthread_t threads[THREADS];
    int started = 0;
    for (uintptr_t i = 0; i < THREADS; i++) {
        if (pthread_create(&threads[started], NULL, work, (void *)i) == 0)
            started++;
        else
            work((void *)i);
    }
    for (int i = 0, status; started && i < FORKS; i++) {
        if (fork() == 0) {
            alarm(30);
            steps = 100;
            _exit(work(NULL) != NULL);
        }
        if (wait(&status) < 0 || status != 0)
            abort();
    }
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    printf("%d threads\n", started);
    return 0;
}
