/* What follows a call may be data, so it is explored only once the callee is known to return.
 * Every instruction therefore keeps a list of those that wait to hear that it can reach a return:
 * its predecessors, which pass the news on, and its callers, which then go on. Each edge is
 * handled once, so the time is linear. */
#include "translator/analysis/discovery/explore.h"

#include "common/array.h"
#include "translator/analysis/discovery/idioms.h"
#include "translator/analysis/discovery/jump_table.h"

typedef struct {
    Step *step;
    uint32_t next; /* 0 ends the list */
    bool is_caller;
} Waiter;

struct Explorer {
    Code *code;
    GArray *waiters;      /* Waiter */
    GPtrArray *undecoded; /* Step */
    GPtrArray *returning; /* Step: may return, and its waiters have yet to hear */
    GQueue resumable;     /* Step: calls whose callee returns */
};

Explorer *explorer_new(Code *code)
{
    Explorer *explorer = g_new0(Explorer, 1);
    explorer->code = code;
    explorer->waiters = g_array_set_size(ARRAY_OF(Waiter), 1);
    explorer->undecoded = g_ptr_array_new();
    explorer->returning = g_ptr_array_new();
    return explorer;
}

void explorer_free(Explorer *explorer)
{
    g_array_unref(explorer->waiters);
    g_ptr_array_unref(explorer->undecoded);
    g_ptr_array_unref(explorer->returning);
    g_free(explorer);
}

static void note_return(Explorer *explorer, Step *step)
{
    if (!step->may_return)
        g_ptr_array_add(explorer->returning, step);
    step->may_return = true;
}

static void wake(Explorer *explorer, Step *step, bool is_caller)
{
    if (is_caller)
        g_queue_push_tail(&explorer->resumable, step);
    else
        note_return(explorer, step);
}

static void wait_for(Explorer *explorer, Step *awaited, Step *step, bool is_caller)
{
    /* Code that we cannot see is taken to return. */
    if (!awaited || awaited->may_return) {
        wake(explorer, step, is_caller);
        return;
    }
    APPEND(explorer->waiters, Waiter, {step, awaited->waiters, is_caller});
    awaited->waiters = explorer->waiters->len - 1;
}

/* NULL if there can be no such instruction. The first claim to a halfword stands. */
static Step *reach(Explorer *explorer, CodeAddress address, const Step *from, ItState it_state)
{
    Step *step = map_halfword(explorer->code, address);
    if (!step || step->is_data || address % 4 == 2)
        return NULL;
    if (step->is_reached)
        return step->address == address ? step : NULL;
    step->is_reached = true;
    step->address = address;
    step->reached_from = from;
    step->it_state = it_state;
    g_ptr_array_add(explorer->undecoded, step);
    return step;
}

static Step *enter(Explorer *explorer, CodeAddress address, EntryKind kind)
{
    Step *step = reach(explorer, address, NULL, 0);
    if (step && step->entry == ENTRY_NONE)
        APPEND(explorer->code->entries, CodeAddress, address);
    if (step)
        step->entry = MAX(step->entry, kind);
    return step;
}

void explorer_add_entry(Explorer *explorer, CodeAddress address, EntryKind kind)
{
    enter(explorer, address, kind);
}

static void go_to(Explorer *explorer, Step *from, CodeAddress address, ItState it_state)
{
    wait_for(explorer, reach(explorer, address, from, it_state), from, false);
}

static void fall_through(Explorer *explorer, Step *step, ItState it_state)
{
    Step *next = reach(explorer, step->address + step->size, step, it_state);
    step->falls_through = next != NULL;
    if (next)
        wait_for(explorer, next, step, false);
}

/* A callee that can return need not return to every caller, as with error(1, ...). */
static void resume_after(Explorer *explorer, Step *call)
{
    const Step *next = map_halfword(explorer->code, call->address + call->size);
    if (!call->falls_through && next && next->entry != ENTRY_CERTAIN)
        fall_through(explorer, call, 0);
}

static bool go_to_targets(Explorer *explorer, Step *step)
{
    const GArray *targets = code_jump_targets(explorer->code, step->address);
    FOR_EACH (CodeAddress, target, targets)
        go_to(explorer, step, *target, 0);
    return targets->len > 0;
}

static void follow_call(Explorer *explorer, Step *step)
{
    Step *callee = enter(explorer, step->target, ENTRY_CERTAIN);
    if (idiom_is_switch_helper(explorer->code, step->target)) {
        jump_table_resolve(explorer->code, step);
        go_to_targets(explorer, step);
    } else if (!idiom_never_returns(explorer->code, step->target)) {
        wait_for(explorer, callee, step, true);
    }
}

static void follow_indirect_call(Explorer *explorer, Step *step)
{
    const GArray *targets = code_jump_targets(explorer->code, step->address);
    FOR_EACH (CodeAddress, target, targets)
        enter(explorer, *target, ENTRY_CERTAIN);
    wake(explorer, step, true);
}

/* A jump that cannot be resolved may be a tail call, or a return in disguise. */
static void follow_indirect_jump(Explorer *explorer, Step *step)
{
    if (!jump_table_resolve(explorer->code, step))
        note_return(explorer, step);
    go_to_targets(explorer, step);
}

static void decode(Explorer *explorer, Step *step)
{
    Code *code = explorer->code;
    const Instruction *instruction = map_peek(code, step->address, step->it_state);
    step->size = instruction->size;
    step->flow = instruction->flow;
    step->target = instruction->target;
    if (instruction->literal_bytes)
        map_mark_data(code, instruction->literal, instruction->literal_bytes);
    Step *second_half = map_halfword(code, step->address + 2);
    if (instruction->size == 4 && second_half)
        second_half->is_inside = true;
    if (instruction->flow == FLOW_NEXT || instruction->conditional)
        fall_through(explorer, step, instruction->next_it_state);

    step->flow = idiom_flow(code, step);
    switch ((Flow)step->flow) {
    case FLOW_JUMP: go_to(explorer, step, step->target, 0); break;
    case FLOW_CALL: follow_call(explorer, step); break;
    case FLOW_RETURN: note_return(explorer, step); break;
    case FLOW_INDIRECT_JUMP: follow_indirect_jump(explorer, step); break;
    case FLOW_INDIRECT_CALL: follow_indirect_call(explorer, step); break;
    case FLOW_NEXT:
    case FLOW_TRAP: break;
    }
}

static void tell_waiters(Explorer *explorer, const Step *step)
{
    for (uint32_t next = step->waiters; next;) {
        const Waiter *waiter = AT(explorer->waiters, Waiter, next);
        wake(explorer, waiter->step, waiter->is_caller);
        next = waiter->next;
    }
}

static Step *pop(GPtrArray *stack)
{
    return g_ptr_array_steal_index_fast(stack, stack->len - 1);
}

/* Calls resume last, when most is known about the literals and functions that may follow them. */
void explorer_run(Explorer *explorer)
{
    for (;;) {
        if (explorer->undecoded->len)
            decode(explorer, pop(explorer->undecoded));
        else if (explorer->returning->len)
            tell_waiters(explorer, pop(explorer->returning));
        else if (explorer->resumable.length)
            resume_after(explorer, g_queue_pop_head(&explorer->resumable));
        else
            return;
    }
}
