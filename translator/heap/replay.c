#include "translator/heap/replay.h"

#include "common/array.h"
#include "translator/heap/hosted.h"

#include <errno.h>
#include <sys/mman.h>

enum { WATCH_EVERY = 256, LOOKAHEAD = 12, STATE_ROOM = 16 << 20 };

/* The model of the compiled code. An operation with more accesses than a list needs has left the
 * common case, and saves and restores registers. */
enum {
    COMMON_ACCESSES = 5,
    SAVED_REGISTER_ACCESSES = 10,
    CYCLES_PER_OPERATION = 8,
    CYCLES_PER_ACCESS = 3,
    FETCH_PJ = 15,
    CACHE_ACCESS_PJ = 40,
};

struct Replayer {
    Workload workload;
    uint8_t *memory;
    size_t memory_bytes;
    Address *blocks;
    HostedHeap heap;
    Address handed_out;
};

Replayer *replayer_new(const Workload *workload, GError **error)
{
    size_t bytes = (size_t)STATE_ROOM + workload->memory_bytes;
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        fail(error, "no memory to replay the trace in: %s; give a smaller --memory",
             g_strerror(errno));
        return NULL;
    }
    Replayer *replayer = g_new(Replayer, 1);
    *replayer = (Replayer){.workload = *workload,
                           .memory = memory,
                           .memory_bytes = bytes,
                           .blocks = g_new0(Address, workload->trace->blocks)};
    return replayer;
}

void replayer_free(Replayer *replayer)
{
    munmap(replayer->memory, replayer->memory_bytes);
    g_free(replayer->blocks);
    g_free(replayer);
}

static double estimate_energy(const Replayer *replayer, unsigned operations)
{
    const Platform *platform = replayer->workload.platform;
    const HostedHeap *heap = &replayer->heap;
    bool has_cache = platform->dcache.size > 0;
    unsigned words = has_cache ? platform->dcache.line / 4 : 1;
    /* Every other miss also writes a line back. */
    double bursts = has_cache ? 1.5 * (double)heap->misses : (double)heap->accesses;
    double cycles = (double)operations * CYCLES_PER_OPERATION +
                    (double)heap->accesses * CYCLES_PER_ACCESS +
                    bursts * platform_burst_cycles(platform, words);
    double cycle_pj = platform->energy.core_pj + FETCH_PJ +
                      1000.0 * platform->energy.standby_mw / platform->core.mhz;
    double burst_pj = platform->energy.first_word_pj + (words - 1) * platform->energy.next_word_pj;
    return (cycles * cycle_pj + (double)heap->accesses * CACHE_ACCESS_PJ + bursts * burst_pj) /
           1000;
}

static HeapCost cost_so_far(const Replayer *replayer, unsigned operations)
{
    const HeapPlan *plan = &replayer->heap.layers;
    Size extent = MAX(replayer->handed_out, replayer->heap.highest) - STATE_ROOM;
    Size tables = plan->state_bytes;
    if (plan->slabs.range_count && replayer->workload.setting.is_paged)
        tables = MIN(tables, plan->slabs.map + 4 * (extent / plan->slabs.page));
    return (HeapCost){{[COST_ACCESSES] = (double)replayer->heap.accesses,
                       [COST_MEMORY] = extent + tables,
                       [COST_ENERGY] = estimate_energy(replayer, operations)}};
}

/* The program is taken to use a block's first line when it gets the block, and before it is done.
 */
static bool perform(Replayer *replayer, HeapOperation operation)
{
    Address *block = &replayer->blocks[operation.block];
    switch (operation.call) {
    case HEAP_FREE:
        hosted_touch(&replayer->heap, *block);
        hosted_release(*block);
        return true;
    case HEAP_MALLOC: *block = hosted_allocate(operation.size); break;
    case HEAP_CALLOC: *block = hosted_allocate_zeroed(1, operation.size); break;
    case HEAP_REALLOC: *block = hosted_resize(*block, operation.size); break;
    default:
        *block = hosted_allocate_aligned(1U << operation.alignment_bits, operation.size);
        break;
    }
    hosted_touch(&replayer->heap, *block);
    replayer->handed_out = MAX(replayer->handed_out, *block + operation.size);
    return *block;
}

/* A large heap does not fit the host's caches either. */
static void prefetch(const Replayer *replayer, const HeapOperation *coming)
{
    __builtin_prefetch(replayer->memory + replayer->blocks[coming->block], true);
}

/* The program's own data is taken to fill half of the cache. */
static unsigned cache_lines(const Platform *platform)
{
    unsigned lines = CLAMP(platform->dcache.size >> (HOSTED_LINE_BITS + 1), 1, HOSTED_MAX_LINES);
    return 1U << heap_log2(lines);
}

bool replay(Replayer *replayer, const HeapPlan *plan, ReplayWatcher *watcher, void *data,
            HeapCost *cost)
{
    const Workload *workload = &replayer->workload;
    HostedHeap *heap = &replayer->heap;
    g_assert(plan->state_bytes <= STATE_ROOM);
    *heap = (HostedHeap){.layers = *plan,
                         .memory = replayer->memory,
                         .system_break = STATE_ROOM,
                         .system_end = STATE_ROOM + workload->memory_bytes,
                         .is_zero = workload->setting.is_paged,
                         .line_count = cache_lines(workload->platform)};
    replayer->handed_out = STATE_ROOM;
    hosted_start(heap);
    const GArray *operations = workload->trace->operations;
    for (unsigned done = 0; done < operations->len;) {
        for (unsigned end = MIN(done + WATCH_EVERY, operations->len); done < end; done++) {
            prefetch(replayer,
                     AT(operations, HeapOperation, MIN(done + LOOKAHEAD, operations->len - 1)));
            uint64_t before = heap->accesses;
            if (!perform(replayer, *AT(operations, HeapOperation, done)))
                return false;
            heap->accesses +=
                heap->accesses - before > COMMON_ACCESSES ? SAVED_REGISTER_ACCESSES : 0;
        }
        *cost = cost_so_far(replayer, done);
        if (watcher && !watcher(data, cost, done))
            return false;
    }
    return true;
}
