#include "translator/analysis/execute.h"

#include "translator/analysis/inputs.h"
#include "translator/ir/fold.h"

#include <string.h>

/* One instruction under way. A rehearsal finds addresses and conditions, and changes no memory. */
typedef struct {
    Executor *executor;
    bool is_rehearsal;
    GArray *passed; /* set if guards are to be tested */
    NodeId failed;
    unsigned site;
    NodeId *locations;
} Run;

static NodeId value_of(const Run *run, Operand operand)
{
    const Executor *executor = run->executor;
    switch (operand.kind) {
    case OPERAND_CONSTANT: return graph_constant(executor->graph, operand.value);
    case OPERAND_ADDRESS:
        return inputs_run_time_address(executor->graph, executor->image, operand.value);
    case OPERAND_LOCATION: break;
    }
    return run->locations[operand.value];
}

static void assign(const Executor *executor, unsigned variable, NodeId value)
{
    NodeId *old = &executor->state[variable];
    *old = fold(executor->graph, OP_MUX, executor->guard, value, *old);
}

static NodeId access_slot(const Run *run, const StackSite *site, NodeId data)
{
    const Executor *executor = run->executor;
    Graph *graph = executor->graph;
    StackSpan span = AT(executor->stack->slots, Slot, site->slot)->span;
    NodeId content = executor->state[variable_of_slot(site->slot)];
    uint32_t shift = 8 * (uint32_t)(site->offset - span.start);
    uint32_t mask = bits_low_mask(8 * site->bytes);
    if (!site->is_store)
        return fold_with(graph, OP_AND, fold_with(graph, OP_SHR, content, shift), mask);

    uint32_t others = bits_low_mask(8 * (unsigned)(span.end - span.start)) & ~(mask << shift);
    NodeId field = fold_with(graph, OP_SHL, fold_with(graph, OP_AND, data, mask), shift);
    assign(executor, variable_of_slot(site->slot),
           fold_binary(graph, OP_OR, fold_with(graph, OP_AND, content, others), field));
    assign(executor, variable_of_dirty(site->slot), graph_constant(graph, 1));
    return NO_NODE;
}

static void fail_if(Run *run, NodeId violation)
{
    Executor *executor = run->executor;
    Graph *graph = executor->graph;
    NodeId fails = fold_binary(graph, OP_AND, executor->guard, violation);
    run->failed = fold_binary(graph, OP_OR, run->failed, fails);
    executor->reached = fold_binary(graph, OP_AND, executor->reached, fold_not(graph, fails));
}

static void test_guard(Run *run, unsigned site, NodeId address)
{
    Executor *executor = run->executor;
    Graph *graph = executor->graph;
    NodeId violation = guards_violation(executor->guards, graph, site, address);
    FOR_EACH (NodeId, known, run->passed)
        if (*known == violation)
            return;
    if (graph_is_constant(graph, executor->guard, 1))
        g_array_append_val(run->passed, violation);
    fail_if(run, violation);
}

static NodeId execute_access(Run *run, const Transfer *transfer)
{
    Executor *executor = run->executor;
    Graph *graph = executor->graph;
    unsigned site = run->site++;
    const StackSite *on_stack = &executor->stack->sites[site];
    bool is_store = transfer->op == OP_STORE;
    NodeId data = is_store ? value_of(run, transfer->in[1]) : NO_NODE;
    if (on_stack->slot != NO_VERTEX)
        return access_slot(run, on_stack, data);

    NodeId address = on_stack->offset == STACK_UNKNOWN
                         ? value_of(run, transfer->in[0])
                         : inputs_stack_address(graph, on_stack->offset);
    NodeId constant =
        is_store ? NO_NODE : inputs_literal(graph, executor->image, address, transfer->bytes);
    if (constant)
        return constant;
    if (run->passed)
        test_guard(run, site, address);
    if (is_store && run->is_rehearsal)
        return NO_NODE;

    executor->has_stored |= is_store;
    NodeId predicate = fold_binary(graph, OP_AND, executor->reached, executor->guard);
    return fold_access(graph, (Node){.op = transfer->op,
                                     .in = {address, predicate, NO_NODE, data},
                                     .bytes = transfer->bytes,
                                     .patient = executor->patient && !is_store,
                                     .optional = run->is_rehearsal,
                                     .hyperblock = executor->hyperblock,
                                     .site = site});
}

static NodeId execute_operator(const Run *run, const Transfer *transfer)
{
    const Executor *executor = run->executor;
    Node node = {.op = transfer->op, .number = transfer->number, .bytes = transfer->bytes};
    for (unsigned i = 0; i < op_arity(transfer->op); i++)
        node.in[i] = value_of(run, transfer->in[i]);
    if (transfer->op == OP_UDIV || transfer->op == OP_SDIV)
        node.in[2] = fold_binary(executor->graph, OP_AND, executor->reached, executor->guard);
    return fold_node(executor->graph, node);
}

static void execute_transfers(Run *run, const Transfer *first, const Transfer *end)
{
    for (const Transfer *transfer = first; transfer < end; transfer++) {
        NodeId result = op_has(transfer->op, OPF_ACCESS) ? execute_access(run, transfer)
                                                         : execute_operator(run, transfer);
        if (transfer->op != OP_STORE)
            run->locations[transfer->result] = result;
    }
}

static void execute_instruction(Run *run, const Instruction *instruction, bool is_conditional)
{
    Executor *executor = run->executor;
    const TransferList *list = &instruction->transfers;
    NodeId locations[LOCATION_LIMIT] = {0};
    memcpy(locations, executor->state, LOC_TEMPORARY * sizeof *locations);
    run->locations = locations;
    executor->graph->origin = instruction->address;

    execute_transfers(run, list->items, list->items + list->guard_count);
    executor->guard =
        is_conditional ? value_of(run, list->guard) : graph_constant(executor->graph, 1);
    execute_transfers(run, list->items + list->guard_count, list->items + list->count);
    if (run->passed)
        fail_if(run, value_of(run, list->doubt));
    for (LocationSet rest = list->writes & ~LOCATION_BIT(LOC_PC); rest; rest &= rest - 1)
        assign(executor, locations_first(rest), locations[locations_first(rest)]);
    executor->state[LOC_PC] = locations[LOC_PC];
    run->locations = NULL;
}

static void run_step(Run *run, const Step *step)
{
    run->site = step->first_site;
    for (unsigned i = 0; i < step_length(step); i++)
        execute_instruction(run, step->statement.instructions[i], step_is_conditional(step, i));
}

/* Leaves the state as it was, but for pc. */
static void rehearse(Run *run, const Step *step)
{
    Executor *executor = run->executor;
    NodeId *state = executor->state;
    g_autofree NodeId *scratch =
        g_memdup2(state, variable_of_slot(executor->stack->slots->len) * sizeof *state);
    run->is_rehearsal = true;
    executor->state = scratch;
    run_step(run, step);
    executor->state = state;
    state[LOC_PC] = scratch[LOC_PC];
}

void execute_step(Executor *executor, const Step *step)
{
    if (step->mode == STEP_PROBE)
        rehearse(&(Run){.executor = executor}, step);
    else
        run_step(&(Run){.executor = executor}, step);
}

NodeId execute_guards(Executor *executor, const Step *step, GArray *passed)
{
    Run run = {
        .executor = executor, .passed = passed, .failed = graph_constant(executor->graph, 0)};
    if (executor->guards && (step_site_count(step) || step_has_doubt(step)))
        rehearse(&run, step);
    return run.failed;
}
