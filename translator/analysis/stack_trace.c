#include "translator/analysis/stack_trace.h"

#include "translator/analysis/frame.h"
#include "translator/analysis/liveness.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SAVED = 24, MAX_REACH = 1 << 24 };

typedef enum { VALUE_UNKNOWN, VALUE_CONSTANT, VALUE_STACK } ValueKind;

typedef struct {
    ValueKind kind;
    int32_t number;
} Value;

/* A word of the stack that holds a stack address. */
typedef struct {
    int32_t where, offset;
} Saved;

typedef struct {
    bool reached;
    Value registers[LOC_PC];
    Saved saved[MAX_SAVED];
    unsigned saved_count;
} State;

typedef struct {
    const Region *region;
    const GArray *in_memory;
    Stack *stack;
    CodeAddress *culprit;
    int32_t lowest;
} Tracer;

static const Value unknown = {VALUE_UNKNOWN, 0};

static bool values_equal(Value a, Value b)
{
    return a.kind == b.kind && a.number == b.number;
}

static Value recall(const State *state, int32_t where)
{
    for (unsigned i = 0; i < state->saved_count; i++)
        if (state->saved[i].where == where)
            return (Value){VALUE_STACK, state->saved[i].offset};
    return unknown;
}

/* Returns whether `into` changed. */
static bool meet(State *into, const State *from)
{
    if (!into->reached) {
        *into = *from;
        return true;
    }
    bool changed = false;
    for (unsigned r = 0; r < LOC_PC; r++) {
        if (into->registers[r].kind && !values_equal(into->registers[r], from->registers[r])) {
            into->registers[r] = unknown;
            changed = true;
        }
    }
    for (unsigned i = into->saved_count; i-- > 0;) {
        Saved saved = into->saved[i];
        if (!values_equal(recall(from, saved.where), (Value){VALUE_STACK, saved.offset})) {
            into->saved[i] = into->saved[--into->saved_count];
            changed = true;
        }
    }
    return changed;
}

static void save(const Tracer *tracer, State *state, StackSpan span, Value value)
{
    for (unsigned i = state->saved_count; i-- > 0;)
        if (state->saved[i].where < span.end && span.start < state->saved[i].where + 4)
            state->saved[i] = state->saved[--state->saved_count];
    FOR_EACH (StackSpan, memory, tracer->in_memory)
        if (memory->start < span.end && span.start < memory->end)
            return;
    if (value.kind == VALUE_STACK && span.end - span.start == 4 && state->saved_count < MAX_SAVED)
        state->saved[state->saved_count++] = (Saved){span.start, value.number};
}

static Value compute(Op op, Value a, Value b)
{
    if (op == OP_COPY)
        return a;
    if (!a.kind || !b.kind || !op_has(op, OPF_PURE) || op_arity(op) != 2)
        return unknown;
    int32_t number = (int32_t)op_evaluate(op, (uint32_t)a.number, (uint32_t)b.number, 0);
    if (a.kind == VALUE_CONSTANT && b.kind == VALUE_CONSTANT)
        return (Value){VALUE_CONSTANT, number};
    bool moves = (op == OP_ADD && a.kind != b.kind) || (op == OP_SUB && b.kind == VALUE_CONSTANT);
    return moves && llabs(number) < MAX_REACH ? (Value){VALUE_STACK, number} : unknown;
}

static Value value_of(Operand operand, const Value *locations)
{
    if (operand.kind == OPERAND_CONSTANT)
        return (Value){VALUE_CONSTANT, (int32_t)operand.value};
    return operand.kind == OPERAND_LOCATION ? locations[operand.value] : unknown;
}

static Value trace_access(const Tracer *tracer, State *state, const Transfer *transfer,
                          const Value *locations, StackSite *site)
{
    Value address = value_of(transfer->in[0], locations);
    bool on_stack = address.kind == VALUE_STACK;
    *site = (StackSite){on_stack ? address.number : STACK_UNKNOWN, transfer->bytes,
                        transfer->op == OP_STORE, false, NO_VERTEX};
    if (on_stack && site->is_store)
        save(tracer, state, (StackSpan){site->offset, site->offset + site->bytes},
             value_of(transfer->in[1], locations));
    else if (on_stack && site->bytes == 4)
        return recall(state, site->offset);

    /* Thumb-1 takes the size of a large frame from a literal. */
    uint32_t literal = 0;
    if (transfer->in[0].kind == OPERAND_ADDRESS &&
        image_read_constant(code_image(tracer->region->code), transfer->in[0].value, site->bytes,
                            &literal))
        return (Value){VALUE_CONSTANT, (int32_t)literal};
    return unknown;
}

static void trace_instruction(const Tracer *tracer, State *state, const TransferList *list,
                              unsigned *site)
{
    Value locations[LOCATION_LIMIT] = {0};
    unsigned first_site = *site;
    memcpy(locations, state->registers, sizeof state->registers);
    for (const Transfer *transfer = list->items; transfer < list->items + list->count; transfer++) {
        Value result =
            op_has(transfer->op, OPF_ACCESS)
                ? trace_access(tracer, state, transfer, locations, &tracer->stack->sites[(*site)++])
                : compute(transfer->op, value_of(transfer->in[0], locations),
                          value_of(transfer->in[1], locations));
        if (transfer->op != OP_STORE)
            locations[transfer->result] = result;
    }
    memcpy(state->registers, locations, sizeof state->registers);
    for (unsigned s = first_site; s < *site; s++)
        tracer->stack->sites[s].moves_sp = list->writes & LOCATION_BIT(LOC_SP);
}

static bool trace_step(Tracer *tracer, State *state, const Step *step)
{
    State before = *state;
    unsigned site = step->first_site;
    for (unsigned i = 0; i < step_length(step); i++) {
        State skipped = *state;
        trace_instruction(tracer, state, &step->statement.instructions[i]->transfers, &site);
        if (state->registers[LOC_SP].kind == VALUE_STACK)
            tracer->lowest = MIN(tracer->lowest, state->registers[LOC_SP].number);
        if (step_is_conditional(step, i))
            meet(state, &skipped);
    }
    if (step->mode == STEP_PROBE)
        *state = before;
    g_hash_table_insert(tracer->stack->sp_after, (void *)step,
                        GINT_TO_POINTER(state->registers[LOC_SP].number));
    *tracer->culprit = statement_address(&step->statement);
    return state->registers[LOC_SP].kind == VALUE_STACK;
}

static State entry_state(const Region *region)
{
    State state = {.reached = true, .registers[LOC_SP] = {VALUE_STACK, 0}};
    LocationSet wanted = region_reads(region) & liveness_at(region->code, region->entry);
    for (Location r = LOC_R0; r < LOC_PC; r++) {
        int32_t offset = 0;
        if (r != LOC_SP && wanted & LOCATION_BIT(r) &&
            frame_register_offset(region->code, region->entry, r, &offset))
            state.registers[r] =
                compute(OP_ADD, state.registers[LOC_SP], (Value){VALUE_CONSTANT, offset});
    }
    return state;
}

static bool trace_block(Tracer *tracer, State *states, unsigned index, bool *changed)
{
    const Block *block = region_block(tracer->region, index);
    State state = states[index];
    *tracer->culprit = block->address;
    if (state.registers[LOC_SP].kind != VALUE_STACK)
        return false;
    FOR_EACH (Step, step, block->steps)
        if (!trace_step(tracer, &state, step))
            return false;
    for (unsigned way = 0; way < block_successor_count(block); way++)
        *changed |= meet(&states[block->next[way]], &state);
    return true;
}

bool stack_trace(const Region *region, const GArray *in_memory, Stack *stack, CodeAddress *culprit)
{
    Tracer tracer = {region, in_memory, stack, culprit, 0};
    g_autofree State *states = g_new0(State, region->blocks->len);
    states[0] = entry_state(region);
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned b = 0; b < region->blocks->len; b++)
            if (!trace_block(&tracer, states, b, &changed))
                return false;
    }
    for (unsigned b = 0; b < region->blocks->len; b++) {
        for (unsigned r = 0; r < LOC_PC; r++) {
            Value value = states[b].registers[r];
            stack->at_block[b].offsets[r] =
                value.kind == VALUE_STACK ? value.number : STACK_UNKNOWN;
        }
    }
    stack->frame_bytes = (uint32_t)-tracer.lowest;
    return true;
}
