/* Compilers and people spell a jump table in many ways, so no spelling is matched here. The
 * transfers on the way to the jump are evaluated over values of the form
 *
 *     base + stride * x        or        base + stride * table[x]
 *
 * and whatever reaches pc is enumerated. A comparison or a mask bounds x. Without either, a table
 * ends at its first implausible entry, or where the code that it points to begins. */
#include "translator/analysis/discovery/jump_table.h"

/* A table's address is usually formed next to the jump, but may be hoisted out of a loop. */
enum { NEAR_PATH = 12, FAR_PATH = 200 };
enum { MAX_ENTRIES = 4096, MAX_DISTANCE = 1 << 18, SAVED_SLOTS = 64 };

typedef struct {
    uint32_t address, stride;
    uint8_t bytes; /* 0 if there is no table */
    bool is_signed;
} Table;

typedef struct {
    uint32_t base, stride; /* a constant has no stride */
    unsigned variable;     /* tells one x from another */
    unsigned count;        /* of the values that x takes; 0 if nothing bounds it */
    Table table;
    bool in_stack; /* base is relative to sp at the start of the path */
} Value;

typedef struct {
    Code *code;
    Value values[LOCATION_LIMIT];
    struct {
        uint32_t offset;
        Value value;
    } slots[SAVED_SLOTS]; /* constants that were spilled; a slot that is empty has a stride */
    unsigned variables;
    unsigned last_bound; /* from the latest comparison, in case x is loaded afresh after it */
    bool forces_thumb;   /* the latest instruction has set the Thumb bit of its result */
} Evaluator;

static Value unknown(Evaluator *evaluator, unsigned count)
{
    return (Value){.stride = 1, .variable = ++evaluator->variables, .count = count};
}

static bool is_constant(Value value)
{
    return value.stride == 0 && !value.in_stack;
}

static Value scaled(Value value, uint32_t factor)
{
    value.base *= factor;
    value.stride *= factor;
    return value;
}

static Value sum(Evaluator *evaluator, Value a, Value b)
{
    if (a.stride && b.stride && a.variable != b.variable)
        return unknown(evaluator, 0);
    Value result = a.stride ? a : b;
    result.base = a.base + b.base;
    result.stride = a.stride + b.stride;
    result.in_stack = a.in_stack || b.in_stack;
    return result;
}

static Value masked(Evaluator *evaluator, uint32_t mask)
{
    uint32_t lowest_bit = mask & -mask;
    if (!mask || mask / lowest_bit >= MAX_ENTRIES)
        return unknown(evaluator, 0);
    return scaled(unknown(evaluator, mask / lowest_bit + 1), lowest_bit);
}

static Value shifted_right(Evaluator *evaluator, Op op, Value value, uint32_t amount)
{
    bool extends_entry = op == OP_SAR && value.table.bytes && !value.base &&
                         amount == 32U - 8 * value.table.bytes && value.stride == 1U << amount;
    if (!extends_entry)
        return op == OP_SHR && amount < 32 ? masked(evaluator, UINT32_MAX >> amount)
                                           : unknown(evaluator, 0);
    value.stride = 1;
    value.table.is_signed = true;
    return value;
}

/* A small offset from an unknown pointer is a member of a structure, even where address 0 is ROM.
 */
static bool is_table(const Evaluator *evaluator, Value address)
{
    bool may_be_member = address.stride == 1 && !address.count && address.base < 64;
    return !may_be_member && image_data_at(evaluator->code->image, address.base, 1);
}

static Value loaded(Evaluator *evaluator, Value address, unsigned bytes)
{
    Value value = unknown(evaluator, 0);
    uint32_t word;
    if (address.in_stack) {
        unsigned slot = address.base / 4 % SAVED_SLOTS;
        if (!address.stride && evaluator->slots[slot].offset == address.base &&
            is_constant(evaluator->slots[slot].value))
            return evaluator->slots[slot].value;
    } else if (is_constant(address)) {
        if (image_read_constant(evaluator->code->image, address.base, bytes, &word))
            return (Value){.base = word};
    } else if (!address.table.bytes && address.stride >= bytes && is_table(evaluator, address)) {
        value.count = address.count;
        value.table = (Table){address.base, address.stride, bytes, false};
    }
    return value;
}

static Value computed(Evaluator *evaluator, Op op, Value a, Value b)
{
    if (op == OP_COPY)
        return a;
    if (op_has(op, OPF_PURE) && op != OP_MUX && is_constant(a) && is_constant(b))
        return (Value){.base = op_evaluate(op, a.base, b.base, 0)};
    /* Division routines jump by a difference of leading zeros. */
    if (op == OP_CLZ)
        evaluator->last_bound = 32;
    if (op == OP_ADD || op == OP_SUB)
        return sum(evaluator, a, op == OP_ADD ? b : scaled(b, -1U));
    if (!is_constant(b))
        return unknown(evaluator, 0);
    switch (op) {
    case OP_SHL: return scaled(a, op_evaluate(OP_SHL, 1, b.base, 0));
    case OP_MUL: return scaled(a, b.base);
    case OP_AND: return masked(evaluator, b.base);
    case OP_SHR:
    case OP_SAR: return shifted_right(evaluator, op, a, b.base);
    default: return unknown(evaluator, 0);
    }
}

static Value value_of(Evaluator *evaluator, Operand operand)
{
    if (operand.kind == OPERAND_LOCATION && operand.value > LOC_TLS &&
        operand.value < LOC_TEMPORARY)
        return unknown(evaluator, 0);
    if (operand.kind == OPERAND_LOCATION)
        return evaluator->values[operand.value];
    return (Value){.base = operand.value};
}

/* After `cmp x, #n` comes a check that x is at most n. Whatever x was on this one path, it is now
 * any of those values, and so is whatever was scaled from it. */
static void note_comparison(Evaluator *evaluator, const Transfer *transfer)
{
    Value limit = value_of(evaluator, transfer->in[1]);
    if (transfer->in[0].kind != OPERAND_LOCATION || !is_constant(limit) ||
        limit.base >= MAX_ENTRIES)
        return;
    evaluator->last_bound = limit.base + 1;
    Value old = evaluator->values[transfer->in[0].value];
    Value index = unknown(evaluator, limit.base + 1);
    for (Value *value = evaluator->values; value < evaluator->values + LOC_PC; value++) {
        if (old.stride == 1 && value->stride && value->variable == old.variable) {
            Value offset = {.base = value->base - value->stride * old.base};
            *value = sum(evaluator, scaled(index, value->stride), offset);
        }
    }
    evaluator->values[transfer->in[0].value] = index;
}

static void evaluate_transfer(Evaluator *evaluator, const Transfer *transfer, bool is_comparison)
{
    Value a = value_of(evaluator, transfer->in[0]);
    Value b = value_of(evaluator, transfer->in[1]);
    if (transfer->op == OP_ULT && is_comparison)
        note_comparison(evaluator, transfer);
    if (transfer->op == OP_LOAD) {
        evaluator->values[transfer->result] = loaded(evaluator, a, transfer->bytes);
    } else if (transfer->op == OP_OR && is_constant(b) && b.base == 1) {
        evaluator->values[transfer->result] = a;
        evaluator->forces_thumb = true;
    } else if (transfer->op != OP_STORE) {
        evaluator->values[transfer->result] = computed(evaluator, transfer->op, a, b);
    } else if (a.in_stack && !a.stride) {
        evaluator->slots[a.base / 4 % SAVED_SLOTS].offset = a.base;
        evaluator->slots[a.base / 4 % SAVED_SLOTS].value = b;
    }
}

static void forget(Evaluator *evaluator, LocationSet locations)
{
    for (locations &= LOCATIONS_CORE; locations; locations &= locations - 1)
        evaluator->values[locations_first(locations)] = unknown(evaluator, 0);
}

/* Every instruction is taken to execute: those before a conditional jump share its condition. */
static const Instruction *evaluate(Evaluator *evaluator, CodeAddress address, ItState it_state)
{
    const Instruction *instruction = map_peek(evaluator->code, address, it_state);
    const TransferList *list = &instruction->transfers;
    evaluator->forces_thumb = false;
    for (unsigned i = 0; i < list->count; i++)
        evaluate_transfer(evaluator, &list->items[i], !(list->writes & LOCATIONS_REGISTERS));
    forget(evaluator, instruction->may_write & ~list->writes);
    return instruction;
}

static void evaluate_path(Evaluator *evaluator, const Cell *jump, unsigned limit)
{
    const Cell *path[FAR_PATH];
    unsigned length = 0;
    for (const Cell *cell = jump; cell && length < limit; cell = cell->reached_from) {
        path[length++] = cell;
        if (cell->entry == ENTRY_CERTAIN)
            break;
    }
    forget(evaluator, LOCATIONS_EVERYTHING);
    evaluator->values[LOC_SP] = (Value){.in_stack = true};
    for (unsigned i = 0; i < SAVED_SLOTS; i++)
        evaluator->slots[i].value.stride = 1;
    while (length--) {
        if (length == NEAR_PATH)
            evaluator->last_bound = 0;
        evaluate(evaluator, path[length]->address, path[length]->it_state);
        if (length && flow_is_call(path[length]->flow))
            forget(evaluator, LOCATIONS_SCRATCH);
    }
    if (jump->flow != FLOW_CALL)
        return;
    const Instruction *instruction = evaluate(evaluator, jump->target, 0);
    while (instruction->flow == FLOW_NEXT)
        instruction = evaluate(evaluator, instruction_end(instruction), 0);
}

static bool read_entry(const Code *code, const Table *table, unsigned index, uint32_t *entry)
{
    const uint8_t *bytes =
        image_data_at(code->image, table->address + index * table->stride, table->bytes);
    if (!bytes)
        return false;
    *entry = 0;
    for (unsigned i = 0; i < table->bytes; i++)
        *entry |= (uint32_t)bytes[i] << 8 * i;
    uint32_t sign = table->is_signed ? 1U << (8 * table->bytes - 1) : 0;
    *entry = (*entry ^ sign) - sign;
    return true;
}

static bool is_plausible(const Code *code, const Cell *jump, CodeAddress target)
{
    const Cell *cell = map_halfword(code, target);
    return cell && !cell->is_data && !cell->is_inside && target % 4 != 2 &&
           address_is_thumb(target) == address_is_thumb(jump->address) &&
           target - jump->address + MAX_DISTANCE < 2 * MAX_DISTANCE;
}

static bool enumerate_table(Code *code, const Cell *jump, Value target, unsigned count,
                            bool forces_thumb)
{
    const Table *table = &target.table;
    uint32_t end = UINT32_MAX;
    unsigned index = 0;
    for (; index < (count ? count : MAX_ENTRIES); index++) {
        uint32_t address = table->address + index * table->stride;
        const Cell *place = map_halfword(code, address);
        uint32_t entry;
        if (address >= end || (place && place->is_reached) ||
            !read_entry(code, table, index, &entry))
            break;
        CodeAddress destination = (target.base + target.stride * entry) | forces_thumb;
        bool into_table = destination >= table->address && destination < address + table->bytes;
        if (into_table || !is_plausible(code, jump, destination))
            break;
        if (destination > address)
            end = MIN(end, address_of_bytes(destination));
        map_add_jump_target(code, jump->address, destination);
        map_mark_data(code, address, table->bytes);
    }
    return index > 0;
}

/* Jumps into a row of branches, or into an unrolled sequence. */
static bool enumerate_offsets(Code *code, const Cell *jump, Value target, unsigned count,
                              bool forces_thumb)
{
    bool found = false;
    for (unsigned index = 0; index < count; index++) {
        CodeAddress destination = (target.base + target.stride * index) | forces_thumb;
        bool is_veneer = is_constant(target) && map_halfword(code, destination);
        if (is_veneer || is_plausible(code, jump, destination)) {
            map_add_jump_target(code, jump->address, destination);
            found = true;
        }
    }
    return found;
}

static bool resolve_along(Code *code, const Cell *jump, unsigned path_length)
{
    Evaluator evaluator = {.code = code};
    evaluate_path(&evaluator, jump, path_length);
    Value target = evaluator.values[LOC_PC];
    unsigned count = target.count ? target.count : evaluator.last_bound;
    if (target.table.bytes)
        return enumerate_table(code, jump, target, count, evaluator.forces_thumb);
    if (target.in_stack || (!is_constant(target) && !map_halfword(code, target.base)) ||
        target.stride == 1)
        return false;
    return enumerate_offsets(code, jump, target, is_constant(target) ? 1 : count,
                             evaluator.forces_thumb);
}

bool jump_table_resolve(Code *code, const Cell *jump)
{
    return resolve_along(code, jump, NEAR_PATH) || resolve_along(code, jump, FAR_PATH);
}
