#include "translator/analysis/statement.h"

Statement statement_at(Code *code, CodeAddress address)
{
    Statement statement = {{code_instruction(code, address)}, 1};
    while (statement.count <= statement.instructions[0]->it_length) {
        const Instruction *next = code_instruction(code, statement_next(&statement));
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
    return statement_last(statement)->address + statement_last(statement)->size;
}

const Instruction *statement_obstacle(const Statement *statement)
{
    /* A jump into an IT block runs its tail without the conditions that it was decoded with. */
    if (statement->instructions[0]->in_it_block)
        return statement->instructions[0];

    bool has_stored = false;
    for (unsigned i = 0; i < statement->count; i++) {
        const Instruction *instruction = statement->instructions[i];
        if (!instruction->lifted || (instruction->flow != FLOW_NEXT && i + 1 < statement->count))
            return instruction;
        /* A probe leaves out the stores, so it could load a stale address or condition. */
        for (unsigned t = 0; t < instruction->transfers.count; t++) {
            Op op = instruction->transfers.items[t].op;
            if (op == OP_LOAD && has_stored && i + 1 < statement->count)
                return instruction;
            if (op == OP_LOAD && has_stored && instruction->flow != FLOW_NEXT)
                return instruction;
            has_stored |= op == OP_STORE;
        }
    }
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

bool step_is_conditional(const Step *step, unsigned instruction)
{
    bool known = step->mode == STEP_TAKEN && instruction + 1 == step->statement.count;
    return step->statement.instructions[instruction]->conditional && !known;
}
