#include "translator/arm/lifter.h"

Operand lifter_register(const Lifter *lifter, unsigned number)
{
    if (number != LOC_PC)
        return location(number);
    return link_address(address_of_bytes(lifter->instruction.address) + (in_thumb(lifter) ? 4 : 8));
}

Operand lifter_base(const Lifter *lifter, unsigned number)
{
    Operand base = lifter_register(lifter, number);
    return number == LOC_PC ? link_address(base.value & ~3U) : base;
}

static void append(Lifter *lifter, Transfer transfer)
{
    TransferList *list = &lifter->instruction.transfers;
    g_assert(list->count < MAX_TRANSFERS);
    list->items[list->count++] = transfer;
}

static Operand append_value(Lifter *lifter, Transfer transfer)
{
    transfer.result = lifter->instruction.transfers.location_count++;
    append(lifter, transfer);
    return location(transfer.result);
}

static bool leaves_unchanged(Op op, uint32_t right_operand)
{
    switch (op) {
    case OP_ADD:
    case OP_SUB:
    case OP_OR:
    case OP_XOR:
    case OP_SHL:
    case OP_SHR:
    case OP_SAR:
    case OP_ROR: return right_operand == 0;
    case OP_AND: return right_operand == UINT32_MAX;
    default: return false;
    }
}

Operand emit(Lifter *lifter, Op op, Operand a, Operand b)
{
    if (a.kind == OPERAND_CONSTANT && op_has(op, OPF_COMMUTES)) {
        Operand other = b;
        b = a;
        a = other;
    }
    if (b.kind == OPERAND_CONSTANT) {
        bool moves_address = a.kind == OPERAND_ADDRESS && (op == OP_ADD || op == OP_SUB);
        if (a.kind == OPERAND_CONSTANT || moves_address)
            return (Operand){a.kind, op_evaluate(op, a.value, b.value, 0)};
        if (leaves_unchanged(op, b.value))
            return a;
    }
    return append_value(lifter, (Transfer){.op = op, .in = {a, b}});
}

Operand emit_constant(Lifter *lifter, Op op, Operand a, uint32_t b)
{
    return emit(lifter, op, a, constant(b));
}

Operand emit_mux(Lifter *lifter, Operand predicate, Operand if_true, Operand if_false)
{
    return append_value(lifter, (Transfer){.op = OP_MUX, .in = {predicate, if_true, if_false}});
}

Operand emit_not(Lifter *lifter, Operand predicate)
{
    return emit_constant(lifter, OP_XOR, predicate, 1);
}

Operand emit_is_negative(Lifter *lifter, Operand word)
{
    return emit_constant(lifter, OP_SLT, word, 0);
}

Operand emit_bit_field(Lifter *lifter, Operand word, unsigned lowest, unsigned width,
                       bool is_signed)
{
    if (is_signed) {
        Operand raised = emit_constant(lifter, OP_SHL, word, 32 - lowest - width);
        return emit_constant(lifter, OP_SAR, raised, 32 - width);
    }
    Operand lowered = emit_constant(lifter, OP_SHR, word, lowest);
    return lowest + width == 32 ? lowered
                                : emit_constant(lifter, OP_AND, lowered, (1U << width) - 1);
}

Operand emit_load(Lifter *lifter, Operand address, unsigned bytes)
{
    return append_value(lifter, (Transfer){.op = OP_LOAD, .bytes = bytes, .in = {address}});
}

void emit_store(Lifter *lifter, Operand address, Operand data, unsigned bytes)
{
    append(lifter, (Transfer){.op = OP_STORE, .bytes = bytes, .in = {address, data}});
}

Wide emit_float(Lifter *lifter, FloatOperation operation, const Wide *operands)
{
    Transfer transfer = {.op = float_op_for(operation.kind),
                         .bytes = operation.is_double ? 8 : 4,
                         .number = operation.fraction_bits};
    for (unsigned i = 0; i < op_arity(transfer.op); i++)
        transfer.in[i] = i % 2 ? operands[i / 2].high : operands[i / 2].low;
    Wide result = {append_value(lifter, transfer), constant(0)};
    if (float_op_yields_double(operation))
        result.high = emit_constant(lifter, OP_HIGH, result.low, 0);
    return result;
}

void emit_write(Lifter *lifter, unsigned destination, Operand value)
{
    lifter->assigned[destination] = value;
    lifter->instruction.transfers.writes |= LOCATION_BIT(destination);
}

void emit_write_pc(Lifter *lifter, Flow flow, Operand target)
{
    Instruction *instruction = &lifter->instruction;
    refuse_if(lifter, instruction->in_it_block && instruction->next_it_state);
    instruction->flow = flow;
    if (flow == FLOW_JUMP || flow == FLOW_CALL)
        instruction->target = target.value;
    emit_write(lifter, LOC_PC, target);
}

void emit_guard(Lifter *lifter, Operand predicate)
{
    TransferList *list = &lifter->instruction.transfers;
    list->guard = predicate;
    list->guard_count = list->count;
    lifter->instruction.conditional = predicate.kind != OPERAND_CONSTANT;
}

void emit_doubt(Lifter *lifter, Operand predicate)
{
    lifter->instruction.transfers.doubt = predicate;
}

void lifter_leave_unlifted(Lifter *lifter, LocationSet reads, LocationSet may_write)
{
    lifter->instruction.lifted = false;
    lifter->instruction.transfers.reads = reads & ~LOCATION_BIT(LOC_PC);
    lifter->instruction.may_write = may_write;
}

/* The conditions come in pairs, of which the odd one is the negation. */
static Operand emit_condition(Lifter *lifter, unsigned condition)
{
    enum { EQ, CS, MI, VS, HI, GE, GT };
    Operand holds;
    switch (condition / 2) {
    case EQ: holds = location(LOC_Z); break;
    case CS: holds = location(LOC_C); break;
    case MI: holds = location(LOC_N); break;
    case VS: holds = location(LOC_V); break;
    case HI:
        holds = emit(lifter, OP_AND, location(LOC_C), emit_not(lifter, location(LOC_Z)));
        break;
    case GE:
    case GT:
        holds = emit(lifter, OP_XOR, location(LOC_N), location(LOC_V));
        if (condition / 2 == GT)
            holds = emit(lifter, OP_OR, holds, location(LOC_Z));
        return condition % 2 ? holds : emit_not(lifter, holds);
    default: return constant(1);
    }
    return condition % 2 ? emit_not(lifter, holds) : holds;
}

static bool names(Operand operand, unsigned which)
{
    return operand.kind == OPERAND_LOCATION && operand.value == which;
}

static LocationSet set_of(Operand operand)
{
    bool named = operand.kind == OPERAND_LOCATION && operand.value < LOC_TEMPORARY;
    return named ? LOCATION_BIT(operand.value) : 0;
}

static LocationSet reads_of(const Transfer *transfer)
{
    LocationSet reads = 0;
    for (unsigned i = 0; i < MAX_OPERANDS; i++)
        reads |= set_of(transfer->in[i]);
    return reads;
}

/* Lets the transfer that computes a temporary write the destination itself, if nothing after it
 * needs the destination's old value. That halves the length of a typical list. */
static bool compute_in_place(Lifter *lifter, unsigned destination, unsigned temporary)
{
    TransferList *list = &lifter->instruction.transfers;
    Transfer *end = list->items + list->count;
    Transfer *source = end - 1;
    for (; source->result != temporary; source--) {
        if (reads_of(source) & LOCATION_BIT(destination))
            return false;
    }
    source->result = destination;
    for (Transfer *user = source + 1; user < end; user++) {
        for (size_t i = 0; i < G_N_ELEMENTS(user->in); i++) {
            if (names(user->in[i], temporary))
                user->in[i] = location(destination);
        }
    }
    for (LocationSet rest = list->writes; rest; rest &= rest - 1) {
        if (names(lifter->assigned[locations_first(rest)], temporary))
            lifter->assigned[locations_first(rest)] = location(destination);
    }
    return true;
}

static void append_copy(Lifter *lifter, unsigned destination, Operand value)
{
    append(lifter, (Transfer){.op = OP_COPY, .result = destination, .in = {value}});
}

/* Turns the simultaneous assignments into a sequence. The write to pc comes last. */
static void commit_assignments(Lifter *lifter)
{
    TransferList *list = &lifter->instruction.transfers;
    for (LocationSet rest = list->writes; rest; rest &= rest - 1) {
        Operand *value = &lifter->assigned[locations_first(rest)];
        list->reads |= set_of(*value);
        if (set_of(*value) & list->writes)
            *value = append_value(lifter, (Transfer){.op = OP_COPY, .in = {*value}});
    }
    for (LocationSet rest = list->writes & ~LOCATION_BIT(LOC_PC); rest; rest &= rest - 1) {
        unsigned destination = locations_first(rest);
        Operand value = lifter->assigned[destination];
        bool computed = value.kind == OPERAND_LOCATION && value.value >= LOC_TEMPORARY;
        if (!computed || !compute_in_place(lifter, destination, value.value))
            append_copy(lifter, destination, value);
    }
    if (list->writes & LOCATION_BIT(LOC_PC))
        append_copy(lifter, LOC_PC, lifter->assigned[LOC_PC]);
}

void lifter_begin(Lifter *lifter)
{
    Instruction *instruction = &lifter->instruction;
    instruction->transfers =
        (TransferList){.items = lifter->items, .location_count = LOC_TEMPORARY};
    instruction->lifted = true;
    lifter->refused = false;
    emit_guard(lifter, emit_condition(lifter, instruction->condition));
}

bool lifter_finish(Lifter *lifter)
{
    Instruction *instruction = &lifter->instruction;
    TransferList *list = &instruction->transfers;
    if (lifter->refused)
        return false;

    list->reads |= set_of(list->guard);
    for (unsigned i = 0; i < list->count; i++)
        list->reads |= reads_of(&list->items[i]);
    if (instruction->lifted) {
        commit_assignments(lifter);
        instruction->may_write = list->writes;
    } else {
        *list = (TransferList){.items = lifter->items,
                               .guard = constant(1),
                               .location_count = LOC_TEMPORARY,
                               .reads = list->reads};
    }
    return true;
}

bool lifter_run(Lifter *lifter, const Form *form, const Fields *fields)
{
    lifter_begin(lifter);
    form->lift(lifter, fields);
    return lifter_finish(lifter);
}
