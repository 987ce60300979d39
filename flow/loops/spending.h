/* What a profiled run spent in each loop and function. */
#pragma once

#include "translator/analysis/code.h"

typedef struct {
    uint64_t cycles;     /* with those of its callees */
    uint64_t own_cycles; /* without */
    uint64_t entries;    /* for a function, its calls */
    uint64_t iterations; /* executions of a loop's header */
} Spending;

/* From each CodeLoop and CodeFunction that ran to its Spending. */
GHashTable *spending_from_profile(Code *code, const Profile *profile);
