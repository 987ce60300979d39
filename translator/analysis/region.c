/* Each step here that changes the blocks finds their shape again before it returns. */
#include "translator/analysis/region.h"

#include "translator/analysis/region_explore.h"
#include "translator/analysis/unroll.h"
#include "translator/analysis/weights.h"

#include <string.h>

static void free_blocks(GArray *blocks)
{
    FOR_EACH (Block, block, blocks)
        g_array_unref(block->steps);
    g_array_unref(blocks);
}

void region_free(Region *region)
{
    free_blocks(region->blocks);
    g_clear_pointer(&region->shape, shape_free);
    g_ptr_array_unref(region->substitutes);
    g_free(region);
}

static void find_shape(Region *region)
{
    g_clear_pointer(&region->shape, shape_free);
    region->shape = shape_new(region->blocks->len);
    for (unsigned b = 0; b < region->blocks->len; b++)
        for (unsigned way = 0; way < block_successor_count(region_block(region, b)); way++)
            shape_add_edge(region->shape, b, region_block(region, b)->next[way]);
    shape_analyse(region->shape);
}

/* The blocks from which the loop can go round again, or the function can return. */
static bool *find_useful(const Region *region)
{
    bool *useful = g_new0(bool, region->blocks->len);
    g_autoptr(GArray) work = ARRAY_OF(unsigned);
    for (unsigned b = 0; b < region->blocks->len; b++) {
        const Block *block = region_block(region, b);
        bool returns = block->end == BLOCK_EXIT && block->stop == STOP_RETURNS;
        if (region->is_loop ? b == region_block(region, 0)->next[0] : returns)
            g_array_append_val(work, b);
    }
    for (unsigned i = 0; i < work->len; i++) {
        FOR_EACH (unsigned, from, region->shape->vertices[*AT(work, unsigned, i)].predecessors) {
            if (!useful[*from])
                g_array_append_val(work, *from);
            useful[*from] = true;
        }
    }
    return useful;
}

/* Of the exits that are no ordinary way out, the busiest, and of those the nearest. */
static bool refuse_at_obstacle(const Region *region, GError **error)
{
    const Block *worst = NULL;
    FOR_EACH (Block, block, region->blocks) {
        bool ordinary = block_ends_work(block) || block->stop == STOP_NO_RETURN ||
                        block->stop == STOP_OTHER_TARGET;
        if (block->end == BLOCK_EXIT && !ordinary && (!worst || block->weight > worst->weight))
            worst = block;
    }
    if (!worst)
        return fail(error, "[no-work] there is nothing for hardware to do before it leaves");
    return region_refuse(region->code, worst->address, worst->stop, error);
}

/* Leaves as soon as it is certain that the CPU has to take over. */
static bool cut_dead_ends(Region *region, GError **error)
{
    g_autofree bool *useful = find_useful(region);
    if (!useful[region_block(region, 0)->next[0]])
        return refuse_at_obstacle(region, error);
    for (unsigned b = 0; b < region->blocks->len; b++) {
        Block *block = region_block(region, b);
        if (useful[b] || block->end == BLOCK_EXIT)
            continue;
        g_array_set_size(block->steps, 0);
        block->end = BLOCK_EXIT;
        block->stop = STOP_DEAD_END;
        block->cycles = 0;
    }
    find_shape(region);
    return true;
}

static void absorb_successors(Region *region, Block *block)
{
    while (block->end == BLOCK_GOTO) {
        const Block *next = region_block(region, block->next[0]);
        if (next->end == BLOCK_EXIT ||
            region->shape->vertices[block->next[0]].predecessors->len > 1)
            return;
        g_array_append_vals(block->steps, next->steps->data, next->steps->len);
        block->end = next->end;
        block->target = next->target;
        block->cycles += next->cycles;
        memcpy(block->next, next->next, sizeof block->next);
        memcpy(block->next_weight, next->next_weight, sizeof block->next_weight);
    }
}

static void form_basic_blocks(Region *region)
{
    g_autofree bool *absorbed = g_new0(bool, region->blocks->len);
    FOR_EACH (unsigned, b, region->shape->order) {
        const GArray *from = region->shape->vertices[*b].predecessors;
        absorbed[*b] = from->len == 1 && *AT(from, unsigned, 0) != 0 &&
                       region_block(region, *AT(from, unsigned, 0))->end == BLOCK_GOTO;
    }
    FOR_EACH (unsigned, b, region->shape->order)
        if (*b != 0 && !absorbed[*b])
            absorb_successors(region, region_block(region, *b));
    find_shape(region);
}

/* Drops the blocks that cannot be reached, and numbers the rest and their sites. */
static void put_in_order(Region *region)
{
    GArray *sorted = ARRAY_OF(Block);
    region->site_count = region->instruction_count = 0;
    FOR_EACH (unsigned, b, region->shape->order) {
        Block block = *region_block(region, *b);
        g_array_ref(block.steps);
        for (unsigned way = 0; way < block_successor_count(&block); way++)
            block.next[way] = region->shape->vertices[block.next[way]].rank;
        FOR_EACH (Step, step, block.steps) {
            step->first_site = region->site_count;
            region->site_count += step_site_count(step);
            region->instruction_count += step->mode == STEP_PROBE ? 0 : step_length(step);
        }
        g_array_append_val(sorted, block);
    }
    free_blocks(region->blocks);
    region->blocks = sorted;
    find_shape(region);
}

static bool nests_within_limit(const Shape *shape, GError **error)
{
    for (unsigned b = 0; b < shape->count; b++)
        if (shape_is_header(shape, b) && shape_loop_depth(shape, b) > REGION_MAX_NESTING)
            return fail(error, "[too-large] its loops nest more than %d deep", REGION_MAX_NESTING);
    return true;
}

static Region *empty_region(Code *code, const RegionRequest *request)
{
    Region *region = g_new(Region, 1);
    *region = (Region){.code = code,
                       .entry = request->entry,
                       .is_loop = request->loop,
                       .is_profiled = request->profile,
                       .blocks = ARRAY_OF(Block),
                       .substitutes = g_ptr_array_new()};
    return region;
}

static Region *explored_region(Code *code, const RegionRequest *request, GError **error)
{
    g_autoptr(Region) region = empty_region(code, request);
    if (!region_explore(region, request, error))
        return NULL;
    find_shape(region);
    return g_steal_pointer(&region);
}

static bool unroll_if_possible(Region *region, GError **error)
{
    region->is_unrolled = region->is_loop && region->is_profiled && unroll_inner_loops(region);
    if (!region->is_unrolled)
        return true;
    find_shape(region);
    if (!cut_dead_ends(region, error))
        return false;
    put_in_order(region);
    return true;
}

Region *region_build(Code *code, const RegionRequest *request, GError **error)
{
    g_autoptr(Region) region = explored_region(code, request, error);
    if (!region || !nests_within_limit(region->shape, error) || !cut_dead_ends(region, error))
        return NULL;
    form_basic_blocks(region);
    put_in_order(region);
    weights_complete(region);
    if (request->unrolls && !unroll_if_possible(region, error))
        return NULL;
    return g_steal_pointer(&region);
}

bool region_survey(Code *code, const CodeLoop *loop, char **reason)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Region) region =
        explored_region(code, &(RegionRequest){.entry = loop->header, .loop = loop}, &error);
    if (region && nests_within_limit(region->shape, &error))
        cut_dead_ends(region, &error);
    *reason = error ? g_strdup(error->message) : NULL;
    return !error;
}

bool region_has_way_round(Code *code, const CodeLoop *loop)
{
    RegionRequest request = {.entry = loop->header, .loop = loop};
    g_autoptr(Region) region = empty_region(code, &request);
    return region_explore_until_round(region, &request);
}

double region_cycles(const Region *region)
{
    double cycles = 0;
    FOR_EACH (Block, block, region->blocks)
        cycles += block->cycles;
    return cycles;
}

double region_instructions_run(const Region *region)
{
    double instructions = 0;
    FOR_EACH (Block, block, region->blocks)
        FOR_EACH (Step, step, block->steps)
            instructions += step->mode == STEP_PROBE ? 0 : block->weight * step->statement.count;
    return instructions;
}

double region_runs_of(const Region *region, CodeAddress address)
{
    double runs = 0;
    FOR_EACH (Block, block, region->blocks)
        FOR_EACH (Step, step, block->steps)
            if ((step->mode != STEP_PROBE && statement_address(&step->statement) == address) ||
                (step->mode == STEP_SUBSTITUTE &&
                 statement_last(&step->statement)->target == address))
                runs += block->weight;
    return runs;
}

LocationSet region_reads(const Region *region)
{
    LocationSet reads = 0;
    FOR_EACH (Block, block, region->blocks)
        FOR_EACH (Step, step, block->steps)
            for (unsigned i = 0; i < step_length(step); i++)
                reads |= step->statement.instructions[i]->transfers.reads;
    return reads;
}

LocationSet region_writes(const Region *region)
{
    LocationSet writes = 0;
    FOR_EACH (Block, block, region->blocks)
        FOR_EACH (Step, step, block->steps)
            for (unsigned i = 0; step->mode != STEP_PROBE && i < step_length(step); i++)
                writes |= step->statement.instructions[i]->transfers.writes;
    return writes;
}
