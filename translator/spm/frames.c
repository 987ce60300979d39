#include "translator/spm/frames.h"

#include "common/array.h"
#include "translator/rewrite/assembly.h"
#include "translator/rewrite/jump_table.h"

enum { MAX_STEPS = 200000, MAX_NESTING = 200 };

typedef enum {
    VALUE_OTHER,
    VALUE_EXACT,   /* sp at the entry, plus the offset */
    VALUE_INDEXED, /* the same, plus something unknown */
} ValueKind;

typedef struct {
    ValueKind kind;
    int32_t offset;
    uint32_t number; /* of a VALUE_OTHER, if it is known; else 0 */
} Value;

typedef struct {
    Value registers[LOC_PC];
} State;

typedef struct {
    CodeAddress callee;
    uint32_t depth; /* of the caller's own frame there */
} Call;

typedef struct {
    Code *code;
    Frames *frames;
    GHashTable *states; /* State, by CodeAddress */
    GArray *waiting;    /* CodeAddress */
    GArray *calls;      /* Call */
    CodeAddress current;
} Walk;

static void lose_track(Walk *walk)
{
    walk->frames->is_self_contained = false;
    walk->frames->depth = FRAMES_UNBOUNDED;
}

/* ---- One instruction ---- */

static Value join(Value a, Value b)
{
    if (a.kind == b.kind && a.offset == b.offset)
        return (Value){a.kind, a.offset, a.number == b.number ? a.number : 0};
    return (Value){VALUE_INDEXED, a.kind == VALUE_OTHER ? b.offset : a.offset, 0};
}

static Value value_of(const Value *locations, Operand operand)
{
    return operand.kind == OPERAND_LOCATION
               ? locations[operand.value]
               : (Value){.number = operand.kind == OPERAND_CONSTANT ? operand.value : 0};
}

/* Thumb-1 builds the offset of a stack argument in a register, from literals, sums and shifts. */
static uint32_t number_from(const Image *image, const Transfer *transfer, Value a, Value b)
{
    uint32_t literal;
    if (transfer->op == OP_LOAD && transfer->in[0].kind == OPERAND_ADDRESS)
        return image_read_constant(image, transfer->in[0].value, transfer->bytes, &literal)
                   ? literal
                   : 0;
    bool is_known = a.number && (b.number || transfer->in[1].kind == OPERAND_CONSTANT);
    return is_known && (transfer->op == OP_ADD || transfer->op == OP_SUB || transfer->op == OP_SHL)
               ? op_evaluate(transfer->op, a.number, b.number, 0)
               : 0;
}

static Value compute(const Image *image, const Value *locations, const Transfer *transfer)
{
    const Operand *in = transfer->in;
    Value a = value_of(locations, in[0]);
    Value b = value_of(locations, in[1]);
    if (transfer->op == OP_COPY)
        return a;
    if (transfer->op == OP_MUX)
        return join(b, value_of(locations, in[2]));
    bool swaps = transfer->op == OP_ADD && a.kind == VALUE_OTHER;
    Value base = swaps ? b : a;
    Operand other = in[!swaps];
    if ((transfer->op != OP_ADD && transfer->op != OP_SUB && transfer->op != OP_AND) ||
        base.kind == VALUE_OTHER || value_of(locations, other).kind != VALUE_OTHER)
        return (Value){.number = number_from(image, transfer, a, b)};
    if (other.kind != OPERAND_CONSTANT || transfer->op == OP_AND) {
        /* A callee may have changed that number, so it only ever counts against a function. */
        uint32_t index = transfer->op == OP_ADD ? value_of(locations, other).number : 0;
        return (Value){.kind = VALUE_INDEXED,
                       .offset =
                           (int32_t)((uint32_t)base.offset + (index <= UINT16_MAX ? index : 0))};
    }
    uint32_t step = transfer->op == OP_ADD ? other.value : -other.value;
    return (Value){.kind = base.kind, .offset = (int32_t)((uint32_t)base.offset + step)};
}

static bool is_above_frame(Value value)
{
    return value.kind != VALUE_OTHER && value.offset >= 0;
}

/* What stores the entry's sp, as setjmp does, means to come back to it. glibc scrambles it first.
 */
static bool saves_entry_sp(const Value *locations, const Transfer *transfer)
{
    return (transfer->op == OP_XOR && is_above_frame(value_of(locations, transfer->in[0]))) ||
           ((transfer->op == OP_XOR || transfer->op == OP_STORE) &&
            is_above_frame(value_of(locations, transfer->in[1])));
}

/* Returns whether it saves a register of the caller's in the frame's highest word. */
static bool run_transfers(Walk *walk, const TransferList *list, State *state)
{
    g_autofree Value *locations = g_new0(Value, MAX(list->location_count, LOC_TEMPORARY));
    memcpy(locations, state->registers, sizeof state->registers);
    bool saves = false;
    for (const Transfer *transfer = list->items; transfer < list->items + list->count; transfer++) {
        Value address = value_of(locations, transfer->in[0]);
        bool accesses = transfer->op == OP_LOAD || transfer->op == OP_STORE;
        bool saves_sp = saves_entry_sp(locations, transfer);
        walk->frames->may_return_twice |= saves_sp;
        if (saves_sp || (accesses && is_above_frame(address)))
            walk->frames->is_self_contained = false;
        if (transfer->op == OP_STORE) {
            saves |= address.kind == VALUE_EXACT && address.offset == -4 &&
                     transfer->in[1].kind == OPERAND_LOCATION && transfer->in[1].value >= 4 &&
                     transfer->in[1].value < LOC_TEMPORARY;
            continue;
        }
        locations[transfer->result] = compute(code_image(walk->code), locations, transfer);
    }
    memcpy(state->registers, locations, sizeof state->registers);
    return saves;
}

/* Of an instruction without transfers, only the text says which registers it uses. */
static void run_opaque(Walk *walk, const Instruction *instruction, State *state)
{
    LocationSet named = assembly_registers_named(instruction->text);
    const char *immediate = strrchr(instruction->text, '#');
    int64_t displacement = immediate ? g_ascii_strtoll(immediate + 1, NULL, 0) : 0;
    for (Location i = 0; i < LOC_PC; i++) {
        Value *value = &state->registers[i];
        if (instruction->may_write & LOCATION_BIT(i))
            value->number = 0;
        if (!(named & LOCATION_BIT(i)) || value->kind == VALUE_OTHER)
            continue;
        if (value->offset + displacement >= 0)
            walk->frames->is_self_contained = false;
        if (instruction->may_write & LOCATION_BIT(i) &&
            (i != LOC_SP || !strstr(instruction->text, "[sp") || strchr(instruction->text, '!')))
            value->kind = VALUE_INDEXED;
    }
    if (g_str_has_prefix(instruction->text, "msr") &&
        g_regex_match_simple(" (msp|psp|control),", instruction->text, G_REGEX_CASELESS, 0))
        state->registers[LOC_SP].kind = VALUE_OTHER;
}

static State run(Walk *walk, const Instruction *instruction, State before)
{
    State after = before;
    bool saves = false;
    if (instruction->lifted)
        saves = run_transfers(walk, &instruction->transfers, &after);
    else
        run_opaque(walk, instruction, &after);

    Frames *frames = walk->frames;
    Value sp = after.registers[LOC_SP];
    /* A frame that begins in any other way continues the caller's, as for variadic arguments. */
    if (before.registers[LOC_SP].offset == 0 && sp.offset != 0 && !saves)
        frames->is_self_contained = false;
    /* Only a frame pointer has business at the very top. */
    for (Location i = 0; i < LOC_PC; i++)
        if (i != LOC_SP && instruction->may_write & LOCATION_BIT(i) && after.registers[i].kind &&
            after.registers[i].offset >=
                (i == 11 || after.registers[i].kind == VALUE_INDEXED ? 0 : -4))
            frames->is_self_contained = false;
    frames->switches_stack |= sp.kind == VALUE_OTHER;
    if (sp.kind == VALUE_OTHER || sp.offset > 0)
        lose_track(walk);
    else
        frames->depth =
            sp.kind == VALUE_EXACT ? MAX(frames->depth, -(uint32_t)sp.offset) : FRAMES_UNBOUNDED;
    return after;
}

/* ---- One function ---- */

static void arrive(Walk *walk, CodeAddress address, const State *state)
{
    State *known = g_hash_table_lookup(walk->states, GUINT_TO_POINTER(address));
    State joined = *state;
    for (Location i = 0; known && i < LOC_PC; i++)
        joined.registers[i] = join(known->registers[i], state->registers[i]);
    if (known && memcmp(known, &joined, sizeof joined) == 0)
        return;
    g_hash_table_insert(walk->states, GUINT_TO_POINTER(address), g_memdup2(&joined, sizeof joined));
    g_array_append_val(walk->waiting, address);
}

static void add_edge(Walk *walk, CodeAddress to, bool is_skipped)
{
    APPEND(walk->frames->edges, FramesEdge, {walk->current, to, is_skipped});
}

static void go_on(Walk *walk, CodeAddress address, const State *state)
{
    add_edge(walk, address, false);
    arrive(walk, address, state);
}

static void follow_call(Walk *walk, const Instruction *call, State *state)
{
    /* The callee then has the caller's frame right above it, as the end of a C++ cleanup intends.
     */
    if (state->registers[LOC_SP].offset == 0)
        walk->frames->is_self_contained = false;
    Call made = {.callee = call->target, .depth = -state->registers[LOC_SP].offset};
    if (call->flow == FLOW_CALL)
        g_array_append_val(walk->calls, made);
    else
        walk->frames->depth = FRAMES_UNBOUNDED;
    /* A switch helper goes on to one of the cases, and keeps all registers. */
    const GArray *cases =
        call->flow == FLOW_CALL ? code_jump_targets(walk->code, call->address) : NULL;
    for (unsigned i = 0; cases && i < cases->len; i++)
        go_on(walk, *AT(cases, CodeAddress, i), state);
    state->registers[0] = state->registers[LOC_LR] = (Value){0};
    state->registers[1].number = 0;
    if (cases && cases->len > 0)
        return;
    if (code_call_returns(walk->code, call))
        go_on(walk, call->address + call->size, state);
    else
        add_edge(walk, FRAMES_END, false);
}

/* Division jumps into a long, straight stretch that follows it and ends in a return. Any other
 * computed jump may go anywhere. */
static void follow_computed_jump(Walk *walk, const Instruction *jump, const State *state)
{
    enum { LEAST_UNROLLED = 64 };
    unsigned count = 0;
    const Instruction *next = code_next_instruction(walk->code, jump);
    for (; next->flow == FLOW_NEXT; next = code_next_instruction(walk->code, next))
        count++;
    bool is_sum = g_str_has_prefix(jump->text, "add") || g_str_has_prefix(jump->text, "mov");
    if (!is_sum || count < LEAST_UNROLLED || next->flow != FLOW_RETURN) {
        lose_track(walk);
        return;
    }
    for (next = jump; count-- > 0;) {
        next = code_next_instruction(walk->code, next);
        go_on(walk, next->address, state);
    }
}

static void step(Walk *walk, CodeAddress address)
{
    const Instruction *instruction = code_instruction(walk->code, address);
    State before = *(const State *)g_hash_table_lookup(walk->states, GUINT_TO_POINTER(address));
    walk->frames->can_unwind |= image_can_unwind(code_image(walk->code), address);
    walk->current = address;
    if (instruction->conditional) {
        add_edge(walk, address + instruction->size, true);
        arrive(walk, address + instruction->size, &before);
    }
    g_autoptr(JumpTable) table = jump_table_read(walk->code, instruction);
    if (table) {
        FOR_EACH (CodeAddress, target, table->targets)
            go_on(walk, *target, &before);
        return;
    }
    State after = run(walk, instruction, before);
    Value sp = after.registers[LOC_SP];
    switch (instruction->flow) {
    case FLOW_NEXT: go_on(walk, address + instruction->size, &after); break;
    case FLOW_JUMP: go_on(walk, instruction->target, &after); break;
    case FLOW_CALL:
    case FLOW_INDIRECT_CALL: follow_call(walk, instruction, &after); break;
    case FLOW_INDIRECT_JUMP: follow_computed_jump(walk, instruction, &after); break;
    case FLOW_RETURN:
        walk->frames->returns = true;
        add_edge(walk, FRAMES_END, false);
        if (sp.kind != VALUE_EXACT || sp.offset != 0)
            lose_track(walk);
        break;
    case FLOW_TRAP:
        if (!g_str_has_prefix(instruction->text, "udf") &&
            !g_str_has_prefix(instruction->text, "trap"))
            lose_track(walk);
        break;
    }
}

/* ---- Its callees ---- */

static void free_frames(void *data)
{
    Frames *frames = data;
    g_array_unref(frames->instructions);
    g_array_unref(frames->callees);
    g_array_unref(frames->edges);
    g_free(frames);
}

static const Frames *analyse(Code *code, CodeAddress function, unsigned nesting)
{
    static const Frames unknown = {.depth = FRAMES_UNBOUNDED};
    GHashTable *memo = code_memo(code, "frames", free_frames);
    const Frames *known = g_hash_table_lookup(memo, GUINT_TO_POINTER(function));
    if (known || nesting > MAX_NESTING)
        return known ? known : &unknown;

    Frames frames = {.is_self_contained = true,
                     .instructions = ARRAY_OF(CodeAddress),
                     .callees = ARRAY_OF(CodeAddress),
                     .edges = ARRAY_OF(FramesEdge)};
    g_autoptr(GHashTable) states = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    GArray *waiting = frames.instructions;
    g_autoptr(GArray) calls = ARRAY_OF(Call);
    Walk walk = {code, &frames, states, waiting, calls, function};
    bool is_linux = image_is_linux(code_image(code));
    State entry = {.registers[LOC_SP].kind = VALUE_EXACT};
    arrive(&walk, function, &entry);
    for (unsigned i = 0; i < waiting->len && i < MAX_STEPS; i++)
        step(&walk, *AT(waiting, CodeAddress, i));
    if (waiting->len > MAX_STEPS)
        lose_track(&walk);
    addresses_sort(frames.instructions);

    /* A recursive call finds this, and so is unbounded. */
    Frames *result = g_memdup2(&unknown, sizeof unknown);
    g_hash_table_insert(memo, GUINT_TO_POINTER(function), result);
    FOR_EACH (Call, call, calls) {
        if (is_linux && frames.depth == FRAMES_UNBOUNDED)
            break; /* Nothing else is asked of such a tree there. */
        const Frames *callee = analyse(code, call->callee, nesting + 1);
        frames.depth =
            MAX(frames.depth, MIN((uint64_t)call->depth + callee->depth, FRAMES_UNBOUNDED));
        g_array_append_val(frames.callees, call->callee);
        frames.switches_stack |= callee->switches_stack;
    }
    *result = frames;
    return result;
}

const Frames *frames_of(Code *code, CodeAddress function)
{
    return analyse(code, function, 0);
}
