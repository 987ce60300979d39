#include "translator/analysis/statement.h"

Statement statement_at(Code *code, CodeAddress address)
{
    Statement statement = {{code_instruction(code, address)}, 1};
    while (statement.count <= statement.instructions[0]->it_length) {
        const Instruction *next = code_next_instruction(code, statement_last(&statement));
        statement.instructions[statement.count++] = next;
    }
    return statement;
}

CodeAddress statement_address(const Statement *statement)
{
    return statement->instructions[0]->address;
}

const Instruction *statement_last(const Statement *statement)
{
    return statement->instructions[statement->count - 1];
}

CodeAddress statement_next(const Statement *statement)
{
    return instruction_end(statement_last(statement));
}

static bool is_stale(Operand operand, const bool *stale)
{
    return operand.kind == OPERAND_LOCATION && stale[operand.value];
}

/* A probe leaves out the stores, so what it loads after one may be stale. Follows such values, and
 * says whether one reaches a condition, an address or pc, which are what probes are for. */
static bool misleads_probe(const TransferList *list, bool *has_stored, bool *stale)
{
    bool misleads = false;
    for (unsigned t = 0; t < list->count; t++) {
        const Transfer *transfer = &list->items[t];
        bool result = transfer->op == OP_LOAD && *has_stored;
        if (op_has(transfer->op, OPF_ACCESS))
            misleads |= is_stale(transfer->in[0], stale);
        for (unsigned i = 0; op_has(transfer->op, OPF_COMPUTES) && i < op_arity(transfer->op); i++)
            result |= is_stale(transfer->in[i], stale);
        *has_stored |= transfer->op == OP_STORE;
        if (transfer->op != OP_STORE)
            stale[transfer->result] |= result;
    }
    return misleads || stale[LOC_PC] || is_stale(list->guard, stale) ||
           is_stale(list->doubt, stale);
}

const Instruction *statement_obstacle(const Statement *statement)
{
    /* A jump into an IT block runs its tail without the conditions that it was decoded with. */
    if (statement->instructions[0]->in_it_block)
        return statement->instructions[0];

    for (unsigned i = 0; i < statement->count; i++) {
        const Instruction *instruction = statement->instructions[i];
        if (!instruction->lifted || (instruction->flow != FLOW_NEXT && i + 1 < statement->count))
            return instruction;
    }
    if (statement->count == 1)
        return NULL;

    bool has_stored = false;
    bool stale[LOCATION_LIMIT] = {false};
    for (unsigned i = 0; i < statement->count; i++)
        if (misleads_probe(&statement->instructions[i]->transfers, &has_stored, stale))
            return statement->instructions[i];
    return NULL;
}

unsigned step_length(const Step *step)
{
    return step->statement.count - (step->mode == STEP_SKIPPED);
}

unsigned step_site_count(const Step *step)
{
    unsigned count = 0;
    for (unsigned i = 0; i < step_length(step); i++) {
        const TransferList *list = &step->statement.instructions[i]->transfers;
        for (unsigned t = 0; t < list->count; t++)
            count += op_has(list->items[t].op, OPF_ACCESS);
    }
    return count;
}

bool step_has_doubt(const Step *step)
{
    for (unsigned i = 0; i < step_length(step); i++)
        if (step->statement.instructions[i]->transfers.doubt.kind == OPERAND_LOCATION)
            return true;
    return false;
}

bool step_is_conditional(const Step *step, unsigned instruction)
{
    bool known = step->mode == STEP_TAKEN && instruction + 1 == step->statement.count;
    return step->statement.instructions[instruction]->conditional && !known;
}
