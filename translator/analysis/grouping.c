#include "translator/analysis/grouping.h"

typedef struct {
    const Region *region;
    const Shape *shape;
    GroupingAim aim;
    const bool *flattened;
    unsigned *pipeline; /* by block: the header of the pipelined loop that it is in */
} Grouper;

static bool has_inner_loop(const Shape *shape, unsigned header)
{
    for (unsigned b = 0; b < shape->count; b++)
        if (shape->vertices[b].outer == header)
            return true;
    return false;
}

bool grouping_can_flatten(const Region *region, unsigned header, const bool *flattened)
{
    const Shape *shape = region->shape;
    for (unsigned b = 0; b < shape->count; b++)
        if (shape->vertices[b].outer == header && has_inner_loop(shape, b) && !flattened[b])
            return false;
    return has_inner_loop(shape, header);
}

static unsigned loop_of(const Grouper *grouper, unsigned block)
{
    unsigned loop = grouper->shape->vertices[block].loop;
    while (loop != NO_VERTEX && grouper->flattened) {
        unsigned outer = grouper->shape->vertices[loop].outer;
        if (outer == NO_VERTEX || !grouper->flattened[outer])
            break;
        loop = outer;
    }
    return loop;
}

/* Whether the block takes ports or much time, which a busier path would pay for on every pass. */
static bool is_heavy(const Block *block)
{
    enum { LIGHT_STEPS = 8 };
    FOR_EACH (Step, step, block->steps)
        if (step_site_count(step))
            return true;
    return block->steps->len > LIGHT_STEPS;
}

static bool comes_from_pipeline(const Grouper *grouper, unsigned block, unsigned header)
{
    FOR_EACH (unsigned, from, grouper->shape->vertices[block].predecessors)
        if (*from < block && grouper->pipeline[*from] != header)
            return false;
    return true;
}

/* Puts a loop's own blocks in its pipeline, but for those that run less often than `rare`.
 * Returns the share of iterations that then step out of the pipeline. */
static double fill_pipeline(Grouper *grouper, unsigned header, double rare)
{
    const Region *region = grouper->region;
    double iterations = region_block(region, header)->weight;
    for (unsigned b = header; b < region->blocks->len; b++) {
        const Block *block = region_block(region, b);
        if (loop_of(grouper, b) != header)
            continue;
        bool stays = b == header || block->weight >= rare * iterations ||
                     (!is_heavy(block) && comes_from_pipeline(grouper, b, header));
        grouper->pipeline[b] = stays ? header : NO_VERTEX;
    }

    double detours = 0;
    for (unsigned b = header; b < region->blocks->len; b++) {
        const Block *block = region_block(region, b);
        for (unsigned way = 0; way < block_successor_count(block); way++)
            if (grouper->pipeline[b] == header && grouper->pipeline[block->next[way]] != header &&
                shape_loop_holds(grouper->shape, header, block->next[way]))
                detours += block->next_weight[way];
    }
    return detours / MAX(iterations, 1);
}

static void choose_pipeline(Grouper *grouper, unsigned header)
{
    static const double rare_shares[] = {1.0 / 8, 1.0 / 32, 1.0 / 1024};
    const double few_detours = 0.2;
    bool is_innermost = !has_inner_loop(grouper->shape, header) ||
                        (grouper->flattened && grouper->flattened[header]);
    for (size_t i = 0; grouper->region->is_profiled && i < G_N_ELEMENTS(rare_shares); i++)
        if (fill_pipeline(grouper, header, rare_shares[i]) <= few_detours)
            return;
    for (unsigned b = header; b < grouper->region->blocks->len; b++)
        if (loop_of(grouper, b) == header)
            grouper->pipeline[b] = is_innermost ? header : NO_VERTEX;
}

/* The hyperblock of all the block's predecessors, if it can join them there. */
static unsigned group_to_join(const Grouper *grouper, unsigned b, const unsigned *groups,
                              const GArray *heads)
{
    const double rare = 1.0 / 8;
    const Region *region = grouper->region;
    unsigned group = NO_VERTEX;
    FOR_EACH (unsigned, from, grouper->shape->vertices[b].predecessors) {
        if (*from >= b || grouper->pipeline[*from] != NO_VERTEX ||
            loop_of(grouper, *from) != loop_of(grouper, b) ||
            (group != NO_VERTEX && group != groups[*from]))
            return NO_VERTEX;
        group = groups[*from];
    }
    if (group == NO_VERTEX || grouper->aim == GROUP_BY_SHAPE || !region->is_profiled)
        return group;
    const Block *block = region_block(region, b);
    const Block *head = region_block(region, *AT(heads, unsigned, group));
    return block->weight < rare * head->weight && is_heavy(block) ? NO_VERTEX : group;
}

unsigned *grouping_choose(const Region *region, GroupingAim aim, const bool *flattened)
{
    unsigned count = region->blocks->len;
    unsigned *groups = g_new(unsigned, count);
    g_autofree unsigned *pipeline = g_new(unsigned, count);
    g_autoptr(GArray) heads = ARRAY_OF(unsigned);
    Grouper grouper = {region, region->shape, aim, flattened, pipeline};
    for (unsigned b = 0; b < count; b++)
        groups[b] = pipeline[b] = NO_VERTEX;
    for (unsigned b = 0; aim == GROUP_FOR_SPEED && b < count; b++)
        if (loop_of(&grouper, b) == b)
            choose_pipeline(&grouper, b);

    for (unsigned b = 0; b < count; b++) {
        if (region_block(region, b)->end == BLOCK_EXIT)
            continue;
        groups[b] = pipeline[b] != NO_VERTEX ? groups[pipeline[b]]
                                             : group_to_join(&grouper, b, groups, heads);
        if (groups[b] == NO_VERTEX) {
            groups[b] = heads->len;
            g_array_append_val(heads, b);
        }
    }
    return groups;
}
