#include "flow/translate/schedule_record.h"

#include "common/json_text.h"
#include "hls/veal/reservations.h"
#include "translator/ir/text.h"

/* Returns its list of operations. */
static json_t *add_block(json_t *blocks, unsigned interval, unsigned depth)
{
    json_t *operations = json_array();
    json_array_append_new(blocks, json_pack("{si si so}", "interval", interval, "depth", depth,
                                            "operations", operations));
    return operations;
}

/* Takes the unit's name. */
static json_t *add_operation(json_t *operations, unsigned name, json_t *unit, unsigned start,
                             unsigned ready)
{
    json_t *operation =
        json_pack("{si so si si}", "node", name, "unit", unit, "start", start, "ready", ready);
    json_array_append_new(operations, operation);
    return operation;
}

static char *print_blocks(json_t *blocks)
{
    json_auto_t *root = json_pack("{si sO}", "format", 1, "blocks", blocks);
    return json_file_text(root, JSON_COMPACT);
}

/* NULL for what takes no step of its own. */
static json_t *unit_in_circuit(const Timetable *timetable, NodeId id)
{
    Op op = graph_node(timetable->graph, id)->op;
    if (op_has(op, OPF_ACCESS))
        return json_sprintf("port %u", timetable->ports[id]);
    if (op_has(op, OPF_FLOAT))
        return json_string("floating point");
    if (op == OP_UDIV || op == OP_SDIV)
        return json_string("divider");
    if (op == OP_MUL || op == OP_UMULH || op == OP_SMULH)
        return json_string("multipliers");
    return op_has(op, OPF_PURE) ? json_string("logic") : NULL;
}

char *schedule_record_of_circuit(const Circuit *circuit)
{
    const Graph *graph = circuit->graph;
    const Timetable *timetable = circuit->timetable;
    g_autofree unsigned *names = graph_names(graph);
    json_auto_t *blocks = json_array();
    for (unsigned h = 0; h < graph->hyperblocks->len; h++)
        add_block(blocks, timetable->passages[h].pace.interval, timetable->passages[h].depth);
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        json_t *unit = names[id] ? unit_in_circuit(timetable, id) : NULL;
        if (!unit)
            continue;
        json_t *operation = add_operation(
            json_object_get(json_array_get(blocks, node->hyperblock), "operations"), names[id],
            unit, timetable->timings[id].issue, timetable->timings[id].step);
        bool has_site = op_has(node->op, OPF_ACCESS) && node->site != NO_SITE;
        unsigned cluster = has_site ? circuit->ordering->cluster_of_site[node->site] : NO_VERTEX;
        if (cluster != NO_VERTEX)
            json_object_set_new(operation, "cluster", json_sprintf("c%u", cluster));
    }
    return print_blocks(blocks);
}

char *schedule_record_of_table(const TabledLoop *loop)
{
    static const char *const kinds[] = {
        [VEAL_UNIT_INTEGER] = "integer", [VEAL_UNIT_DIVIDER] = "integer",
        [VEAL_UNIT_CCA] = "CCA",         [VEAL_UNIT_DECIDE] = "decision",
        [VEAL_UNIT_LOAD] = "load",       [VEAL_UNIT_STORE] = "store",
        [VEAL_UNIT_FLOAT] = "float",     [VEAL_UNIT_FIRST_FLOAT] = "float"};
    json_auto_t *blocks = json_array();
    FOR_EACH (VealMapping, mapping, loop->mappings)
        add_block(blocks, mapping->interval, mapping->stages * mapping->interval);
    FOR_EACH (Reservation, reserved, loop->reservations) {
        json_t *operation = add_operation(
            json_object_get(json_array_get(blocks, reserved->phase), "operations"), reserved->op,
            json_sprintf("%s %u", kinds[reserved->kind], reserved->unit), reserved->start,
            reserved->start + reserved->latency);
        if (reserved->origin)
            json_object_set_new(operation, "address", json_address(reserved->origin));
    }
    return print_blocks(blocks);
}
