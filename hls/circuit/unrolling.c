#include "hls/circuit/unrolling.h"

enum {
    MOST_ITERATIONS = 4,
    LEAST_TRIPS = 6,    /* of the pipeline as it is; fewer are mostly filling and draining */
    MOST_OPERATORS = 48 /* a larger body has better uses for the area of its copy */
};

static unsigned pipeline_at(const Graph *graph, CodeAddress address)
{
    for (unsigned h = 0; h < graph->hyperblocks->len; h++)
        if (graph_hyperblock(graph, h)->address == address && graph_back_branch(graph, h))
            return h;
    return NO_VERTEX;
}

static bool has_idle_ports(const Timetable *timetable, unsigned h)
{
    const Graph *graph = timetable->graph;
    unsigned accesses = 0;
    unsigned operators = 0;
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        if (node->hyperblock != h)
            continue;
        if (op_has(node->op, OPF_FLOAT) || operator_divides(node->op))
            return false;
        accesses += op_has(node->op, OPF_ACCESS);
        operators += op_has(node->op, OPF_PURE);
    }
    return operators <= MOST_OPERATORS && 2 * accesses <= SHELL_PORTS;
}

bool unrolling_may_gain(const Timetable *timetable, const Region *region, unsigned header)
{
    const double large_share = 0.2;
    unsigned h = pipeline_at(timetable->graph, region_block(region, header)->address);
    if (h == NO_VERTEX || timetable->passages[h].pace.interval > 1)
        return false;
    const Hyperblock *loop = graph_hyperblock(timetable->graph, h);
    double runs = hyperblock_weight(loop);
    double entries = runs - graph_back_branch(timetable->graph, h)->weight;
    return loop->iterations < MOST_ITERATIONS && runs >= LEAST_TRIPS * entries &&
           runs >= large_share * timetable_steps(timetable) && has_idle_ports(timetable, h);
}
