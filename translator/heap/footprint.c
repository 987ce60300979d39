/* Each instruction is evaluated once, with the values of the shortest path to it. That is enough
 * for the addresses that a compiler forms, and proves nothing about any others. */
#include "translator/heap/footprint.h"

#include "common/array.h"
#include "translator/arm/lifter.h"

enum { WIDEST_HEADER = 32 };

typedef enum { BASE_UNKNOWN, BASE_NONE, BASE_STACK, BASE_BLOCK } Base;

typedef struct {
    Base base;
    uint32_t offset;
} Value;

typedef struct {
    CodeAddress address;
    Value registers[LOC_PC];
} Visit;

typedef struct {
    Code *code;
    const FootprintSetting *setting;
    CodeAddress start;
    Footprint *footprint;
    Value values[LOC_TEMPORARY + MAX_TRANSFERS];
    GHashTable *slots; /* offset in the stack -> Value */
    GArray *visits;    /* Visit */
    GHashTable *seen;  /* their addresses */
} Walk;

#define CLOBBERED_BY_CALLS (0xf | LOCATION_BIT(12) | LOCATION_BIT(LOC_LR))

static bool is_variable(const Image *image, Value address)
{
    FOR_EACH (ImageSegment, segment, image_segments(image))
        if (segment->writable && address.offset - segment->address < segment->memory_bytes)
            return address.base == BASE_NONE;
    return false;
}

static bool read_fixed_word(const Image *image, uint32_t address, uint32_t *word)
{
    const ImageSection *got = image_section_named(image, ".got");
    return got && address - got->address < got->size ? image_read_word(image, address, word)
                                                     : image_read_constant(image, address, 4, word);
}

static Value load(Walk *walk, Value address, unsigned bytes)
{
    const Image *image = code_image(walk->code);
    Footprint *footprint = walk->footprint;
    uint32_t word;
    if (address.base == BASE_NONE && bytes == 4 && read_fixed_word(image, address.offset, &word))
        return (Value){BASE_NONE, word};
    if (is_variable(image, address))
        APPEND(footprint->loaded, uint32_t, address.offset);
    if (address.base == BASE_BLOCK && (int32_t)address.offset >= 0)
        footprint->only_inspects = false;
    else if (address.base == BASE_BLOCK && bytes == 4 && -address.offset <= WIDEST_HEADER)
        footprint->header |= 1U << -address.offset / 4;
    const Value *spilled = address.base == BASE_STACK
                               ? g_hash_table_lookup(walk->slots, GUINT_TO_POINTER(address.offset))
                               : NULL;
    return spilled ? *spilled : (Value){0};
}

static void store(Walk *walk, Value address, Value value)
{
    if (address.base == BASE_STACK)
        g_hash_table_insert(walk->slots, GUINT_TO_POINTER(address.offset),
                            g_memdup2(&value, sizeof value));
    else
        walk->footprint->only_inspects = false;
    if (is_variable(code_image(walk->code), address))
        APPEND(walk->footprint->stored, uint32_t, address.offset);
}

static Value compute(Op op, Value a, Value b)
{
    if (op == OP_COPY)
        return a;
    if (op == OP_ADD && a.base == BASE_NONE)
        return (Value){b.base, a.offset + b.offset};
    bool keeps_base = op == OP_ADD || op == OP_SUB || a.base == BASE_NONE;
    return op_has(op, OPF_PURE) && op_arity(op) == 2 && keeps_base && b.base == BASE_NONE
               ? (Value){a.base, op_evaluate(op, a.offset, b.offset, 0)}
               : (Value){0};
}

static Value value_of(const Walk *walk, Operand operand)
{
    if (operand.kind != OPERAND_LOCATION)
        return (Value){BASE_NONE, operand.value};
    bool is_followed = operand.value < LOC_PC || operand.value >= LOC_TEMPORARY;
    return is_followed ? walk->values[operand.value] : (Value){0};
}

static void forget(Walk *walk, LocationSet locations)
{
    for (Location location = 0; location < LOC_PC; location++)
        if (location != LOC_SP && locations & LOCATION_BIT(location))
            walk->values[location] = (Value){0};
}

static bool is_start(const Walk *walk, CodeAddress address)
{
    return code_find(walk->setting->starts, address, NULL);
}

static void evaluate(Walk *walk, const Instruction *instruction)
{
    const TransferList *list = &instruction->transfers;
    for (const Transfer *transfer = list->items; transfer < list->items + list->count; transfer++) {
        Value a = value_of(walk, transfer->in[0]), b = value_of(walk, transfer->in[1]);
        if (transfer->op == OP_STORE) {
            store(walk, a, b);
            continue;
        }
        Value result =
            transfer->op == OP_LOAD ? load(walk, a, transfer->bytes) : compute(transfer->op, a, b);
        walk->values[transfer->result] = result;
        if (result.base == BASE_NONE && transfer->result < LOC_PC && is_start(walk, result.offset))
            APPEND(walk->footprint->mentions, CodeAddress, result.offset);
    }
    if (!instruction->lifted)
        forget(walk, instruction->may_write);
}

static void go_to(Walk *walk, CodeAddress address)
{
    if ((address != walk->start && is_start(walk, address)) ||
        code_function_at(walk->code, address) != code_function_at(walk->code, walk->start)) {
        APPEND(walk->footprint->callees, CodeAddress, address);
        walk->footprint->only_inspects = false;
    } else if (g_hash_table_add(walk->seen, GUINT_TO_POINTER(address))) {
        Visit visit = {.address = address};
        memcpy(visit.registers, walk->values, sizeof visit.registers);
        g_array_append_val(walk->visits, visit);
    }
}

static void call(Walk *walk, const Instruction *instruction)
{
    Footprint *footprint = walk->footprint;
    bool returns = code_call_returns(walk->code, instruction);
    if (instruction->flow == FLOW_CALL)
        APPEND(returns ? footprint->callees : footprint->mentions, CodeAddress,
               instruction->target);
    if (!returns)
        return;
    footprint->only_inspects = false;
    forget(walk, CLOBBERED_BY_CALLS);
    if (instruction->flow == FLOW_CALL && instruction->target == walk->setting->malloc) {
        footprint->calls_malloc = true;
        walk->values[LOC_R0] = (Value){BASE_BLOCK, 0};
    }
    go_to(walk, instruction->address + instruction->size);
}

static void step(Walk *walk, Visit visit)
{
    memcpy(walk->values, visit.registers, sizeof visit.registers);
    const Instruction *instruction = code_instruction(walk->code, visit.address);
    Flow flow = instruction->flow;
    CodeAddress next = instruction->address + instruction->size;
    if (instruction->conditional && flow != FLOW_NEXT)
        go_to(walk, next);
    evaluate(walk, instruction);
    FOR_EACH (CodeAddress, target, code_jump_targets(walk->code, visit.address))
        go_to(walk, *target);
    if (flow == FLOW_NEXT || flow == FLOW_JUMP)
        go_to(walk, flow == FLOW_NEXT ? next : instruction->target);
    else if (flow == FLOW_CALL || flow == FLOW_INDIRECT_CALL)
        call(walk, instruction);
}

Footprint *footprint_of(const FootprintSetting *setting, CodeAddress start)
{
    Footprint *footprint = g_new(Footprint, 1);
    *footprint = (Footprint){ARRAY_OF(CodeAddress), ARRAY_OF(CodeAddress), ARRAY_OF(uint32_t),
                             ARRAY_OF(uint32_t), .only_inspects = true};
    g_autoptr(GHashTable) slots = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) visits = ARRAY_OF(Visit);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Walk walk = {setting->code, setting, start, footprint, .slots = slots, visits, seen};
    walk.values[LOC_SP].base = BASE_STACK;
    walk.values[setting->argument].base = BASE_BLOCK;
    go_to(&walk, start);
    for (unsigned i = 0; i < visits->len; i++)
        step(&walk, *AT(visits, Visit, i));
    return footprint;
}

void footprint_free(Footprint *footprint)
{
    g_array_unref(footprint->callees);
    g_array_unref(footprint->mentions);
    g_array_unref(footprint->loaded);
    g_array_unref(footprint->stored);
    g_free(footprint);
}
