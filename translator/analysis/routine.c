#include "translator/analysis/routine.h"

#include "common/array.h"

#include <string.h>

/* No program has anything at these addresses. */
#define STACK_START 0xfffffe00U
#define RETURN_ADDRESS 0xffffff00U

typedef struct {
    const Image *image;
    uint32_t locations[LOCATION_LIMIT];
    bool is_constant[LOCATION_LIMIT];
    /* Nothing may depend on such a value. It comes from what the caller left outside the arguments,
     * or from an operator that could hide a wrapper's special case. */
    bool is_foreign[LOCATION_LIMIT];
    uint8_t stack[ROUTINE_STACK_BYTES];
    bool is_own_byte[ROUTINE_STACK_BYTES];
    uint32_t second_argument;
    unsigned delegations, tail_calls;
    uint32_t callee_return; /* 0 while the routine's own code runs */
    bool is_harmless;       /* the current instruction is, even in a wrapper */
    bool is_restricted;     /* the current instruction is a wrapper's own */
    bool is_in_callee;
    bool has_had_return;
    uint32_t returned; /* r0 after the last call */
    RoutineRun run;
} Cpu;

Routine routine_new(Code *code, CodeAddress entry, unsigned arguments, unsigned results)
{
    return (Routine){.code = code,
                     .entry = entry,
                     .arguments = arguments,
                     .results = results,
                     .visited = g_hash_table_new(NULL, NULL),
                     .targets = g_hash_table_new(NULL, NULL),
                     .constants = g_hash_table_new(NULL, NULL)};
}

void routine_clear(Routine *routine)
{
    g_hash_table_unref(routine->visited);
    g_hash_table_unref(routine->targets);
    g_hash_table_unref(routine->constants);
}

static uint32_t value_of(const Cpu *cpu, Operand operand)
{
    return operand.kind == OPERAND_LOCATION ? cpu->locations[operand.value] : operand.value;
}

static bool is_foreign(const Cpu *cpu, Operand operand)
{
    return operand.kind == OPERAND_LOCATION && cpu->is_foreign[operand.value];
}

static bool is_division(Op op)
{
    return op == OP_UDIV || op == OP_SDIV;
}

/* Two polynomials that differ at all differ on a large share of the operands. */
static bool is_polynomial(Op op)
{
    return op == OP_COPY || op == OP_ADD || op == OP_SUB || op == OP_MUL;
}

static void run_pure(Cpu *cpu, const Transfer *transfer)
{
    const Operand *in = transfer->in;
    bool may_be_special = !cpu->is_harmless && !is_polynomial(transfer->op) &&
                          !is_division(transfer->op) && !cpu->is_constant[transfer->result];
    bool foreign = may_be_special && cpu->is_restricted;
    cpu->delegations += is_division(transfer->op);
    for (unsigned i = 0; i < op_arity(transfer->op); i++)
        if (transfer->op != OP_MUX || i != (value_of(cpu, in[0]) ? 2 : 1))
            foreign |= is_foreign(cpu, in[i]);
    if (!cpu->is_in_callee && transfer->op != OP_COPY)
        cpu->run.digest = (cpu->run.digest * 31 + value_of(cpu, in[0])) * 31 + value_of(cpu, in[1]);
    cpu->locations[transfer->result] =
        op_evaluate(transfer->op, value_of(cpu, in[0]), value_of(cpu, in[1]), value_of(cpu, in[2]));
    cpu->is_foreign[transfer->result] = foreign;
}

static bool run_access(Cpu *cpu, const Transfer *transfer)
{
    uint32_t address = value_of(cpu, transfer->in[0]);
    uint32_t offset = address - STACK_START;
    bool on_stack = offset <= (uint32_t)ROUTINE_STACK_BYTES - transfer->bytes;
    if (is_foreign(cpu, transfer->in[0]) || (transfer->op == OP_STORE && !on_stack))
        return false;
    if (transfer->op == OP_STORE) {
        uint32_t data = GUINT32_TO_LE(value_of(cpu, transfer->in[1]));
        memcpy(cpu->stack + offset, &data, transfer->bytes);
        memset(cpu->is_own_byte + offset, !is_foreign(cpu, transfer->in[1]), transfer->bytes);
        return true;
    }
    uint32_t *result = &cpu->locations[transfer->result];
    cpu->is_foreign[transfer->result] =
        on_stack && memchr(cpu->is_own_byte + offset, false, transfer->bytes);
    if (!on_stack)
        return image_read_constant(cpu->image, address, transfer->bytes, result);
    uint32_t data = 0;
    memcpy(&data, cpu->stack + offset, transfer->bytes);
    *result = GUINT32_FROM_LE(data);
    return true;
}

static bool is_constant(const Cpu *cpu, Operand operand)
{
    return operand.kind != OPERAND_LOCATION || cpu->is_constant[operand.value];
}

/* Notes each constant at the point where it meets the arguments. A factor is left out: there the
 * "constant" is a quotient, which was put together from single bits. */
static void trace_constants(const Routine *routine, Cpu *cpu, const Transfer *transfer)
{
    unsigned count = op_has(transfer->op, OPF_PURE) ? op_arity(transfer->op) : 1;
    bool are_all_constant = true;
    for (unsigned i = 0; i < count; i++)
        are_all_constant &= is_constant(cpu, transfer->in[i]);
    for (unsigned i = 0; i < count && !are_all_constant && transfer->op != OP_MUL; i++)
        if (is_constant(cpu, transfer->in[i]))
            g_hash_table_add(routine->constants, GUINT_TO_POINTER(value_of(cpu, transfer->in[i])));
    if (transfer->op != OP_STORE)
        cpu->is_constant[transfer->result] = are_all_constant;
}

static bool run_transfers(const Routine *routine, Cpu *cpu, const Transfer *first,
                          const Transfer *end)
{
    for (const Transfer *transfer = first; transfer < end; transfer++) {
        trace_constants(routine, cpu, transfer);
        if (op_has(transfer->op, OPF_PURE))
            run_pure(cpu, transfer);
        else if (!run_access(cpu, transfer))
            return false;
    }
    return true;
}

/* As the library's wrappers do, to catch a divisor of 0. */
static bool only_tests_second_argument(const Cpu *cpu, const TransferList *list)
{
    bool is_comparison = (list->reads & ~LOCATIONS_FLAGS) == LOCATION_BIT(LOC_R0 + 1) &&
                         !(list->writes & ~(LOCATIONS_FLAGS | LOCATION_BIT(LOC_PC)));
    bool is_branch = !(list->reads & ~LOCATIONS_FLAGS) && list->writes == LOCATION_BIT(LOC_PC);
    return is_branch || (is_comparison && cpu->locations[LOC_R0 + 1] == cpu->second_argument);
}

static bool is_tail_call(const Routine *routine, const Instruction *instruction, CodeAddress target)
{
    if (instruction->flow != FLOW_JUMP && instruction->flow != FLOW_INDIRECT_JUMP)
        return false;
    const CodeFunction *function = code_function_at(routine->code, address_of_bytes(target));
    return function && function->entry == target;
}

static void follow_jump(const Routine *routine, Cpu *cpu, const Instruction *instruction)
{
    g_hash_table_add(routine->targets, GUINT_TO_POINTER(cpu->locations[LOC_PC]));
    cpu->tail_calls +=
        routine->restricts_wrappers && is_tail_call(routine, instruction, cpu->locations[LOC_PC]);
    if (instruction->flow == FLOW_RETURN) {
        cpu->has_had_return = true;
        cpu->returned = cpu->locations[LOC_R0];
    }
    if (flow_is_call(instruction->flow)) {
        cpu->delegations++;
        cpu->callee_return = cpu->locations[LOC_LR];
    } else if (address_of_bytes(cpu->locations[LOC_PC]) == address_of_bytes(cpu->callee_return)) {
        cpu->callee_return = 0;
    }
}

/* Sets *jumps if the instruction wrote pc. */
static bool run_instruction(const Routine *routine, Cpu *cpu, const Instruction *instruction,
                            bool *jumps)
{
    const TransferList *list = &instruction->transfers;
    if (!instruction->lifted || (list->reads | list->writes) & LOCATIONS_FLOAT ||
        !run_transfers(routine, cpu, list->items, list->items + list->guard_count) ||
        is_foreign(cpu, list->guard))
        return false;
    bool holds = value_of(cpu, list->guard);
    g_hash_table_add(routine->visited, GUINT_TO_POINTER(instruction->address));
    *jumps = holds && instruction->flow != FLOW_NEXT;
    return !holds ||
           run_transfers(routine, cpu, list->items + list->guard_count, list->items + list->count);
}

static void watch_callee(const Routine *routine, Cpu *cpu, const Instruction *instruction)
{
    RoutineRun *run = &cpu->run;
    bool was_in_callee = cpu->is_in_callee;
    cpu->is_in_callee =
        g_hash_table_contains(routine->callee, GUINT_TO_POINTER(instruction->address));
    if (cpu->is_in_callee && !was_in_callee) {
        run->entries++;
        run->entered_at = instruction->address;
        memcpy(run->handed, cpu->locations, sizeof run->handed);
    }
    if (!cpu->is_in_callee && run->entries && instruction->may_write & LOCATION_BIT(LOC_R0 + 1))
        run->writes_r1_after = true;
}

static bool run_until_return(const Routine *routine, Cpu *cpu)
{
    const Instruction *instruction = code_instruction(routine->code, routine->entry);
    for (unsigned count = 0; count < routine->most_instructions; count++) {
        bool jumps = false;
        cpu->is_restricted =
            routine->restricts_wrappers &&
            ((routine->is_wrapper && !cpu->callee_return) || cpu->tail_calls < routine->tail_calls);
        cpu->is_harmless =
            cpu->is_restricted && only_tests_second_argument(cpu, &instruction->transfers);
        if (routine->callee)
            watch_callee(routine, cpu, instruction);
        if (!run_instruction(routine, cpu, instruction, &jumps) ||
            (jumps && cpu->is_foreign[LOC_PC]))
            return false;
        if (jumps && address_of_bytes(cpu->locations[LOC_PC]) == RETURN_ADDRESS)
            return true;
        if (jumps)
            follow_jump(routine, cpu, instruction);
        instruction = jumps ? code_instruction(routine->code, cpu->locations[LOC_PC])
                            : code_next_instruction(routine->code, instruction);
    }
    return false;
}

bool routine_run(Routine *routine, uint32_t values[ROUTINE_WORDS], GRand *random)
{
    Cpu cpu = {.image = code_image(routine->code), .second_argument = values[1]};
    for (Location location = routine->arguments; location <= LOC_TLS; location++) {
        cpu.locations[location] =
            g_rand_int(random) & (LOCATION_BIT(location) & LOCATIONS_FLAGS ? 1 : UINT32_MAX);
        cpu.is_foreign[location] = location < LOC_SP || location > LOC_PC;
    }
    memcpy(cpu.locations, values, routine->arguments * sizeof *values);
    cpu.locations[LOC_SP] = STACK_START + ROUTINE_STACK_BYTES;
    cpu.locations[LOC_LR] = RETURN_ADDRESS;
    uint32_t before[LOC_TLS];
    memcpy(before, cpu.locations, sizeof before);
    if (!run_until_return(routine, &cpu) || memchr(cpu.is_foreign, true, routine->results) ||
        (routine->restricts_wrappers && cpu.delegations > 1))
        return false;
    routine->is_wrapper |= cpu.delegations > 0;
    routine->tail_calls = MAX(routine->tail_calls, cpu.tail_calls);
    routine->last = cpu.run;
    routine->last.r1 = cpu.locations[LOC_R0 + 1];
    routine->last.passes_result_on = cpu.has_had_return && cpu.returned == cpu.locations[LOC_R0];
    for (Location location = LOC_R0; location < LOC_TLS; location++)
        if (location != LOC_PC && cpu.locations[location] != before[location])
            routine->changed |= LOCATION_BIT(location);
    memcpy(values, cpu.locations, routine->results * sizeof *values);
    return !(routine->changed & (LOCATIONS_PRESERVED | LOCATION_BIT(LOC_SP)));
}

GArray *routine_sorted(GHashTable *set)
{
    GArray *members = ARRAY_OF(uint32_t);
    GHashTableIter rest;
    void *member = NULL;
    g_hash_table_iter_init(&rest, set);
    while (g_hash_table_iter_next(&rest, &member, NULL))
        APPEND(members, uint32_t, GPOINTER_TO_UINT(member));
    g_array_sort(members, addresses_compare);
    return members;
}
