#include "hls/circuit/restructure.h"

#include "translator/analysis/grouping.h"

enum {
    MOST_ITERATIONS = 4,
    LEAST_TRIPS = 6,    /* of the pipeline as it is; fewer are mostly filling and draining */
    MOST_OPERATORS = 48 /* a larger body has better uses for the area of its copy */
};

static const double CLEARLY_FASTER = 0.98;

/* Returns the cycles that the circuit then takes. */
static double try_nesting(Circuit *circuit, Nesting nesting, const HardwareOptions *options)
{
    circuit_schedule(circuit, &nesting, NO_NODE, options);
    return circuit->hardware.payoff.hardware;
}

/* Short inner loops do not repay the longer way round the nest. */
void restructure_interleave(Circuit *circuit, Nesting *nesting, const HardwareOptions *options)
{
    Nesting plain = {nesting->flattened, nesting->doublings, false};
    nesting->interleaved = true;
    circuit_schedule(circuit, nesting, NO_NODE, options);
    if (!nesting->interleaved)
        return;
    double interleaved = circuit->hardware.payoff.hardware;
    nesting->interleaved = interleaved < CLEARLY_FASTER * try_nesting(circuit, plain, options);
    if (nesting->interleaved)
        circuit_schedule(circuit, nesting, NO_NODE, options);
}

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

static bool may_gain_by_unrolling(const Timetable *timetable, const Region *region, unsigned header)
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

static double cycles_with_stub(const Circuit *circuit)
{
    return circuit->hardware.payoff.hardware + circuit->hardware.payoff.overhead;
}

/* Unrolling takes area, so it has to gain more than flattening, which may yet undo it. */
void restructure_unroll(Circuit *circuit, Nesting *nesting, const HardwareOptions *options)
{
    const double much_faster = 0.88;
    const Region *region = circuit->hardware.analysis->region;
    for (unsigned header = 0; header < region->blocks->len; header++) {
        while (shape_is_header(region->shape, header) &&
               may_gain_by_unrolling(circuit->timetable, region, header)) {
            double before = cycles_with_stub(circuit);
            nesting->doublings[header]++;
            circuit_schedule(circuit, nesting, NO_NODE, options);
            if (cycles_with_stub(circuit) < much_faster * before)
                continue;
            nesting->doublings[header]--;
            circuit_schedule(circuit, nesting, NO_NODE, options);
            break;
        }
    }
}

/* Flattening saves only the filling and draining of the inner pipelines. */
static bool may_gain_by_flattening(const Timetable *timetable, const Region *region,
                                   unsigned header)
{
    const double typical_drain = 10;
    const double noticeable = 0.02;
    return region_block(region, header)->weight * typical_drain >
           noticeable * timetable_steps(timetable);
}

void restructure_flatten(Circuit *circuit, Nesting *nesting, const HardwareOptions *options)
{
    const Region *region = circuit->hardware.analysis->region;
    bool *flattened = nesting->flattened;
    double best = circuit->hardware.payoff.hardware;
    for (unsigned header = region->blocks->len; header-- > 0;) {
        if (!grouping_can_flatten(region, header, flattened) ||
            !may_gain_by_flattening(circuit->timetable, region, header))
            continue;
        flattened[header] = true;
        double cycles = try_nesting(circuit, *nesting, options);
        flattened[header] = cycles < CLEARLY_FASTER * best;
        best = flattened[header] ? cycles : best;
    }
    if (circuit->hardware.payoff.hardware != best)
        circuit_schedule(circuit, nesting, NO_NODE, options);
}
