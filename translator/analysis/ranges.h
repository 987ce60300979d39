/* Access ranges (Oh and Kim, section 4.2): for each access of a region, the bytes that it can touch
 * in one entry, as expressions in run-time constants. Loops bound their induction variables by
 * their trip counts, and known bits bound the index of a table.
 *
 * A range may wrap round the end of the address space. Its length never does: the factors that
 * make it up are each limited, and a range whose limits are not met says nothing. */
#pragma once

#include "common/platform.h"
#include "translator/analysis/induction.h"

typedef struct {
    bool is_known;
    /* The bytes from base + from up to base + extent + to, which is less than 2^31 further on. */
    NodeId base, extent;
    uint32_t from, to;
    NodeId holds;  /* the predicate that the limits are met */
    bool is_loose; /* known bits had a part in it, so it may be far too long */
    bool is_sure;  /* it counts only on loops that run in most entries, so `holds` seldom fails */
} Range;

typedef struct Ranges Ranges;

/* Takes over a graph with one way into each loop (GROUP_BY_SHAPE). */
Ranges *ranges_new(Graph *graph, unsigned site_count);
void ranges_free(Ranges *ranges);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranges, ranges_free)

Graph *ranges_graph(const Ranges *ranges);
Induction *ranges_induction(const Ranges *ranges);
const Node *ranges_access(const Ranges *ranges, unsigned site); /* NULL if it never happens */
Range ranges_of_site(const Ranges *ranges, unsigned site);

/* How often at most a loop goes back. Returns NO_NODE if that is not known at the entry. */
NodeId ranges_trips(Ranges *ranges, unsigned loop, NodeId *holds);

Range range_fixed(Graph *graph, NodeId base, uint32_t from, uint32_t to);

enum { RANGE_NEAR = 4096 };

/* Widens a range to take in another that has the same base and extent, and is at most `near` bytes
 * away. */
bool range_absorb(Graph *graph, Range *range, const Range *other, uint32_t near);

/* These predicates err on the side of "may overlap" and "may not be inside any one part". */
NodeId range_may_overlap(Graph *graph, const Range *a, const Range *b);
NodeId range_is_inside(Graph *graph, const Range *range, const PlatformRange *parts,
                       unsigned count);
