/* Random allocators of the grammar under random requests, in a memory that is too small, holds
 * rubbish, and is shared with another user of the break. HEAP_ROUNDS sets their number. */
#include "common/array.h"
#include "common/assets.h"
#include "tests/unit/support/testing.h"
#include "translator/heap/description.h"
#include "translator/heap/grammar.h"
#include "translator/heap/hosted.h"

enum { ROUNDS = 600, STEPS = 2500, SLOTS = 400, STATE_ROOM = 32 << 10, MOST_MEMORY = 512 << 10 };
enum { RUBBISH = 0xa5, FOREIGN = 0x5a };

typedef struct {
    Address address; /* or 0 */
    Size size;       /* usable, and all of it filled */
    uint8_t fill;
} Block;

typedef struct {
    GRand *random;
    HostedHeap heap;
    Address start;
    Block blocks[SLOTS];
    GArray *foreign; /* Block */
    uint8_t is_owned[STATE_ROOM + MOST_MEMORY];
    Size favourite; /* the size of the current phase */
    unsigned refusals;
} Trial;

static char *allocator_under_test;

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            fail_msg("%s, with %s", #condition, allocator_under_test);                             \
    } while (0)

static unsigned below(const Trial *trial, unsigned bound)
{
    return g_rand_int_range(trial->random, 0, (int)bound);
}

static bool holds_only(const uint8_t *bytes, Size size, uint8_t value)
{
    return size == 0 || (bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static bool is_intact(const Trial *trial, Block block)
{
    return holds_only(trial->heap.memory + block.address, block.size, block.fill);
}

static Block own(Trial *trial, Address address, Size size, uint8_t fill)
{
    REQUIRE(address >= trial->start && address + size <= trial->heap.system_break);
    REQUIRE(holds_only(trial->is_owned + address, size, 0));
    memset(trial->is_owned + address, 1, size);
    memset(trial->heap.memory + address, fill, size);
    return (Block){address, size, fill};
}

static void disown(Trial *trial, Block *block)
{
    memset(trial->is_owned + block->address, 0, block->size);
    block->address = 0;
}

static void receive(Trial *trial, Block *block, Address address, Size request, Size alignment)
{
    if (!address) {
        REQUIRE(trial->heap.ran_out);
        trial->refusals++;
        return;
    }
    Size usable = hosted_usable_size(address);
    REQUIRE(address % alignment == 0 && usable >= request && usable > 0);
    *block = own(trial, address, usable, 1 + below(trial, 255));
}

static Size random_size(const Trial *trial)
{
    static const Size absurd[] = {~0U, ~0U - 3, ~0U - 11, 1U << 31, HEAP_MAX_REQUEST, 1 << 24};
    unsigned kind = below(trial, 100);
    if (kind < 45)
        return trial->favourite;
    return kind < 99 ? below(trial, 2 << below(trial, kind < 90 ? 9 : 15))
                     : absurd[below(trial, G_N_ELEMENTS(absurd))];
}

static void allocate(Trial *trial, Block *block)
{
    Size size = random_size(trial);
    unsigned kind = below(trial, 10);
    if (kind == 0) {
        Size alignment = 1U << below(trial, below(trial, 8) ? 13 : 32);
        receive(trial, block, hosted_allocate_aligned(alignment, size), size,
                MAX(alignment, HEAP_ALIGNMENT));
    } else if (kind < 4) {
        Size count = below(trial, 30) ? 1 + below(trial, 2) : 1U << below(trial, 32);
        Address address = hosted_allocate_zeroed(count, size);
        REQUIRE(!address || (uint64_t)count * size <= MOST_MEMORY);
        REQUIRE(!address || is_intact(trial, (Block){address, count * size, 0}));
        receive(trial, block, address, count * size, HEAP_ALIGNMENT);
    } else {
        receive(trial, block, hosted_allocate(size), size, HEAP_ALIGNMENT);
    }
}

static void release(Trial *trial, Block *block)
{
    REQUIRE(is_intact(trial, *block));
    hosted_release(block->address);
    disown(trial, block);
}

/* If it fails, the block stays as it was. Shrinking never fails. */
static void resize(Trial *trial, Block *block)
{
    Size size = below(trial, 2) ? block->size + below(trial, 64) : random_size(trial);
    Address address = hosted_resize(block->address, size);
    REQUIRE(address || size > block->size);
    if (address) {
        REQUIRE(is_intact(trial, (Block){address, MIN(size, block->size), block->fill}));
        disown(trial, block);
    }
    receive(trial, block, address, size, HEAP_ALIGNMENT);
}

static void move_break(Trial *trial)
{
    HostedHeap *heap = &trial->heap;
    Size size = 1 + below(trial, 100);
    if (size > heap->system_end - heap->system_break)
        return;
    heap->system_break += size;
    APPEND(trial->foreign, Block, own(trial, heap->system_break - size, size, FOREIGN));
}

static void release_some(Trial *trial, unsigned percent)
{
    bool is_upwards = below(trial, 2);
    for (unsigned i = 0; i < SLOTS; i++) {
        Block *block = &trial->blocks[is_upwards ? i : SLOTS - 1 - i];
        if (block->address && below(trial, 100) < percent)
            release(trial, block);
    }
}

static void take_steps(Trial *trial, bool shares_break)
{
    for (unsigned step = 0, next = 0; step < STEPS; step++) {
        trial->heap.ran_out = false;
        Block *block = &trial->blocks[below(trial, 3) ? next++ % SLOTS : below(trial, SLOTS)];
        if (below(trial, 400) == 0) {
            release_some(trial, below(trial, 2) ? 100 : 90);
            trial->favourite = below(trial, 300);
        } else if (shares_break && below(trial, 50) == 0) {
            move_break(trial);
        } else if (!block->address) {
            allocate(trial, block);
        } else if (below(trial, 3) == 0) {
            resize(trial, block);
        } else {
            release(trial, block);
        }
    }
    hosted_release(0);
    release_some(trial, 100);
}

static void supply_numbers(const Trial *trial, Grammar *grammar, const char *name, unsigned bits)
{
    g_autoptr(GArray) numbers = ARRAY_OF(Size);
    for (unsigned i = 0; i < 4; i++)
        APPEND(numbers, Size,
               bits ? 1 + below(trial, 2 << below(trial, bits)) : 128U << below(trial, 6));
    grammar_supply(grammar, name, numbers);
}

static char *random_description(const Trial *trial)
{
    if (below(trial, 30) == 0)
        return g_strdup("kingsley");
    g_autoptr(Grammar) grammar = grammar_parse(asset_text("runtime/heap/grammar.bnf"), "", NULL);
    supply_numbers(trial, grammar, "<hot-size>", 12);
    supply_numbers(trial, grammar, "<small-size>", 10);
    supply_numbers(trial, grammar, "<size>", 16);
    supply_numbers(trial, grammar, "<page>", 0);
    assert_true(grammar_check(grammar, NULL));
    uint16_t codons[48];
    for (unsigned i = 0; i < G_N_ELEMENTS(codons); i++)
        codons[i] = g_rand_int(trial->random);
    unsigned used;
    return grammar_derive(grammar, codons, G_N_ELEMENTS(codons), &used);
}

/* The search remembers allocators by their descriptions, so these have to say all. */
static void choose_allocator(Trial *trial)
{
    HeapSetting setting = {8U << below(trial, 12), 4096U << below(trial, 8), false};
    g_autofree char *text = random_description(trial);
    assert_true(description_parse(text, &setting, &trial->heap.layers, NULL));
    g_free(allocator_under_test);
    allocator_under_test = description_print(&trial->heap.layers);
    HeapPlan again;
    REQUIRE(description_parse(allocator_under_test, &setting, &again, NULL));
    g_autofree char *first = description_print_c(&trial->heap.layers);
    g_autofree char *second = description_print_c(&again);
    assert_string_equal(first, second);
    REQUIRE(again.state_bytes <= STATE_ROOM);
}

/* Returns how many requests were refused. */
static unsigned try_allocator(unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GArray) foreign = ARRAY_OF(Block);
    g_autofree Trial *trial = g_new0(Trial, 1);
    trial->random = random;
    trial->foreign = foreign;
    choose_allocator(trial);
    HostedHeap *heap = &trial->heap;
    Size state = heap->layers.state_bytes;
    trial->start = heap->system_break = state + below(trial, STATE_ROOM - state) % 5000;
    heap->system_end = trial->start + (MOST_MEMORY >> below(trial, 5)) - below(trial, 100);
    g_autofree uint8_t *memory = heap->memory = g_malloc(heap->system_end);
    heap->is_zero = below(trial, 2);
    heap->keeps_contents = true;
    heap->line_count = 1;
    memset(memory, RUBBISH, heap->system_end);
    if (heap->is_zero) {
        Address boundary = heap_round_up(trial->start, HEAP_SYSTEM_PAGE);
        memset(memory + boundary, 0, heap->system_end - boundary);
    }
    hosted_start(heap);

    bool shares_break = below(trial, 3) == 0;
    take_steps(trial, shares_break);
    FOR_EACH (Block, block, foreign)
        REQUIRE(is_intact(trial, *block));
    REQUIRE(is_intact(trial, (Block){state, trial->start - state, RUBBISH}));
    REQUIRE(heap->highest <= heap->system_break);
    /* Nothing leaks: with coalescing, the empty heap is one piece again. */
    if (!shares_break && heap->layers.base.header == HEAP_HEADER_TAGS)
        REQUIRE(hosted_allocate(heap->system_end - MAX(trial->start, 2 * heap->layers.slabs.page) -
                                (heap->layers.list_count ? 128 : 64)));
    REQUIRE(!hosted_allocate(heap->system_end - trial->start));
    return trial->refusals;
}

static void every_allocator_serves_any_request(G_GNUC_UNUSED void **state)
{
    const char *wanted = g_getenv("HEAP_ROUNDS");
    unsigned rounds = wanted ? g_ascii_strtoull(wanted, NULL, 10) : ROUNDS;
    uint64_t refusals = 0;
    for (unsigned seed = 0; seed < rounds; seed++)
        refusals += try_allocator(seed);
    g_clear_pointer(&allocator_under_test, g_free);
    /* Memory runs out often, and most requests are served all the same. */
    assert_in_range(refusals, (uint64_t)rounds * STEPS / 50, (uint64_t)rounds * STEPS / 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocator_serves_any_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
