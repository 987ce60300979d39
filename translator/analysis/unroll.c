#include "translator/analysis/unroll.h"

#include <math.h>

enum { OUTER_HEADER = 1, MAX_STEPS = 256 };

static bool is_inner_header(const Region *region, unsigned block)
{
    return block != OUTER_HEADER && shape_is_header(region->shape, block);
}

/* The runs of the header for each entry, or 0 if that is no whole number. */
static unsigned trips_of(const Region *region, unsigned header)
{
    const double tolerance = 1e-6;
    double entries = 0;
    for (unsigned b = 0; b < header; b++) {
        const Block *block = region_block(region, b);
        for (unsigned way = 0; way < block_successor_count(block); way++)
            entries += block->next[way] == header ? block->next_weight[way] : 0;
    }
    double trips = region_block(region, header)->weight / MAX(entries, 1);
    return trips <= MAX_STEPS && fabs(trips - round(trips)) < tolerance ? (unsigned)round(trips)
                                                                        : 0;
}

static bool can_unroll_all(const Region *region)
{
    unsigned steps = 0;
    for (unsigned b = 0; b < region->shape->count; b++) {
        unsigned header = region->shape->vertices[b].loop;
        if (header == NO_VERTEX || header == OUTER_HEADER)
            continue;
        const Vertex *loop = &region->shape->vertices[header];
        unsigned trips = trips_of(region, header);
        if (loop->irreducible || loop->outer != OUTER_HEADER || trips == 0)
            return false;
        steps += trips * region_block(region, b)->steps->len;
    }
    return steps > 0 && steps <= MAX_STEPS;
}

/* Has the CPU go on where an edge leads. */
static void leave_instead(Region *region, unsigned from, unsigned way)
{
    const Block *target = region_block(region, region_block(region, from)->next[way]);
    if (target->end == BLOCK_EXIT)
        return;
    CodeAddress address = target->address;
    APPEND(region->blocks, Block,
           {.address = address, .steps = ARRAY_OF(Step), .end = BLOCK_EXIT, .stop = STOP_COLD});
    region_block(region, from)->next[way] = region->blocks->len - 1;
    region_block(region, from)->next_weight[way] = 0;
}

/* A way past the loop, as for a count of 0, would put all the copies under a condition. */
static void cut_unused_bypasses(Region *region, unsigned header)
{
    for (unsigned b = OUTER_HEADER; b < header; b++) {
        for (unsigned way = 0; way < block_successor_count(region_block(region, b)); way++) {
            const Block *block = region_block(region, b);
            if (block->next[way] > header && block->next_weight[way] == 0)
                leave_instead(region, b, way);
        }
    }
}

static void share_weights(Block *block, unsigned trips)
{
    block->weight /= trips;
    block->cycles /= trips;
    block->next_weight[0] /= trips;
    block->next_weight[1] /= trips;
}

/* `members` are the loop's blocks, the header first. `copies` has them by trip and member. */
static void link_copy(Region *region, const GArray *members, const unsigned *copies, unsigned trip,
                      unsigned trips)
{
    const unsigned *own = copies + (size_t)trip * members->len;
    bool is_last = trip + 1 == trips;
    for (const unsigned *b = own; b < own + members->len; b++) {
        for (unsigned way = 0; way < block_successor_count(region_block(region, *b)); way++) {
            unsigned *next = &region_block(region, *b)->next[way];
            unsigned member = 0;
            while (member < members->len && *AT(members, unsigned, member) != *next)
                member++;
            bool goes_round = member == 0;
            bool ends = member == members->len;
            if (is_last ? goes_round : ends)
                leave_instead(region, *b, way);
            else if (!ends)
                *next = own[goes_round ? members->len : member];
        }
    }
}

static void unroll(Region *region, unsigned header, unsigned trips)
{
    g_autoptr(GArray) members = ARRAY_OF(unsigned);
    for (unsigned b = header; b < region->shape->count; b++) {
        if (region->shape->vertices[b].loop == header) {
            g_array_append_val(members, b);
            share_weights(region_block(region, b), trips);
        }
    }
    g_autoptr(GArray) copies = g_array_copy(members);
    for (unsigned trip = 1; trip < trips; trip++) {
        FOR_EACH (unsigned, member, members) {
            Block copy = *region_block(region, *member);
            copy.steps = g_array_copy(copy.steps);
            g_array_append_val(copies, region->blocks->len);
            g_array_append_val(region->blocks, copy);
        }
    }
    for (unsigned trip = 0; trip < trips; trip++)
        link_copy(region, members, AT(copies, unsigned, 0), trip, trips);
}

bool unroll_inner_loops(Region *region)
{
    if (!can_unroll_all(region))
        return false;
    /* From the last to the first, since a loop's trips are read off the blocks before it. */
    for (unsigned b = region->shape->count; b-- > 0;) {
        if (is_inner_header(region, b)) {
            unsigned trips = trips_of(region, b);
            cut_unused_bypasses(region, b);
            unroll(region, b, trips);
        }
    }
    return true;
}
