#include "hls/veal/outcomes.h"

#include "hls/veal/pace.h"
#include "hls/veal/table.h"
#include "translator/ir/fold.h"

typedef struct {
    Induction *induction;
    const GArray *arguments;
} Ending;

/* At least one iteration is done, or the CPU would not ask. */
static NodeId final_value(void *data, NodeId mu)
{
    const Ending *ending = data;
    Graph *graph = induction_graph(ending->induction);
    Progression progression;
    if (!pace_progression(ending->induction, mu, &progression))
        return graph_leaf(graph, OP_SLACK, table_word_of(ending->arguments, mu));
    return progression.later ? progression.later
                             : progression_after(graph, progression,
                                                 graph_leaf(graph, OP_SLACK, VEAL_BLOCK_DONE));
}

GArray *outcomes_find(Induction *induction, const GArray *arguments)
{
    Graph *graph = induction_graph(induction);
    Ending ending = {induction, arguments};
    GArray *outcomes = ARRAY_OF(Outcome);
    FOR_EACH (NodeId, id, graph_hyperblock(graph, LOOP_HYPERBLOCK + 1)->effects) {
        const Node *node = graph_node(graph, *id);
        if (node->op == OP_OUTPUT) {
            APPEND(outcomes, Outcome,
                   {fold_substitute(graph, node->in[0], final_value, &ending),
                    graph_constant(graph, 1), 4, false, (int32_t)node->number});
        } else if (node->op == OP_STORE) {
            APPEND(outcomes, Outcome,
                   {fold_substitute(graph, node->in[IN_DATA], final_value, &ending),
                    fold_substitute(graph, node->in[IN_PREDICATE], final_value, &ending),
                    node->bytes, true, (int32_t)induction_address(induction, node).constant});
        }
    }
    return outcomes;
}
