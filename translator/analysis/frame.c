/* Forward dataflow over one function, in which a register is a constant, or an offset from a value
 * that sp has had, give or take an unknown index. sp starts a new origin where it is aligned or
 * lowered by a variable amount. Constants matter because Thumb-1 builds large offsets in registers.
 * Only the conclusions are kept, once for each function. */
#include "translator/analysis/frame.h"

#include "common/array.h"
#include "translator/analysis/discovery/map.h"
#include "translator/analysis/liveness.h"

typedef struct {
    uint32_t origin; /* 0 for a plain number */
    uint32_t offset;
    bool exact; /* otherwise something unknown has been added */
} Value;

typedef struct {
    Value registers[LOC_PC];
    bool reached, queued;
} State;

typedef struct {
    CodeAddress at;
    Location location;
    Value value;
} Pointer;

typedef struct {
    GArray *pointers; /* Pointer: the exact ones, sorted by instruction and register */
    GArray *escapes;  /* Value */
} Frame;

typedef struct {
    Code *code;
    const CodeFunction *function;
    State *states; /* before each instruction */
    GPtrArray *successors;
    GArray *escapes; /* NULL until the states have settled */
} Analysis;

static const Value unknown;

static bool equal(Value a, Value b)
{
    return a.origin == b.origin && a.offset == b.offset && a.exact == b.exact;
}

static void escape(Analysis *analysis, Value value)
{
    if (analysis->escapes && value.origin)
        APPEND(analysis->escapes, Value, value);
}

static Value loaded(Analysis *analysis, Value address, unsigned bytes)
{
    uint32_t word;
    if (!address.origin && address.exact &&
        image_read_constant(analysis->code->image, address.offset, bytes, &word))
        return (Value){0, word, true};
    return unknown;
}

static Value evaluate(Analysis *analysis, const Transfer *transfer, const Value in[3])
{
    Value a = in[0];
    Value b = in[1];
    if (op_has(transfer->op, OPF_ACCESS)) {
        if (!a.exact)
            escape(analysis, a);
        escape(analysis, b);
        return transfer->op == OP_LOAD ? loaded(analysis, a, transfer->bytes) : unknown;
    }
    /* Floating-point registers are not followed, and compilers spill pointers there. */
    if (transfer->op == OP_COPY &&
        !(transfer->result >= LOC_S0 && transfer->result < LOC_TEMPORARY))
        return a;
    if (transfer->op == OP_ADD && !(a.origin && b.origin))
        return (Value){a.origin | b.origin, a.offset + b.offset, a.exact && b.exact};
    if (transfer->op == OP_SUB && !b.origin)
        return (Value){a.origin, a.offset - b.offset, a.exact && b.exact};
    if (op_has(transfer->op, OPF_PURE) && transfer->op != OP_MUX && !a.origin && !b.origin &&
        a.exact && b.exact)
        return (Value){0, op_evaluate(transfer->op, a.offset, b.offset, 0), true};
    /* Thumb-1 sets flags as it forms any address, so a comparison with a number is no use of it. */
    if (transfer->op != OP_EQ && transfer->op != OP_ULT && transfer->op != OP_SLT) {
        for (unsigned i = 0; i < 3; i++)
            escape(analysis, in[i]);
    }
    return unknown;
}

static void run_transfers(Analysis *analysis, const TransferList *list, State *state)
{
    Value values[LOCATION_LIMIT];
    memset(values, 0, list->location_count * sizeof(Value));
    memcpy(values, state->registers, sizeof state->registers);
    for (const Transfer *transfer = list->items; transfer < list->items + list->count; transfer++) {
        Value in[3];
        for (unsigned i = 0; i < 3; i++) {
            Operand operand = transfer->in[i];
            in[i] = operand.kind == OPERAND_LOCATION ? values[operand.value]
                                                     : (Value){0, operand.value, true};
        }
        Value result = evaluate(analysis, transfer, in);
        if (transfer->op != OP_STORE)
            values[transfer->result] = result;
    }
    memcpy(state->registers, values, sizeof state->registers);
}

/* A pointer that we lose sight of escapes, if the code from an address on still wants it. */
static void lose(Analysis *analysis, State *state, unsigned location, CodeAddress from)
{
    Value *value = &state->registers[location];
    if (analysis->escapes && value->origin && location != LOC_SP &&
        liveness_at(analysis->code, from) & LOCATION_BIT(location))
        escape(analysis, *value);
    *value = unknown;
}

static void meet(Analysis *analysis, State *state, const State *other, CodeAddress at)
{
    for (unsigned i = 0; i < LOC_PC; i++) {
        if (!equal(state->registers[i], other->registers[i]))
            lose(analysis, state, i, at);
    }
}

static State state_after(Analysis *analysis, const Cell *cell)
{
    State state = analysis->states[cell->node];
    const Instruction *instruction = map_peek(analysis->code, cell->address, cell->it_state);
    /* A conditional return leaves nothing behind on the path that goes on. */
    if (instruction->flow == FLOW_RETURN)
        return state;
    run_transfers(analysis, &instruction->transfers, &state);
    for (unsigned i = 0; i < LOC_SP && !instruction->lifted; i++) {
        bool may_be_kept = instruction->transfers.reads == LOCATIONS_EVERYTHING;
        if (may_be_kept ? i < 4 : instruction->may_write & LOCATION_BIT(i)) {
            escape(analysis, state.registers[i]);
            state.registers[i] = unknown;
        }
    }
    Value *sp = &state.registers[LOC_SP];
    if (!sp->origin || !sp->exact)
        *sp = (Value){cell->node + 2, 0, true};

    /* The same goes for an epilogue that is conditional as a whole. */
    if (instruction->conditional && instruction->flow == FLOW_NEXT) {
        if (instruction->may_write & LOCATION_BIT(LOC_SP))
            return analysis->states[cell->node];
        meet(analysis, &state, &analysis->states[cell->node], cell->address + cell->size);
    }
    for (unsigned i = 0; i < LOC_PC && flow_is_call(cell->flow); i++) {
        if (LOCATIONS_SCRATCH & LOCATION_BIT(i))
            lose(analysis, &state, i, cell->address);
    }
    return state;
}

/* Returns whether the state before the successor has changed. */
static bool flow_into(Analysis *analysis, const Cell *successor, State state)
{
    State *before = &analysis->states[successor->node];
    bool changed = !before->reached;
    if (before->reached)
        meet(analysis, &state, before, successor->address);
    for (unsigned i = 0; i < LOC_PC; i++) {
        changed |= !equal(state.registers[i], before->registers[i]);
        before->registers[i] = state.registers[i];
    }
    before->reached = true;
    return changed;
}

static void propagate(Analysis *analysis, const Cell *cell, GQueue *queue)
{
    State state = state_after(analysis, cell);
    map_successors(analysis->code, cell, analysis->successors);
    for (unsigned i = 0; i < analysis->successors->len; i++) {
        Cell *successor = analysis->successors->pdata[i];
        if (successor->owner == cell->owner && flow_into(analysis, successor, state) &&
            !analysis->states[successor->node].queued) {
            analysis->states[successor->node].queued = true;
            g_queue_push_tail(queue, successor);
        }
    }
}

static Frame *analyse(Code *code, const CodeFunction *function)
{
    g_autofree State *states = g_new0(State, function->instructions->len);
    g_autoptr(GPtrArray) successors = g_ptr_array_new();
    Analysis analysis = {code, function, states, successors, NULL};
    GQueue queue = G_QUEUE_INIT;
    const Cell *cell = map_instruction(code, function->entry);
    states[cell->node] = (State){.registers[LOC_SP] = {1, 0, true}, .reached = true};
    for (; cell; cell = g_queue_pop_head(&queue)) {
        states[cell->node].queued = false;
        propagate(&analysis, cell, &queue);
    }

    Frame *frame = g_new(Frame, 1);
    frame->pointers = ARRAY_OF(Pointer);
    frame->escapes = analysis.escapes = ARRAY_OF(Value);
    FOR_EACH (CodeAddress, address, function->instructions) {
        cell = map_instruction(code, *address);
        propagate(&analysis, cell, &queue);
        for (Location i = 0; i < LOC_PC; i++) {
            Value value = states[cell->node].registers[i];
            if (value.origin && value.exact)
                APPEND(frame->pointers, Pointer, {*address, i, value});
        }
    }
    g_queue_clear(&queue);
    return frame;
}

static void free_frame(gpointer data)
{
    Frame *frame = data;
    g_array_unref(frame->pointers);
    g_array_unref(frame->escapes);
    g_free(frame);
}

static const Frame *frame_at(Code *code, CodeAddress at)
{
    const CodeFunction *function = code_function_at(code, at);
    if (!function)
        return NULL;
    GHashTable *memo = code_memo(code, "frame", free_frame);
    Frame *frame = g_hash_table_lookup(memo, GUINT_TO_POINTER(function->entry));
    if (!frame) {
        frame = analyse(code, function);
        g_hash_table_insert(memo, GUINT_TO_POINTER(function->entry), frame);
    }
    return frame;
}

static int compare_pointers(const void *a, const void *b)
{
    const Pointer *first = a;
    const Pointer *second = b;
    int order = addresses_compare(&first->at, &second->at);
    return order ? order : (int)first->location - (int)second->location;
}

static const Value *pointer_in(const Frame *frame, CodeAddress at, Location location)
{
    Pointer key = {.at = at, .location = location};
    unsigned index;
    if (!frame || !g_array_binary_search(frame->pointers, &key, compare_pointers, &index))
        return NULL;
    return &AT(frame->pointers, Pointer, index)->value;
}

bool frame_register_offset(Code *code, CodeAddress at, Location reg, int32_t *offset)
{
    *offset = 0;
    if (reg == LOC_SP)
        return true;
    const Frame *frame = frame_at(code, at);
    const Value *sp = pointer_in(frame, at, LOC_SP);
    const Value *value = pointer_in(frame, at, reg);
    if (!sp || !value || sp->origin != value->origin)
        return false;
    *offset = (int32_t)(value->offset - sp->offset);
    return true;
}

GArray *frame_escapes(Code *code, CodeAddress at)
{
    GArray *offsets = ARRAY_OF(int32_t);
    const Frame *frame = frame_at(code, at);
    const Value *sp = pointer_in(frame, at, LOC_SP);
    if (!sp)
        return offsets;
    FOR_EACH (Value, value, frame->escapes) {
        if (value->origin != sp->origin)
            continue;
        int32_t offset = (int32_t)(value->offset - sp->offset);
        unsigned place = 0;
        while (place < offsets->len && *AT(offsets, int32_t, place) < offset)
            place++;
        if (place == offsets->len || *AT(offsets, int32_t, place) != offset)
            g_array_insert_val(offsets, place, offset);
    }
    return offsets;
}
