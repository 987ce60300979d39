/* Where the cycles of a run went. docs/accelerating.md explains the items. */
#pragma once

#include "flow/run/run.h"

typedef struct {
    const char *key;  /* "memory_order", or for software the tag of a reason, such as "area" */
    const char *text; /* for people */
    bool is_software;
    uint64_t cycles;
} AccountItem;

/* A new array of the items (AccountItem) that are not 0. They add up to the run's cycles. Software
 * is split by reason only if original_cycles is not 0. */
GArray *accounting_items(const RunResult *result, const Manifest *manifest,
                         uint64_t original_cycles);

/* The cycles that a region's loops need for their recurrences and their ports and units alone. */
uint64_t accounting_bound(const RegionCounters *counters);
