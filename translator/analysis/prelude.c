/* Values are nodes of a scratch graph. Equal nodes are shared, so paths agree on a value if they
 * have the same node for it. Where they do not, or nothing is known, it is a fresh leaf. */
#include "translator/analysis/prelude.h"

#include "translator/analysis/induction.h"
#include "translator/analysis/inputs.h"
#include "translator/ir/fold.h"

#include <string.h>

enum {
    STACK_WORDS = 128,
    VARIABLES = LOC_PC + STACK_WORDS,
    MAX_INSTRUCTIONS = 4096,
    MAX_PASSES = 6
};

/* Registers, then the stack words in the order in which they were first seen. */
typedef struct {
    NodeId values[VARIABLES];
} State;

struct Prelude {
    Code *code;
    const GArray *addresses; /* of the function's instructions; vertex n + 1 is instruction n */
    Graph *graph;
    Induction *induction;
    GArray *words; /* NodeId: their addresses */
    State at_entry;
};

static NodeId fresh(const Prelude *prelude, unsigned vertex, unsigned variable, bool at_join)
{
    unsigned number = (2 * vertex + at_join) * (VARIABLES + 1) + variable;
    return graph_leaf(prelude->graph, OP_SLACK, number);
}

/* VARIABLES if the address is not that of a stack word. */
static unsigned variable_at(Prelude *prelude, NodeId address)
{
    NodeId offset = fold_binary(prelude->graph, OP_SUB, address, fresh(prelude, 0, LOC_SP, false));
    if (graph_node(prelude->graph, offset)->op != OP_CONST)
        return VARIABLES;
    for (unsigned i = 0; i < prelude->words->len; i++)
        if (*AT(prelude->words, NodeId, i) == address)
            return LOC_PC + i;
    if (prelude->words->len == STACK_WORDS)
        return VARIABLES;
    g_array_append_val(prelude->words, address);
    return LOC_PC + prelude->words->len - 1;
}

static NodeId operand_value(const Prelude *prelude, Operand operand, const NodeId *locations)
{
    if (operand.kind == OPERAND_ADDRESS)
        return inputs_run_time_address(prelude->graph, code_image(prelude->code), operand.value);
    if (operand.kind == OPERAND_CONSTANT)
        return graph_constant(prelude->graph, operand.value);
    return locations[operand.value];
}

/* NO_NODE stands for a result that is not followed. */
static NodeId run_transfer(Prelude *prelude, State *state, const Transfer *transfer,
                           const NodeId *locations, unsigned vertex)
{
    NodeId a = operand_value(prelude, transfer->in[0], locations);
    NodeId b = operand_value(prelude, transfer->in[1], locations);
    if (!a)
        return NO_NODE;
    if (!op_has(transfer->op, OPF_ACCESS)) {
        bool is_followed = transfer->op == OP_COPY ||
                           (b && op_has(transfer->op, OPF_PURE) && op_arity(transfer->op) == 2);
        return is_followed ? fold_binary(prelude->graph, transfer->op, a, b) : NO_NODE;
    }
    unsigned word = transfer->bytes == 4 ? variable_at(prelude, a) : VARIABLES;
    if (word < VARIABLES && transfer->op == OP_STORE)
        state->values[word] = b ? b : fresh(prelude, vertex, word, false);
    if (word < VARIABLES)
        return state->values[word];
    return inputs_literal(prelude->graph, code_image(prelude->code), a, transfer->bytes);
}

static const Instruction *instruction_at(const Prelude *prelude, unsigned vertex)
{
    return code_instruction(prelude->code, *AT(prelude->addresses, CodeAddress, vertex - 1));
}

static void run_instruction(Prelude *prelude, State *state, unsigned vertex)
{
    const Instruction *instruction = instruction_at(prelude, vertex);
    const TransferList *list = &instruction->transfers;
    bool calls = flow_is_call(instruction->flow);
    if (instruction->flow != FLOW_NEXT && !calls)
        return;

    State before = *state;
    NodeId locations[LOCATION_LIMIT] = {0};
    memcpy(locations, state->values, LOC_PC * sizeof *locations);
    for (const Transfer *transfer = list->items; transfer < list->items + list->count; transfer++) {
        NodeId result = run_transfer(prelude, state, transfer, locations, vertex);
        if (transfer->op != OP_STORE)
            locations[transfer->result] = result;
    }
    LocationSet lost =
        calls ? LOCATIONS_SCRATCH : (instruction->lifted ? 0 : instruction->may_write);
    for (unsigned r = 0; r < LOC_PC; r++)
        state->values[r] = locations[r] && !(lost & LOCATION_BIT(r))
                               ? locations[r]
                               : fresh(prelude, vertex, r, false);
    /* A conditional epilogue leaves nothing behind on the path that goes on. */
    if (instruction->conditional && state->values[LOC_SP] != before.values[LOC_SP])
        *state = before;
    for (unsigned v = 0; instruction->conditional && v < VARIABLES; v++)
        if (state->values[v] != before.values[v])
            state->values[v] = fresh(prelude, vertex, v, false);
}

static void add_edge(const Prelude *prelude, Shape *shape, unsigned from, CodeAddress to)
{
    unsigned index = 0;
    if (code_find(prelude->addresses, to, &index))
        shape_add_edge(shape, from, index + 1);
}

static Shape *shape_of_function(const Prelude *prelude, CodeAddress entry)
{
    Shape *shape = shape_new(prelude->addresses->len + 1);
    add_edge(prelude, shape, 0, entry);
    for (unsigned vertex = 1; vertex < shape->count; vertex++) {
        const Instruction *instruction = instruction_at(prelude, vertex);
        Flow flow = instruction->flow;
        if (flow == FLOW_NEXT || instruction->conditional ||
            (flow_is_call(flow) && code_call_returns(prelude->code, instruction)))
            add_edge(prelude, shape, vertex, instruction_end(instruction));
        if (flow == FLOW_JUMP)
            add_edge(prelude, shape, vertex, instruction->target);
        if (flow == FLOW_INDIRECT_JUMP || flow == FLOW_CALL)
            FOR_EACH (CodeAddress, target, code_jump_targets(prelude->code, instruction->address))
                add_edge(prelude, shape, vertex, *target);
    }
    shape_analyse(shape);
    return shape;
}

static State meet_forward(const Prelude *prelude, const Shape *shape, const State *after,
                          unsigned vertex)
{
    State met = {{0}};
    FOR_EACH (unsigned, from, shape->vertices[vertex].predecessors) {
        for (unsigned v = 0; !shape_goes_back(shape, *from, vertex) && v < VARIABLES; v++) {
            NodeId value = after[*from].values[v];
            met.values[v] =
                !met.values[v] || met.values[v] == value ? value : fresh(prelude, vertex, v, true);
        }
    }
    return met;
}

/* What came back changed from the last pass varies in the loop. Returns whether that is news. */
static bool meet_back(const Prelude *prelude, const Shape *shape, const State *after,
                      unsigned vertex, const State *last, State *met)
{
    bool is_news = false;
    FOR_EACH (unsigned, from, shape->vertices[vertex].predecessors) {
        for (unsigned v = 0; shape_goes_back(shape, *from, vertex) && v < VARIABLES; v++) {
            NodeId varying = fresh(prelude, vertex, v, true);
            if (after[*from].values[v] != last->values[v] || last->values[v] == varying) {
                is_news |= last->values[v] != varying;
                met->values[v] = varying;
            }
        }
    }
    return is_news;
}

static void run_function(Prelude *prelude, const Shape *shape, unsigned header)
{
    g_autofree State *before = g_new0(State, shape->count);
    g_autofree State *after = g_new0(State, shape->count);
    after[0] = prelude->at_entry;
    bool is_news = true;
    for (unsigned pass = 0; is_news && pass < MAX_PASSES; pass++) {
        is_news = pass == 0;
        FOR_EACH (unsigned, vertex, shape->order) {
            if (*vertex == 0)
                continue;
            State met = meet_forward(prelude, shape, after, *vertex);
            is_news |= meet_back(prelude, shape, after, *vertex, &before[*vertex], &met);
            before[*vertex] = after[*vertex] = met;
            run_instruction(prelude, &after[*vertex], *vertex);
        }
    }
    if (!is_news && shape->vertices[header].rank != NO_VERTEX)
        prelude->at_entry = meet_forward(prelude, shape, after, header);
}

Prelude *prelude_new(Code *code, CodeAddress header)
{
    const CodeFunction *function = code_function_at(code, header);
    Prelude *prelude = g_new0(Prelude, 1);
    prelude->code = code;
    prelude->graph = graph_new();
    graph_add_hyperblock(prelude->graph, header);
    prelude->induction = induction_new(prelude->graph);
    prelude->words = ARRAY_OF(NodeId);
    for (unsigned v = 0; v < VARIABLES; v++)
        prelude->at_entry.values[v] = fresh(prelude, 0, v, false);

    unsigned index = 0;
    if (function && function->instructions->len <= MAX_INSTRUCTIONS &&
        code_find(function->instructions, header, &index)) {
        prelude->addresses = function->instructions;
        g_autoptr(Shape) shape = shape_of_function(prelude, function->entry);
        run_function(prelude, shape, index + 1);
    }
    return prelude;
}

void prelude_free(Prelude *prelude)
{
    g_array_unref(prelude->words);
    induction_free(prelude->induction);
    graph_free(prelude->graph);
    g_free(prelude);
}

Linear prelude_value(Prelude *prelude, bool is_slot, int32_t number)
{
    const NodeId *values = prelude->at_entry.values;
    unsigned variable = is_slot ? variable_at(prelude, fold_with(prelude->graph, OP_ADD,
                                                                 values[LOC_SP], (uint32_t)number))
                                : (unsigned)number;
    if (variable == VARIABLES)
        return linear_of_atom(graph_leaf(prelude->graph, OP_SLOT, (uint32_t)number));
    return induction_form(prelude->induction, values[variable], 0);
}

NodeId prelude_bias(const Prelude *prelude)
{
    return graph_leaf(prelude->graph, OP_BIAS, 0);
}
