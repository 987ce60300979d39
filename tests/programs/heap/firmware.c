/* For examples/firmware's board: lists on the heap, and a lock as an operating system provides it.
 * It exits with 0 only if the allocator took the lock, and stopped at the end of its memory. */
#include "../../../examples/firmware/board.h"

#include <errno.h>
#include <stdlib.h>

enum { HEAP_BYTES = 12 << 10 };

typedef struct Node {
    struct Node *next;
    uint32_t values[];
} Node;

extern char bss_end[];

static volatile unsigned locks, unlocks;

void __malloc_lock(struct _reent *context)
{
    locks += context == _REENT;
}

void __malloc_unlock(struct _reent *context)
{
    unlocks += context == _REENT;
}

void *_sbrk(ptrdiff_t bytes)
{
    static ptrdiff_t used;
    if (bytes > HEAP_BYTES - used) {
        errno = ENOMEM;
        return (void *)-1;
    }
    used += bytes;
    return bss_end + used - bytes;
}

__attribute__((noinline)) static uint32_t mix(const Node *node)
{
    uint32_t sum = 0;
    for (; node; node = node->next)
        sum = sum * 31 + node->values[0];
    return sum;
}

int main(void)
{
    uint32_t sum = 0;
    for (uint32_t round = 0; round < 10; round++) {
        Node *list = NULL;
        for (uint32_t i = 0; i < 200; i++) {
            Node *node = malloc(sizeof *node + (i % 3 ? 4 : 20));
            node->next = list;
            node->values[0] = i ^ round;
            list = node;
        }
        sum += mix(list);
        for (Node *kept = list; kept && kept->next; kept = kept->next) {
            Node *dropped = kept->next;
            kept->next = dropped->next;
            free(dropped);
        }
        for (Node *next; list; list = next) {
            next = list->next;
            free(list);
        }
    }
    report(sum);
    void *volatile too_large = malloc(HEAP_BYTES);
    return too_large || errno != ENOMEM || locks < 4000 || locks != unlocks;
}
