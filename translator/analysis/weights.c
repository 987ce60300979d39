#include "translator/analysis/weights.h"

enum { GUESSED_ENTRIES = 100, GUESSED_TRIPS = 32 };
enum { TAKEN_BRANCH_CYCLES = 2, DIVISION_CYCLES = 11, LIBRARY_CYCLES = 50 };
enum { FLOAT_CYCLES = 2, FLOAT_DIVISION_CYCLES = 14 };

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

/* The profile also counts the runs that follow an exit, which stay on the CPU until it comes to
 * the entry again. By block, this is the share of the runs that are in hardware. */
static double *hardware_shares(const Region *region)
{
    enum { MAX_ROUNDS = 1000 };
    const double settled = 1e-6;
    unsigned count = region->blocks->len;
    double *shares = g_new(double, count);
    for (unsigned b = 0; b < count; b++)
        shares[b] = 1;
    double change = 1;
    for (unsigned round = 0; round < MAX_ROUNDS && change > settled; round++) {
        change = 0;
        for (unsigned b = region_block(region, 0)->next[0] + 1; b < count; b++) {
            double arrivals = 0;
            FOR_EACH (unsigned, from, region->shape->vertices[b].predecessors) {
                const Block *before = region_block(region, *from);
                for (unsigned way = 0; way < block_successor_count(before); way++)
                    arrivals +=
                        before->next[way] == b ? shares[*from] * before->next_weight[way] : 0;
            }
            double share = MIN(arrivals / MAX(region_block(region, b)->weight, 1), 1);
            change = MAX(change, shares[b] - share);
            shares[b] = share;
        }
    }
    return shares;
}

static void keep_hardware_runs(Region *region)
{
    g_autofree double *shares = hardware_shares(region);
    for (unsigned b = 0; b < region->blocks->len; b++) {
        Block *block = region_block(region, b);
        block->weight *= shares[b];
        block->cycles *= shares[b];
        block->next_weight[0] *= shares[b];
        block->next_weight[1] *= shares[b];
    }
}

/* A test just before a loop is mostly there for the case that it has no iterations. */
static bool leads_into_loop(const Region *region, unsigned from, unsigned to)
{
    const Block *next = region_block(region, to);
    if (next->end == BLOCK_GOTO && !shape_is_header(region->shape, to) &&
        region->shape->vertices[to].predecessors->len == 1)
        to = next->next[0];
    return to > from && shape_is_header(region->shape, to);
}

static double guess_odds(const Region *region, unsigned from, unsigned to)
{
    const Block *next = region_block(region, to);
    if (next->end == BLOCK_EXIT && !block_ends_work(next))
        return 0.001;
    bool stays = shape_loop_holds(region->shape, region->shape->vertices[from].loop, to);
    double odds = stays ? GUESSED_TRIPS - 1 : 1;
    return leads_into_loop(region, from, to) ? odds * GUESSED_TRIPS : odds;
}

/* What an instruction's operators take beyond one cycle, if the next one waits for them. */
static unsigned extra_cycles(const Instruction *instruction)
{
    const TransferList *list = &instruction->transfers;
    for (const Transfer *transfer = list->items; transfer < list->items + list->count; transfer++) {
        if (transfer->op == OP_UDIV || transfer->op == OP_SDIV)
            return DIVISION_CYCLES;
        if (transfer->op == OP_FDIV || transfer->op == OP_FSQRT)
            return FLOAT_DIVISION_CYCLES * transfer->bytes / 4;
        if (op_has(transfer->op, OPF_FLOAT))
            return FLOAT_CYCLES;
    }
    return 0;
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
        cycles += step->mode == STEP_SUBSTITUTE ? LIBRARY_CYCLES
                                                : extra_cycles(statement_last(&step->statement));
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
    if (region->is_profiled)
        keep_hardware_runs(region);
    else
        guess(region);
    count_exits(region);
}
