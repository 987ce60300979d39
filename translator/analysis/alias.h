/* What can be said, before the program runs, about two accesses of one hyperblock. */
#pragma once

#include "translator/analysis/analysis.h"

/* An access touches bytes from core + from up to core + to. */
typedef struct {
    Linear core; /* has no constant, and none of the varying terms that known bits bound */
    uint32_t from, to;
    bool is_exact;   /* no such terms were left out */
    bool is_strided; /* the hyperblock is a loop, and core is first + stride * iteration */
    int32_t stride;
    Linear first;
} Footprint;

/* The answers of alias_distance that are no distances. */
#define ALIAS_NEVER 0
#define ALIAS_UNKNOWN G_MAXUINT

typedef struct Alias Alias;

Alias *alias_new(Graph *graph, const Analysis *analysis);
void alias_free(Alias *alias);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Alias, alias_free)

Induction *alias_induction(const Alias *alias);
const Footprint *alias_footprint(Alias *alias, NodeId access);

/* Whether they may touch the same byte in one iteration. */
bool alias_within(Alias *alias, NodeId a, NodeId b);

/* The fewest iterations after which `later` touches a byte that `earlier` did. */
unsigned alias_distance(Alias *alias, NodeId earlier, NodeId later);

/* The same for bytes from 0 up to `earlier_bytes`, and `later_bytes` that start at `offset` and
 * move on by `stride` in each iteration. */
unsigned alias_first_meeting(int64_t earlier_bytes, int64_t offset, int64_t later_bytes,
                             int64_t stride);
