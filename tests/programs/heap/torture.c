/* Uses every entry point of the allocator at random, and checks what the C library promises. It
 * prints the same whichever allocator it has. Arguments: [SEED [STEPS]]. */
#define _GNU_SOURCE
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            printf("failed: %s\n", #condition);                                                    \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

enum { SLOTS = 200, FOREIGN_BYTES = 24 };

typedef struct {
    uint8_t *bytes;
    size_t size;
    uint8_t fill;
} Block;

static Block blocks[SLOTS], foreign[8];
static uint32_t state = 1;

static uint32_t below(uint32_t bound)
{
    state = state * 1664525u + 1013904223u;
    return (state >> 16) * bound >> 16;
}

static void check_filled(const uint8_t *bytes, size_t size, uint8_t fill)
{
    CHECK(size == 0 || (bytes[0] == fill && memcmp(bytes, bytes + 1, size - 1) == 0));
}

static Block filled(void *bytes, size_t size, size_t alignment)
{
    CHECK(bytes && (uintptr_t)bytes % alignment == 0 && malloc_usable_size(bytes) >= size);
    uint8_t fill = 1 + below(255);
    memset(bytes, fill, malloc_usable_size(bytes));
    return (Block){bytes, size, fill};
}

static Block allocate(size_t size)
{
    size_t alignment = 16 << below(6);
    void *bytes;
    switch (below(40)) {
    case 0: return filled(memalign(alignment, size), size, alignment);
    case 1: return filled(valloc(size), size, 4096);
    case 2: return filled(pvalloc(size), (size + 4095) & -4096, 4096);
    case 3: return filled(strdup("from inside the library"), 24, 8);
    case 4 ... 8: return filled(realloc(NULL, size), size, 8);
#ifdef __linux__
    case 9: return filled(aligned_alloc(alignment, size), size, alignment);
    case 10:
        CHECK(posix_memalign(&bytes, alignment, size) == 0);
        return filled(bytes, size, alignment);
#endif
    case 11 ... 20:
        bytes = calloc(size, 2);
        CHECK(bytes);
        check_filled(bytes, 2 * size, 0);
        return filled(bytes, 2 * size, 8);
    default: return filled(malloc(size), size, 8);
    }
}

static void take_step(Block *block)
{
    size_t size = 1 + below(below(8) ? 16 << below(3) : 4 << below(12));
    if (!block->bytes) {
        *block = allocate(size);
        return;
    }
    check_filled(block->bytes, block->size, block->fill);
    if (below(4) == 0) {
        void *bytes = realloc(block->bytes, size);
        CHECK(bytes);
        check_filled(bytes, size < block->size ? size : block->size, block->fill);
        *block = filled(bytes, size, 8);
    } else {
        free(block->bytes);
        block->bytes = NULL;
    }
}

#ifdef __linux__
#include <sys/mman.h>

/* With a mapping in the break's way, memory has to come from elsewhere. */
static void check_blocked_break(void)
{
    enum { BYTES = 100000 };
    void *above = (void *)(((uintptr_t)sbrk(0) + 2 * 4096) & -4096);
    CHECK(mmap(above, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == above);
    for (int i = 0; i < 3; i++) {
        uint8_t *bytes = calloc(BYTES, 1);
        CHECK(bytes);
        check_filled(bytes, BYTES, 0);
        memset(bytes, 1, BYTES);
    }
}
#endif

static void check_limits(void)
{
    static volatile size_t huge = SIZE_MAX - 2, large = 0x10001;
    static void *volatile block;
    errno = 0;
    CHECK(!malloc(huge) && errno == ENOMEM);
    block = malloc(10);
    errno = 0;
    CHECK(!realloc(block, huge / 2) && errno == ENOMEM);
#ifdef __linux__
    CHECK(!calloc(large, large));
    void *unset = NULL;
    CHECK(posix_memalign(&unset, 24, 1) == EINVAL && posix_memalign(&unset, 64, huge) == ENOMEM);
    CHECK(!unset && !pvalloc(huge));
    malloc_trim(0);
    check_blocked_break();
#else
    errno = 0;
    CHECK(!malloc(large << 14) && errno == ENOMEM);
#endif
    mallopt(M_TRIM_THRESHOLD, 1 << 20);
    block = realloc(block, 0);
    printf("realloc to 0 %s\n", block ? "keeps" : "frees");
    errno = EDOM;
    free(block);
    block = malloc(0);
    free(block);
    CHECK(block && errno == EDOM);
}

int main(int argc, char **argv)
{
    state += argc > 1 ? atoi(argv[1]) : 0;
    int steps = argc > 2 ? atoi(argv[2]) : 1500;
    unsigned foreign_count = 0;
    for (int step = 0; step < steps; step++) {
        take_step(&blocks[below(SLOTS)]);
        if (below(steps) < 6 && foreign_count < sizeof foreign / sizeof *foreign)
            foreign[foreign_count++] =
                (Block){memset(sbrk(FOREIGN_BYTES), 0x5a, FOREIGN_BYTES), FOREIGN_BYTES, 0x5a};
    }
    /* The search sees only the first seed, and so none of these requests. */
    if (argc > 1)
        check_limits();
    for (unsigned i = 0; i < foreign_count; i++)
        check_filled(foreign[i].bytes, foreign[i].size, foreign[i].fill);
    printf("done %08lx\n", (unsigned long)state);
    return 0;
}
