#include "translator/analysis/region_explore.h"

#include "translator/analysis/frequency.h"
#include "translator/analysis/shared_calls.h"
#include "translator/analysis/substitute.h"

enum {
    MAX_TARGETS = 64,
    /* Without a profile, nothing tells us that a callee is worth its area. */
    BLIND_CALLEE_INSTRUCTIONS = 600,
    BLIND_INLINING_STATEMENTS = 1500,
    DETOUR_STATEMENTS = 6,
};

/* One inlined copy of a function. The region's own code is the frame without a caller. */
typedef struct Frame {
    const struct Frame *caller;
    CodeAddress callee;
    GArray *returns;     /* CodeAddress, sorted: after each of the calls that it serves */
    const GArray *cases; /* where it goes on instead, if it is a Thumb-1 switch helper */
    unsigned depth;
    Frequency *frequency; /* NULL without a profile */
    GHashTable *blocks;   /* CodeAddress -> index */
    GHashTable *callees;  /* CodeAddress -> Frame: its shared ones, by each of their calls */
} Frame;

typedef struct {
    const Frame *frame;
    unsigned block;
} Pending;

typedef struct {
    Region *region;
    const RegionRequest *request;
    GPtrArray *frames;
    GArray *pending;
    bool only_seeks_way_round, has_come_round;
} Explorer;

static void free_frame(void *data)
{
    Frame *frame = data;
    g_clear_pointer(&frame->frequency, frequency_free);
    g_array_unref(frame->returns);
    g_hash_table_unref(frame->blocks);
    g_hash_table_unref(frame->callees);
    g_free(frame);
}

static Frame *add_frame(Explorer *explorer, Frame frame)
{
    frame.returns = ARRAY_OF(CodeAddress);
    frame.blocks = g_hash_table_new(NULL, NULL);
    frame.callees = g_hash_table_new(NULL, NULL);
    Frame *added = g_memdup2(&frame, sizeof frame);
    g_ptr_array_add(explorer->frames, added);
    return added;
}

static unsigned add_block(Explorer *explorer, CodeAddress address, double weight)
{
    GArray *blocks = explorer->region->blocks;
    APPEND(blocks, Block, {.address = address, .steps = ARRAY_OF(Step), .weight = weight});
    return blocks->len - 1;
}

static double count_of(const Frame *frame, CodeAddress address)
{
    return frame->frequency ? (double)frequency_count(frame->frequency, address) : 0;
}

static double jumps_of(const Frame *frame, const Instruction *from, CodeAddress to)
{
    return frame->frequency ? (double)frequency_jumps(frame->frequency, from->address, to) : 0;
}

static unsigned block_at(Explorer *explorer, const Frame *frame, CodeAddress address)
{
    unsigned index =
        GPOINTER_TO_UINT(g_hash_table_lookup(frame->blocks, GUINT_TO_POINTER(address)));
    explorer->has_come_round |= index && !frame->caller && address == explorer->request->entry;
    if (!index) {
        index = add_block(explorer, address, count_of(frame, address));
        g_hash_table_insert(frame->blocks, GUINT_TO_POINTER(address), GUINT_TO_POINTER(index));
        APPEND(explorer->pending, Pending, {frame, index});
    }
    return index;
}

static void end_in_exit(Explorer *explorer, unsigned index, Stop stop)
{
    Block *block = region_block(explorer->region, index);
    block->end = BLOCK_EXIT;
    block->stop = stop;
}

static void end_in_goto(Explorer *explorer, unsigned index, unsigned next)
{
    Block *block = region_block(explorer->region, index);
    block->end = BLOCK_GOTO;
    block->next[0] = next;
    block->next_weight[0] = block->weight;
}

static void end_in_test(Explorer *explorer, unsigned index, BlockEnd end, const unsigned next[2],
                        double held)
{
    Block *block = region_block(explorer->region, index);
    block->end = end;
    block->next[0] = next[0];
    block->next[1] = next[1];
    block->next_weight[0] = MIN(held, block->weight);
    block->next_weight[1] = block->weight - block->next_weight[0];
}

static void add_step(Explorer *explorer, unsigned index, const Statement *statement, StepMode mode)
{
    APPEND(region_block(explorer->region, index)->steps, Step, {*statement, mode, 0});
}

static bool is_cold(const Explorer *explorer, const Frame *frame, double count)
{
    return frame->frequency && count < (double)explorer->request->cold_below;
}

/* A few plain instructions that rejoin the hot path, such as a clamp, are smaller than an exit,
 * and another input may well need them. */
static bool is_short_detour(const Explorer *explorer, const Frame *frame, CodeAddress address)
{
    for (unsigned length = 0; length < DETOUR_STATEMENTS; length++) {
        Statement statement = statement_at(explorer->region->code, address);
        const Instruction *last = statement_last(&statement);
        if (statement_obstacle(&statement) ||
            (last->flow != FLOW_NEXT && last->flow != FLOW_JUMP) ||
            step_site_count(&(Step){statement, STEP_RUN, 0}))
            return false;
        bool jumps = last->flow == FLOW_JUMP && !last->conditional;
        address = jumps ? last->target : statement_next(&statement);
        if (!is_cold(explorer, frame, count_of(frame, address)))
            return true;
    }
    return false;
}

static bool is_cut(const RegionRequest *request, CodeAddress address, Stop *stop)
{
    for (unsigned i = 0; request->cuts && i < request->cuts->len; i++) {
        const Cut *cut = AT(request->cuts, Cut, i);
        *stop = cut->stop;
        if (address_of_bytes(address) >= cut->start && address_of_bytes(address) < cut->end)
            return true;
    }
    return false;
}

/* Such code runs only after a test for VFP, whereas a stub reads the registers at once. On Linux it
 * first looks for the accelerator, which only a machine with VFP has. */
static bool may_lack_its_unit(Code *code, const Statement *statement)
{
    LocationSet used = 0;
    for (unsigned i = 0; i < statement->count; i++)
        used |= statement->instructions[i]->transfers.reads | statement->instructions[i]->may_write;
    const Image *image = code_image(code);
    return used & LOCATIONS_FLOAT && !image_architecture(image)->has_vfp && !image_is_linux(image);
}

static bool must_stop(const Explorer *explorer, const Frame *frame, const Statement *statement,
                      Stop *stop)
{
    const RegionRequest *request = explorer->request;
    CodeAddress address = statement_address(statement);
    *stop = STOP_LEAVES;
    unsigned index = 0;
    if (!frame->caller && request->loop && !code_find(request->loop->instructions, address, &index))
        return true;
    if (is_cut(request, address, stop))
        return true;
    *stop = STOP_UNSUPPORTED;
    if (statement_obstacle(statement))
        return true;
    *stop = STOP_OPTIONAL_VFP;
    if (may_lack_its_unit(explorer->region->code, statement))
        return true;
    *stop = STOP_COLD;
    return is_cold(explorer, frame, count_of(frame, address)) &&
           !is_short_detour(explorer, frame, address);
}

static const GArray *cases_of(Code *code, const Instruction *call)
{
    const GArray *cases = call->flow == FLOW_CALL ? code_jump_targets(code, call->address) : NULL;
    return cases && cases->len ? cases : NULL;
}

static bool can_inline(const Explorer *explorer, const Frame *frame, const Instruction *call,
                       CodeAddress callee, Stop *stop)
{
    Code *code = explorer->region->code;
    *stop = STOP_NO_RETURN;
    if (!code_call_returns(code, call) && !cases_of(code, call))
        return false;
    *stop = STOP_RECURSION;
    for (const Frame *active = frame; active; active = active->caller)
        if (active->callee == callee)
            return false;
    *stop = STOP_LARGE_CALL;
    if (frame->depth == REGION_MAX_CALL_DEPTH)
        return false;
    const CodeFunction *function = frame->frequency ? NULL : code_function_at(code, callee);
    return !function || (function->instructions->len <= BLIND_CALLEE_INSTRUCTIONS &&
                         explorer->pending->len <= BLIND_INLINING_STATEMENTS);
}

/* CodeAddress, sorted: a call, with those that are to share its copy of the callee. */
static GArray *calls_with(const Explorer *explorer, const Frame *frame, const Instruction *call)
{
    const RegionRequest *request = explorer->request;
    Code *code = explorer->region->code;
    if (request->shares_callees && call->flow == FLOW_CALL && !cases_of(code, call))
        return shared_calls_find(code, call, frame->caller ? NULL : request->loop, frame->frequency,
                                 request->cold_below);
    GArray *calls = ARRAY_OF(CodeAddress);
    g_array_append_val(calls, call->address);
    return calls;
}

static const Frame *frame_of_callee(Explorer *explorer, const Frame *caller,
                                    const Instruction *call, CodeAddress callee)
{
    Code *code = explorer->region->code;
    Frame *frame = g_hash_table_lookup(caller->callees, GUINT_TO_POINTER(call->address));
    if (frame)
        return frame;
    g_autoptr(GArray) calls = calls_with(explorer, caller, call);
    frame = add_frame(explorer, (Frame){.caller = caller,
                                        .callee = callee,
                                        .cases = cases_of(code, call),
                                        .depth = caller->depth + 1});
    explorer->region->shares_callees |= calls->len > 1;
    if (caller->frequency)
        frame->frequency =
            frequency_callee(caller->frequency, AT(calls, CodeAddress, 0), calls->len);
    FOR_EACH (CodeAddress, site, calls) {
        APPEND(frame->returns, CodeAddress, instruction_end(code_instruction(code, *site)));
        if (calls->len > 1)
            g_hash_table_insert(caller->callees, GUINT_TO_POINTER(*site), frame);
    }
    return frame;
}

/* Makes a block run a statement that is known to jump to `target`. */
static void follow_jump(Explorer *explorer, const Frame *frame, unsigned index,
                        const Statement *statement, CodeAddress target)
{
    const Instruction *last = statement_last(statement);
    Stop stop = STOP_LEAVES;
    if (flow_is_call(last->flow)) {
        if (!can_inline(explorer, frame, last, target, &stop)) {
            end_in_exit(explorer, index, stop);
            return;
        }
        frame = frame_of_callee(explorer, frame, last, target);
    } else if (frame->caller &&
               (last->flow == FLOW_RETURN || code_find(frame->returns, target, NULL))) {
        frame = frame->caller;
    }
    add_step(explorer, index, statement, STEP_TAKEN);
    end_in_goto(explorer, index, block_at(explorer, frame, target));
}

static GArray *known_targets(const Explorer *explorer, const Frame *frame, const Instruction *jump)
{
    GArray *targets = ARRAY_OF(CodeAddress);
    if (jump->flow == FLOW_RETURN && !frame->caller)
        return targets;
    const GArray *foreseen = jump->flow == FLOW_RETURN && frame->cases
                                 ? frame->cases
                                 : code_jump_targets(explorer->region->code, jump->address);
    g_autoptr(GArray) seen = frame->frequency ? frequency_targets(frame->frequency, jump->address)
                                              : g_array_copy((GArray *)foreseen);
    FOR_EACH (CodeAddress, target, seen)
        if (targets->len < MAX_TARGETS && !is_cold(explorer, frame, jumps_of(frame, jump, *target)))
            g_array_append_val(targets, *target);
    if (targets->len == 0 && jump->flow == FLOW_RETURN)
        g_array_append_vals(targets, frame->returns->data, frame->returns->len);
    return targets;
}

static void follow_computed_jump(Explorer *explorer, const Frame *frame, unsigned index,
                                 const Statement *statement)
{
    const Instruction *last = statement_last(statement);
    CodeAddress address = statement_address(statement);
    g_autoptr(GArray) targets = known_targets(explorer, frame, last);
    if (targets->len)
        add_step(explorer, index, statement, STEP_PROBE);
    FOR_EACH (CodeAddress, target, targets) {
        double weight = region_block(explorer->region, index)->weight;
        double taken = MIN(jumps_of(frame, last, *target), weight);
        unsigned next[2] = {add_block(explorer, address, taken),
                            add_block(explorer, address, weight - taken)};
        follow_jump(explorer, frame, next[0], statement, *target);
        end_in_test(explorer, index, BLOCK_IF_TARGET, next, taken);
        region_block(explorer->region, index)->target = *target;
        index = next[1];
    }
    Stop stop = last->flow == FLOW_RETURN && !frame->caller ? STOP_RETURNS : STOP_INDIRECT;
    end_in_exit(explorer, index, targets->len ? STOP_OTHER_TARGET : stop);
}

/* A call, a return or a computed jump does more than jump, so its condition is tested first. */
static unsigned split_on_condition(Explorer *explorer, const Frame *frame, unsigned index,
                                   const Statement *statement)
{
    CodeAddress address = statement_address(statement);
    double weight = region_block(explorer->region, index)->weight;
    double taken = MIN(jumps_of(frame, statement_last(statement), FREQUENCY_ANYWHERE), weight);
    unsigned next[2] = {add_block(explorer, address, taken),
                        add_block(explorer, address, weight - taken)};
    add_step(explorer, index, statement, STEP_PROBE);
    end_in_test(explorer, index, BLOCK_IF_GUARD, next, taken);
    add_step(explorer, next[1], statement, STEP_SKIPPED);
    end_in_goto(explorer, next[1], block_at(explorer, frame, statement_next(statement)));
    return next[0];
}

static void follow_plain(Explorer *explorer, const Frame *frame, unsigned index,
                         const Statement *statement)
{
    const Instruction *last = statement_last(statement);
    CodeAddress onward = last->flow == FLOW_JUMP ? last->target : statement_next(statement);
    unsigned next[2] = {block_at(explorer, frame, onward), 0};
    add_step(explorer, index, statement, STEP_RUN);
    if (last->flow == FLOW_JUMP && last->conditional) {
        next[1] = block_at(explorer, frame, statement_next(statement));
        end_in_test(explorer, index, BLOCK_IF_GUARD, next, jumps_of(frame, last, last->target));
    } else {
        end_in_goto(explorer, index, next[0]);
    }
}

static void follow_substitute(Explorer *explorer, const Frame *frame, unsigned index,
                              const Substitute *substitute)
{
    Statement statement = {{&substitute->instruction}, 1};
    if (frame->frequency)
        region_block(explorer->region, index)->cycles +=
            (double)frequency_callee_cycles(frame->frequency, statement_address(&statement));
    g_ptr_array_add(explorer->region->substitutes, (void *)substitute);
    add_step(explorer, index, &statement, STEP_SUBSTITUTE);
    end_in_goto(explorer, index, block_at(explorer, frame, statement_next(&statement)));
}

static void explore_block(Explorer *explorer, const Frame *frame, unsigned index)
{
    Statement statement =
        statement_at(explorer->region->code, region_block(explorer->region, index)->address);
    const Instruction *last = statement_last(&statement);
    Stop stop = STOP_LEAVES;
    if (must_stop(explorer, frame, &statement, &stop)) {
        end_in_exit(explorer, index, stop);
        return;
    }
    for (unsigned i = 0; frame->frequency && i < statement.count; i++)
        region_block(explorer->region, index)->cycles +=
            (double)frequency_cycles(frame->frequency, statement.instructions[i]->address);
    if (last->flow == FLOW_NEXT || last->flow == FLOW_JUMP) {
        follow_plain(explorer, frame, index, &statement);
        return;
    }
    /* Recognising a routine takes far longer than finding a way through it. */
    const Substitute *substitute =
        explorer->only_seeks_way_round ? NULL : substitute_for_call(explorer->region->code, last);
    if (substitute && !is_cut(explorer->request, last->target, &stop)) {
        follow_substitute(explorer, frame, index, substitute);
        return;
    }
    if (last->conditional)
        index = split_on_condition(explorer, frame, index, &statement);
    if (last->flow == FLOW_CALL)
        follow_jump(explorer, frame, index, &statement, last->target);
    else
        follow_computed_jump(explorer, frame, index, &statement);
}

/* With `is_round`, it stops at the first way back to the entry, and says whether there was one. */
static bool explore(Region *region, const RegionRequest *request, bool *is_round, GError **error)
{
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func(free_frame);
    g_autoptr(GArray) pending = ARRAY_OF(Pending);
    Explorer explorer = {region, request, frames, pending, is_round != NULL, false};
    Frame own = {.callee = request->loop ? request->loop->function->entry : request->entry};
    if (request->profile)
        own.frequency = frequency_around(request->profile, request->entry);

    unsigned start = add_block(&explorer, request->entry, 0);
    end_in_goto(&explorer, start, block_at(&explorer, add_frame(&explorer, own), request->entry));
    for (unsigned i = 0; i < pending->len; i++) {
        if (i == REGION_MAX_INSTRUCTIONS)
            return fail(error, "[too-large] with its callees it has more than %d instructions",
                        REGION_MAX_INSTRUCTIONS);
        Pending next = *AT(pending, Pending, i);
        explore_block(&explorer, next.frame, next.block);
        if (is_round && explorer.has_come_round) {
            *is_round = true;
            break;
        }
    }
    return true;
}

bool region_explore(Region *region, const RegionRequest *request, GError **error)
{
    return explore(region, request, NULL, error);
}

bool region_explore_until_round(Region *region, const RegionRequest *request)
{
    bool is_round = false;
    return explore(region, request, &is_round, NULL) && is_round;
}
