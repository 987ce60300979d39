#include "translator/analysis/weights.h"

enum { GUESSED_ENTRIES = 100, GUESSED_TRIPS = 32, TAKEN_BRANCH_CYCLES = 2 };

/* Each exit is followed by a new entry, whether the program left the loop or only the hardware. */
static void count_exits(Region *region)
{
    FOR_EACH (Block, block, region->blocks)
        if (block->end == BLOCK_EXIT)
            block->weight = 0;
    double entries = 0;
    FOR_EACH (Block, block, region->blocks) {
        for (unsigned way = 0; way < block_successor_count(block); way++) {
            Block *next = region_block(region, block->next[way]);
            if (next->end == BLOCK_EXIT) {
                next->weight += block->next_weight[way];
                entries += block->next_weight[way];
            }
        }
    }
    Block *start = region_block(region, 0);
    start->weight = start->next_weight[0] = MAX(entries, 1);
}

static double guess_odds(const Region *region, unsigned from, unsigned to)
{
    const Block *next = region_block(region, to);
    if (next->end == BLOCK_EXIT && next->stop != STOP_LEAVES && next->stop != STOP_RETURNS)
        return 0.001;
    bool stays = shape_loop_holds(region->shape, region->shape->vertices[from].loop, to);
    return stays ? GUESSED_TRIPS - 1 : 1;
}

static double guess_cycles(const Block *block)
{
    double cycles = 0;
    FOR_EACH (Step, step, block->steps) {
        if (step->mode == STEP_PROBE)
            continue;
        cycles += MAX(step->statement.count - (step->statement.count > 1), step_site_count(step));
        if (statement_last(&step->statement)->flow != FLOW_NEXT)
            cycles += TAKEN_BRANCH_CYCLES;
    }
    return cycles * block->weight;
}

static void guess(Region *region)
{
    FOR_EACH (Block, block, region->blocks)
        block->weight = 0;
    region_block(region, 0)->weight = GUESSED_ENTRIES;
    for (unsigned b = 0; b < region->blocks->len; b++) {
        Block *block = region_block(region, b);
        if (shape_is_header(region->shape, b))
            block->weight *= GUESSED_TRIPS;
        block->cycles = guess_cycles(block);

        double odds[2] = {0, 0};
        for (unsigned way = 0; way < block_successor_count(block); way++)
            odds[way] = guess_odds(region, b, block->next[way]);
        for (unsigned way = 0; way < block_successor_count(block); way++) {
            block->next_weight[way] = block->weight * odds[way] / (odds[0] + odds[1]);
            if (block->next[way] > b)
                region_block(region, block->next[way])->weight += block->next_weight[way];
        }
    }
}

void weights_complete(Region *region)
{
    if (!region->is_profiled)
        guess(region);
    count_exits(region);
}
