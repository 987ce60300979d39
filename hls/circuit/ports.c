#include "hls/circuit/ports.h"

typedef struct {
    const Timetable *timetable;
    uint8_t *ports;
    uint8_t *as_address, *as_data; /* by node: the set of ports that it already feeds */
} Assigner;

static unsigned best_port(const Assigner *assigner, const Node *access, unsigned free_ports)
{
    unsigned best = 0;
    unsigned best_score = 0;
    for (unsigned port = 0; port < SHELL_PORTS; port++) {
        unsigned bit = 1U << port;
        unsigned score = 1 + (assigner->as_address[access->in[IN_ADDRESS]] & bit ? 2 : 0) +
                         (access->op == OP_STORE && assigner->as_data[access->in[IN_DATA]] & bit);
        if (free_ports & bit && score > best_score) {
            best = port;
            best_score = score;
        }
    }
    g_assert(best_score);
    return best;
}

/* The stores of one step keep their ports between them, and take them in program order. */
static void sort_stores(Assigner *assigner, const GArray *effects)
{
    const Graph *graph = assigner->timetable->graph;
    const Timing *timings = assigner->timetable->timings;
    uint8_t *ports = assigner->ports;
    FOR_EACH (NodeId, a, effects) {
        for (const NodeId *b = a + 1; b < AT(effects, NodeId, effects->len); b++) {
            if (graph_node(graph, *a)->op != OP_STORE || graph_node(graph, *b)->op != OP_STORE ||
                timings[*a].issue != timings[*b].issue || ports[*a] < ports[*b])
                continue;
            uint8_t higher = ports[*a];
            ports[*a] = ports[*b];
            ports[*b] = higher;
        }
    }
}

static void assign_hyperblock(Assigner *assigner, unsigned h)
{
    const Graph *graph = assigner->timetable->graph;
    const GArray *effects = graph_hyperblock(graph, h)->effects;
    const Passage *passage = &assigner->timetable->passages[h];
    unsigned slots = passage->pace.interval ? passage->pace.interval : passage->depth;
    g_autofree uint8_t *taken = g_new0(uint8_t, slots);
    unsigned shared = SHELL_PORTS;
    FOR_EACH (NodeId, id, effects)
        if (graph_node(graph, *id)->op == OP_STREAM)
            assigner->ports[graph_node(graph, *id)->in[0]] = (uint8_t)--shared;

    FOR_EACH (NodeId, id, effects) {
        const Node *access = graph_node(graph, *id);
        if (!op_has(access->op, OPF_ACCESS) || schedule_stream_of(graph, *id))
            continue;
        uint8_t *in_slot = &taken[assigner->timetable->timings[*id].issue % slots];
        unsigned port = best_port(assigner, access, bits_low_mask(shared) & ~*in_slot);
        assigner->ports[*id] = (uint8_t)port;
        *in_slot |= 1U << port;
        assigner->as_address[access->in[IN_ADDRESS]] |= 1U << port;
        assigner->as_data[access->in[IN_DATA]] |= 1U << port;
    }
    sort_stores(assigner, effects);
}

uint8_t *ports_assign(const Timetable *timetable)
{
    const Graph *graph = timetable->graph;
    g_autofree uint8_t *as_address = g_new0(uint8_t, graph->node_count);
    g_autofree uint8_t *as_data = g_new0(uint8_t, graph->node_count);
    Assigner assigner = {timetable, g_new0(uint8_t, graph->node_count), as_address, as_data};
    for (unsigned h = 0; h < graph->hyperblocks->len; h++)
        assign_hyperblock(&assigner, h);
    return assigner.ports;
}
