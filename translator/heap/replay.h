/* What an allocator would cost on a trace. It runs on the host, so its accesses to the heap and its
 * memory are counted, while saved registers, time and energy are estimates. */
#pragma once

#include "common/heap_trace.h"
#include "common/platform.h"
#include "translator/heap/description.h"

typedef enum { COST_ACCESSES, COST_MEMORY, COST_ENERGY, COST_KINDS } CostKind;

typedef struct {
    double of[COST_KINDS]; /* accesses, bytes and nanojoules */
} HeapCost;

typedef struct {
    const HeapTrace *trace;
    const Platform *platform;
    HeapSetting setting;
    Size memory_bytes; /* that the heap may take */
} Workload;

/* The memory for one thread's replays. */
typedef struct Replayer Replayer;

Replayer *replayer_new(const Workload *workload, GError **error);
void replayer_free(Replayer *replayer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replayer, replayer_free)

/* Is told the cost so far, time and again and at the end. Returning false cuts the replay off. */
typedef bool ReplayWatcher(void *data, const HeapCost *cost, unsigned operations_done);

/* False if it was cut off, or memory ran out. The watcher may be NULL. */
bool replay(Replayer *replayer, const HeapPlan *plan, ReplayWatcher *watcher, void *data,
            HeapCost *cost);
