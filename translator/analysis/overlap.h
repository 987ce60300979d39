/* A range of bytes whose bounds are nodes, and the predicates that tell how ranges lie.
 *
 * A range may wrap round the end of the address space. Its length never does: the factors that
 * make it up are each limited, and a range whose limits are not met says nothing. */
#pragma once

#include "common/platform.h"
#include "translator/ir/graph.h"

/* No one part of a range spans this much. */
enum { RANGE_PART_LIMIT = 1 << 27 };

typedef struct {
    bool is_known;
    /* The bytes from base + from up to base + extent + to, which is less than 2^31 further on. */
    NodeId base, extent;
    uint32_t from, to;
    NodeId holds;  /* the predicate that the limits are met */
    bool is_loose; /* known bits had a part in it, so it may be far too long */
    bool is_sure;  /* it counts only on loops that run in most entries, so `holds` seldom fails */
} Range;

Range range_fixed(Graph *graph, NodeId base, uint32_t from, uint32_t to);

enum { RANGE_NEAR = 4096 };

/* Widens a range to take in another that has the same base and extent, and is at most `near` bytes
 * away. */
bool range_absorb(Graph *graph, Range *range, const Range *other, uint32_t near);

/* These predicates err on the side of "may overlap" and "may not be inside any one part". */
NodeId range_may_overlap(Graph *graph, const Range *a, const Range *b);
NodeId range_is_inside(Graph *graph, const Range *range, const PlatformRange *parts,
                       unsigned count);
