#include "translator/ir/interpret.h"

struct Interpreter {
    const Graph *graph;
    GraphMemory memory;
    GPtrArray *members;  /* by hyperblock: its nodes (NodeId) but the mus, operands first */
    uint32_t *values;    /* by node */
    FloatResult *floats; /* by floating-point node */
    uint32_t *sent;      /* by mu: etas all read before any of them writes */
    unsigned hyperblock, exit;
    InterpreterState state;
};

static void list_member(const Interpreter *interpreter, NodeId id, unsigned hyperblock,
                        bool *listed)
{
    const Node *node = graph_node(interpreter->graph, id);
    if (node->hyperblock != hyperblock || node_is_mu(node) || listed[id])
        return;
    listed[id] = true;
    for (unsigned i = 0; i < op_arity(node->op); i++)
        list_member(interpreter, node->in[i], hyperblock, listed);
    g_array_append_val(interpreter->members->pdata[hyperblock], id);
}

Interpreter *interpreter_new(const Graph *graph, GraphMemory memory)
{
    Interpreter *interpreter = g_new(Interpreter, 1);
    *interpreter = (Interpreter){
        .graph = graph,
        .memory = memory,
        .members = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .values = g_new0(uint32_t, graph->node_count),
        .floats = g_new0(FloatResult, graph->node_count),
        .sent = g_new0(uint32_t, graph->node_count),
    };
    for (unsigned h = 0; h < graph->hyperblocks->len; h++)
        g_ptr_array_add(interpreter->members, ARRAY_OF(NodeId));
    g_autofree bool *listed = g_new0(bool, graph->node_count);
    for (NodeId id = graph->node_count - 1; id > 0; id--) {
        const Node *node = graph_node(graph, id);
        if (node->op == OP_CONST)
            interpreter->values[id] = node->number;
        if (node->hyperblock != NO_VERTEX)
            list_member(interpreter, id, node->hyperblock, listed);
    }
    return interpreter;
}

void interpreter_free(Interpreter *interpreter)
{
    g_ptr_array_unref(interpreter->members);
    g_free(interpreter->values);
    g_free(interpreter->floats);
    g_free(interpreter->sent);
    g_free(interpreter);
}

void interpreter_start(Interpreter *interpreter, uint32_t sp)
{
    FOR_EACH_NODE (id, interpreter->graph)
        if (graph_node(interpreter->graph, id)->op == OP_REGISTER)
            interpreter->values[id] = sp;
    interpreter->hyperblock = 0;
    interpreter->state = INTERPRETER_RUNNING;
}

static uint32_t access_memory(Interpreter *interpreter, const Node *node, const uint32_t *in)
{
    const GraphMemory *memory = &interpreter->memory;
    uint32_t address = in[IN_ADDRESS] + node->number;
    uint32_t value = 0;
    if (!in[IN_PREDICATE] || interpreter->state != INTERPRETER_RUNNING)
        return 0;
    if (node->op == OP_LOAD ? !memory->load(memory->data, address, node->bytes, &value)
                            : !memory->store(memory->data, address, node->bytes, in[IN_DATA]))
        interpreter->state = INTERPRETER_FAULTED;
    return value;
}

static void evaluate(Interpreter *interpreter, NodeId id)
{
    const Node *node = graph_node(interpreter->graph, id);
    uint32_t in[MAX_OPERANDS];
    for (unsigned i = 0; i < MAX_OPERANDS; i++)
        in[i] = interpreter->values[node->in[i]];
    if (op_has(node->op, OPF_PURE)) {
        interpreter->values[id] = op_evaluate(node->op, in[0], in[1], in[2]);
    } else if (op_has(node->op, OPF_FLOAT)) {
        interpreter->floats[id] = float_op_evaluate(node_float_operation(node), in);
        interpreter->values[id] = float_op_word(node->op, interpreter->floats[id]);
    } else if (op_has(node->op, OPF_PART)) {
        interpreter->values[id] = float_op_word(node->op, interpreter->floats[node->in[0]]);
    } else if (op_has(node->op, OPF_ACCESS)) {
        interpreter->values[id] = access_memory(interpreter, node, in);
    } else if (node->op == OP_FINISH && interpreter->state == INTERPRETER_RUNNING) {
        interpreter->state = INTERPRETER_FINISHED;
        interpreter->exit = in[0];
    }
}

static void take_branch(Interpreter *interpreter)
{
    const Branch *taken = NULL;
    unsigned possible = 0;
    FOR_EACH (Branch, branch,
              graph_hyperblock(interpreter->graph, interpreter->hyperblock)->branches) {
        if (interpreter->values[branch->predicate]) {
            taken = branch;
            possible++;
        }
    }
    if (possible != 1) {
        interpreter->state = INTERPRETER_STUCK;
        return;
    }
    FOR_EACH (Eta, eta, taken->etas)
        interpreter->sent[eta->mu] = interpreter->values[eta->value];
    FOR_EACH (Eta, eta, taken->etas)
        interpreter->values[eta->mu] = interpreter->sent[eta->mu];
    interpreter->hyperblock = taken->target;
}

InterpreterState interpreter_iterate(Interpreter *interpreter)
{
    const GArray *members = interpreter->members->pdata[interpreter->hyperblock];
    FOR_EACH (NodeId, id, members)
        evaluate(interpreter, *id);
    if (interpreter->state == INTERPRETER_RUNNING)
        take_branch(interpreter);
    return interpreter->state;
}

unsigned interpreter_exit(const Interpreter *interpreter)
{
    return interpreter->exit;
}
