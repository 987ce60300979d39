#include "translator/heap/filter.h"

#include "common/array.h"

enum {
    HOT_SIZES = 12,
    SMALL_REQUEST = 512,
    LARGEST_SELECTED = 1 << 16,
    PAGES_IN_HEAP = 32, /* at least, or the part-filled ones waste too much */
};

static Size power_of_two_above(uint64_t value, Size least, Size most)
{
    return 2U << heap_log2(CLAMP(value, least, most) - 1);
}

/* Other inputs need other heaps. On Linux, a map for far more costs only addresses. */
HeapSetting filter_setting(const HeapTrace *trace, bool is_linux, Size memory_bytes)
{
    uint64_t peak = trace->peak_live_bytes;
    uint64_t mapped = MIN(is_linux ? MAX(8 * peak, 32 << 20) : 3 * peak, memory_bytes);
    return (HeapSetting){
        .growth = is_linux ? 64 << 10 : power_of_two_above(MIN(peak, memory_bytes) / 64, 64, 4096),
        .mapped_bytes = power_of_two_above(mapped, 4096, is_linux ? 256 << 20 : 512 << 10),
        .is_paged = is_linux};
}

typedef struct {
    Size size;
    unsigned requests;
} Demand;

/* Demand, by size, in steps of the alignment. */
static GArray *count_requests(const HeapTrace *trace)
{
    GArray *demands = ARRAY_OF(Demand);
    for (Size size = HEAP_ALIGNMENT; size <= LARGEST_SELECTED; size += HEAP_ALIGNMENT)
        APPEND(demands, Demand, {size, 0});
    FOR_EACH (HeapOperation, operation, trace->operations)
        if (operation->call != HEAP_FREE && operation->size - 1 < LARGEST_SELECTED)
            AT(demands, Demand, (operation->size - 1) / HEAP_ALIGNMENT)->requests++;
    return demands;
}

static void supply(Grammar *grammar, const char *name, GArray *numbers)
{
    if (numbers->len == 0)
        APPEND(numbers, Size, 2 * HEAP_ALIGNMENT);
    grammar_supply(grammar, name, numbers);
    g_array_unref(numbers);
}

/* The sizes up to `most` at which the share of the requests left above falls by a third or more. */
static GArray *find_bounds(const GArray *demands, Size most)
{
    GArray *bounds = ARRAY_OF(Size);
    uint64_t left = 0;
    FOR_EACH (Demand, demand, demands)
        left += demand->size <= most ? demand->requests : 0;
    uint64_t negligible = left / 2000;
    uint64_t next = left * 2 / 3;
    for (const Demand *demand = AT(demands, Demand, 0); left > negligible; demand++) {
        left -= demand->requests;
        if (left <= next || left <= negligible) {
            APPEND(bounds, Size, demand->size);
            next = left * 2 / 3;
        }
    }
    return bounds;
}

static int more_requested_first(const void *left, const void *right)
{
    unsigned a = ((const Demand *)left)->requests;
    unsigned b = ((const Demand *)right)->requests;
    return COMPARE(b, a);
}

static GArray *find_hot_sizes(GArray *demands)
{
    g_array_sort(demands, more_requested_first);
    GArray *sizes = ARRAY_OF(Size);
    for (unsigned i = 0; i < HOT_SIZES && AT(demands, Demand, i)->requests; i++)
        APPEND(sizes, Size, AT(demands, Demand, i)->size);
    return sizes;
}

static GArray *find_pages(const Workload *workload)
{
    uint64_t heap = MIN(workload->trace->peak_live_bytes, workload->memory_bytes);
    Size largest = power_of_two_above(heap / PAGES_IN_HEAP, 2 * HEAP_LEAST_PAGE, HEAP_SYSTEM_PAGE);
    /* The map has a word for each page, and has to find room beside the program. */
    Size least = workload->setting.mapped_bytes >> (workload->setting.is_paged ? 17 : 11);
    GArray *pages = ARRAY_OF(Size);
    for (Size page = CLAMP(least, HEAP_LEAST_PAGE, largest); page <= largest; page *= 2)
        g_array_append_val(pages, page);
    return pages;
}

bool filter_grammar(Grammar *grammar, const Workload *workload, GError **error)
{
    g_autoptr(GArray) demands = count_requests(workload->trace);
    supply(grammar, "<small-size>", find_bounds(demands, SMALL_REQUEST));
    supply(grammar, "<size>", find_bounds(demands, LARGEST_SELECTED));
    supply(grammar, "<hot-size>", find_hot_sizes(demands));
    supply(grammar, "<page>", find_pages(workload));
    return grammar_check(grammar, error);
}
