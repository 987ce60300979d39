/* Calls most of the allocator only when it has arguments, and a part of that through a pointer. */
#include <malloc.h>
#include <stdlib.h>

static size_t (*volatile size_of)(void *) = malloc_usable_size;

int main(int argc, char **argv __attribute__((unused)))
{
    void *volatile block = malloc(10);
    if (argc > 1) {
        block = realloc(block, size_of(block) + 1);
        free(block);
        block = memalign(64, 10);
#ifdef __linux__
        return mallinfo2().uordblks == 0;
#endif
    }
    free(block);
    return 0;
}
