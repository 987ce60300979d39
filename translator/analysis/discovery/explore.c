/* What follows a call may be data, so it is explored only once the callee is known to return.
 * Every instruction therefore keeps a list of those that wait to hear that it can reach a return:
 * its predecessors, which pass the news on, and its callers, which then go on. Each edge is
 * handled once, so the time is linear. */
#include "translator/analysis/discovery/explore.h"

#include "common/array.h"
#include "translator/analysis/discovery/idioms.h"
#include "translator/analysis/discovery/jump_table.h"

typedef struct {
    Cell *cell;
    uint32_t next; /* 0 ends the list */
    bool is_caller;
} Waiter;

struct Explorer {
    Code *code;
    GArray *waiters;      /* Waiter */
    GPtrArray *undecoded; /* Cell */
    GPtrArray *returning; /* Cell: may return, and its waiters have yet to hear */
    GQueue resumable;     /* Cell: calls whose callee returns */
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

static void note_return(Explorer *explorer, Cell *cell)
{
    if (!cell->may_return)
        g_ptr_array_add(explorer->returning, cell);
    cell->may_return = true;
}

static void wake(Explorer *explorer, Cell *cell, bool is_caller)
{
    if (is_caller)
        g_queue_push_tail(&explorer->resumable, cell);
    else
        note_return(explorer, cell);
}

static void wait_for(Explorer *explorer, Cell *awaited, Cell *cell, bool is_caller)
{
    /* Code that we cannot see is taken to return. */
    if (!awaited || awaited->may_return) {
        wake(explorer, cell, is_caller);
        return;
    }
    APPEND(explorer->waiters, Waiter, {cell, awaited->waiters, is_caller});
    awaited->waiters = explorer->waiters->len - 1;
}

/* NULL if there can be no such instruction. The first claim to a halfword stands. */
static Cell *reach(Explorer *explorer, CodeAddress address, const Cell *from, ItState it_state)
{
    Cell *cell = map_halfword(explorer->code, address);
    if (!cell || cell->is_data || address % 4 == 2)
        return NULL;
    if (cell->is_reached)
        return cell->address == address ? cell : NULL;
    cell->is_reached = true;
    cell->address = address;
    cell->reached_from = from;
    cell->it_state = it_state;
    g_ptr_array_add(explorer->undecoded, cell);
    return cell;
}

static Cell *enter(Explorer *explorer, CodeAddress address, EntryKind kind)
{
    Cell *cell = reach(explorer, address, NULL, 0);
    if (cell && cell->entry == ENTRY_NONE)
        APPEND(explorer->code->entries, CodeAddress, address);
    if (cell)
        cell->entry = MAX(cell->entry, kind);
    return cell;
}

void explorer_add_entry(Explorer *explorer, CodeAddress address, EntryKind kind)
{
    enter(explorer, address, kind);
}

static void go_to(Explorer *explorer, Cell *from, CodeAddress address, ItState it_state)
{
    wait_for(explorer, reach(explorer, address, from, it_state), from, false);
}

static void fall_through(Explorer *explorer, Cell *cell, ItState it_state)
{
    Cell *next = reach(explorer, cell->address + cell->size, cell, it_state);
    cell->falls_through = next != NULL;
    if (next)
        wait_for(explorer, next, cell, false);
}

/* A callee that can return need not return to every caller, as with error(1, ...). */
static void resume_after(Explorer *explorer, Cell *call)
{
    const Cell *next = map_halfword(explorer->code, call->address + call->size);
    if (!call->falls_through && next && next->entry != ENTRY_CERTAIN)
        fall_through(explorer, call, 0);
}

static bool go_to_targets(Explorer *explorer, Cell *cell)
{
    const GArray *targets = code_jump_targets(explorer->code, cell->address);
    FOR_EACH (CodeAddress, target, targets)
        go_to(explorer, cell, *target, 0);
    return targets->len > 0;
}

static void follow_call(Explorer *explorer, Cell *cell)
{
    Cell *callee = enter(explorer, cell->target, ENTRY_CERTAIN);
    if (idiom_is_switch_helper(explorer->code, cell->target)) {
        jump_table_resolve(explorer->code, cell);
        go_to_targets(explorer, cell);
    } else if (!idiom_never_returns(explorer->code, cell->target)) {
        wait_for(explorer, callee, cell, true);
    }
}

static void follow_indirect_call(Explorer *explorer, Cell *cell)
{
    const GArray *targets = code_jump_targets(explorer->code, cell->address);
    FOR_EACH (CodeAddress, target, targets)
        enter(explorer, *target, ENTRY_CERTAIN);
    wake(explorer, cell, true);
}

/* A jump that cannot be resolved may be a tail call, or a return in disguise. */
static void follow_indirect_jump(Explorer *explorer, Cell *cell)
{
    if (!jump_table_resolve(explorer->code, cell))
        note_return(explorer, cell);
    go_to_targets(explorer, cell);
}

static void decode(Explorer *explorer, Cell *cell)
{
    Code *code = explorer->code;
    const Instruction *instruction = map_peek(code, cell->address, cell->it_state);
    cell->size = instruction->size;
    cell->flow = instruction->flow;
    cell->target = instruction->target;
    if (instruction->literal_bytes)
        map_mark_data(code, instruction->literal, instruction->literal_bytes);
    Cell *second_half = map_halfword(code, cell->address + 2);
    if (instruction->size == 4 && second_half)
        second_half->is_inside = true;
    if (instruction->flow == FLOW_NEXT || instruction->conditional)
        fall_through(explorer, cell, instruction->next_it_state);

    cell->flow = idiom_flow(code, cell);
    switch ((Flow)cell->flow) {
    case FLOW_JUMP: go_to(explorer, cell, cell->target, 0); break;
    case FLOW_CALL: follow_call(explorer, cell); break;
    case FLOW_RETURN: note_return(explorer, cell); break;
    case FLOW_INDIRECT_JUMP: follow_indirect_jump(explorer, cell); break;
    case FLOW_INDIRECT_CALL: follow_indirect_call(explorer, cell); break;
    case FLOW_NEXT:
    case FLOW_TRAP: break;
    }
}

static void tell_waiters(Explorer *explorer, const Cell *cell)
{
    for (uint32_t next = cell->waiters; next;) {
        const Waiter *waiter = AT(explorer->waiters, Waiter, next);
        wake(explorer, waiter->cell, waiter->is_caller);
        next = waiter->next;
    }
}

static Cell *pop(GPtrArray *stack)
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
