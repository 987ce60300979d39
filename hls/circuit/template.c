#include "hls/circuit/template.h"

#include "hls/circuit/chains.h"
#include "hls/circuit/control.h"
#include "hls/circuit/datapath.h"
#include "hls/circuit/expression.h"
#include "hls/circuit/float_pool.h"
#include "hls/circuit/multiplier_pool.h"
#include "hls/circuit/requests.h"

static const char ports[] = "  input  logic         clk_i,\n"
                            "  input  logic         rst_i,\n"
                            "  input  logic         advance_i,\n"
                            "  input  logic         start_i,\n"
                            "  input  logic [ 31:0] sp_i,\n"
                            "  input  logic [ 31:0] edges_i,\n"
                            "  output logic         done_o,\n"
                            "  output logic [  7:0] exit_o,\n"
                            "  output logic         fault_o,\n"
                            "  output logic [  3:0] request_o,\n"
                            "  output logic [  3:0] write_o,\n"
                            "  output logic [  7:0] size_o,\n"
                            "  output logic [  3:0] on_stack_o,\n"
                            "  output logic [127:0] base_o,\n"
                            "  output logic [ 63:0] offset_o,\n"
                            "  output logic [127:0] data_o,\n"
                            "  input  logic [127:0] data_i,\n"
                            "  input  logic [  3:0] poison_i,\n"
                            "  output logic [  3:0] stream_o,\n"
                            "  output logic [ 63:0] stride_o,\n"
                            "  output logic [ 31:0] count_o,\n"
                            "  output logic         flush_o,\n"
                            "  output logic         divide_o,\n"
                            "  output logic         divide_signed_o,\n"
                            "  output logic [ 31:0] dividend_o,\n"
                            "  output logic [ 31:0] divisor_o,\n"
                            "  input  logic [ 31:0] quotient_i\n";

typedef struct {
    Control control;
    Code *code;
    FloatPool *floats;
    AreaEstimate area;
} Printer;

static void print_heading(const Timetable *timetable, unsigned h, GString *out)
{
    const Hyperblock *hyperblock = graph_hyperblock(timetable->graph, h);
    const Passage *passage = &timetable->passages[h];
    g_string_append_printf(out, "\n  // ---- Hyperblock %u", h);
    if (hyperblock->branches->len)
        g_string_append_printf(out, " at 0x%x", address_of_bytes(hyperblock->address));
    else
        g_string_append(out, ", which hands back the results");
    g_string_append_printf(out, ": %u step%s", passage->depth, passage->depth == 1 ? "" : "s");
    if (passage->pace.interval)
        g_string_append_printf(out, ", a loop with interval %u", passage->pace.interval);
    g_string_append(out, " ----\n");
}

static void print_wire(Printer *printer, NodeId id, GString *out)
{
    Signals *signals = printer->control.signals;
    const Timetable *timetable = printer->control.timetable;
    const Node *node = graph_node(timetable->graph, id);
    unsigned bits = timetable->widths[id].bits;
    const char *type = signals_wire_type(signals, bits);
    if (node->op == OP_LOAD) {
        unsigned port = timetable->ports[id];
        if (node->site != NO_SITE)
            g_string_append_printf(out, "  wire v%u_poison = poison_i[%u];\n", id, port);
        g_string_append_printf(out, "  %sv%u = data_i[%u+:%u];", type, id, 32 * port, bits);
    } else if (op_has(node->op, OPF_FLOAT | OPF_PART)) {
        g_string_append_printf(out, "  %sv%u = %s;", type, id,
                               float_pool_result(printer->floats, id));
    } else if (timetable_shares_multiplier(timetable, id)) {
        g_string_append_printf(out, "  %sv%u = %s;", type, id,
                               multiplier_pool_result(signals, timetable, id));
    } else if (operator_divides(node->op)) {
        g_string_append_printf(out, "  %sv%u = quotient_i[%u:0];", type, id, bits - 1);
    } else {
        expression_print(signals, timetable, id, out);
    }
    if (node->origin)
        g_string_append_printf(out, "  // %x: %s", address_of_bytes(node->origin),
                               code_instruction(printer->code, node->origin)->text);
    g_string_append_c(out, '\n');
}

static int by_step(const void *left, const void *right, void *data)
{
    const Timing *timings = data;
    unsigned a = timings[*(const NodeId *)left].step;
    unsigned b = timings[*(const NodeId *)right].step;
    return COMPARE(a, b);
}

static void print_wires(Printer *printer, unsigned h, GString *out)
{
    const Timetable *timetable = printer->control.timetable;
    g_autoptr(GArray) values = ARRAY_OF(NodeId);
    FOR_EACH_NODE (id, timetable->graph) {
        const Node *node = graph_node(timetable->graph, id);
        if (node->hyperblock == h && (op_has(node->op, OPF_COMPUTES) || node->op == OP_LOAD))
            g_array_append_val(values, id);
    }
    g_array_sort_with_data(values, by_step, timetable->timings);
    unsigned step = G_MAXUINT;
    FOR_EACH (NodeId, id, values) {
        if (timetable->timings[*id].step != step)
            g_string_append_printf(out, "  // Step %u\n", timetable->timings[*id].step);
        step = timetable->timings[*id].step;
        print_wire(printer, *id, out);
    }
}

/* Declarations come first in the text, but are known last: any use may add a register. */
static void print_body(Printer *printer, Template *template, GString *out)
{
    const Control *control = &printer->control;
    const Timetable *timetable = control->timetable;
    unsigned count = timetable->graph->hyperblocks->len;
    g_autoptr(GString) logic = g_string_new(NULL);
    g_autofree GString **updates = g_new(GString *, count);
    for (unsigned h = 0; h < count; h++) {
        print_heading(timetable, h, logic);
        print_wires(printer, h, logic);
        control_print(control, h, logic);
        updates[h] = g_string_new(NULL);
        printer->area.luts += control_update_mus(control, h, updates[h]);
        printer->area.luts +=
            2 * timetable->passages[h].depth + timetable->passages[h].pace.interval;
        printer->area.flip_flops +=
            timetable->passages[h].depth + timetable->passages[h].pace.interval;
    }
    AreaEstimate floats = float_pool_print(printer->floats, logic);
    area_add(&printer->area, floats);
    template->float_multipliers = area_with_shared(floats).multipliers;
    template->float_units = float_pool_most_units(printer->floats);
    area_add(&printer->area, multiplier_pool_print(control->signals, timetable, out, logic));
    g_string_append(logic, "\n  // ---- To the shell ----\n");
    Requests requests = requests_print(control->signals, timetable, logic);
    template->stream_ports = requests.stream_ports;
    template->divides = requests.divides;
    printer->area.luts += requests.luts;
    area_add(&printer->area, datapath_area(timetable));
    chains_fit(control->signals, timetable, &printer->area, logic);

    float_pool_declare(printer->floats, out);
    for (unsigned h = 0; h < count; h++) {
        control_declare(control, h, out);
        chains_declare(control->signals, h, out);
    }
    g_string_append_printf(
        out, "%s\n  // ---- Mus, and the registers that carry values to later steps ----\n",
        logic->str);
    for (unsigned h = 0; h < count; h++) {
        chains_update(control->signals, timetable, h, updates[h]);
        if (updates[h]->len)
            g_string_append_printf(
                out,
                "  always_ff @(posedge clk_i) if (advance_i) begin  // Hyperblock %u\n%s  end\n", h,
                updates[h]->str);
        g_string_free(updates[h], TRUE);
    }
}

Template *template_print(const Timetable *timetable, const GArray *edges, Code *code,
                         CodeAddress entry)
{
    g_autoptr(Signals) signals = signals_new(timetable);
    const char *module = signals_text(signals, "region_%x", address_of_bytes(entry));
    g_autoptr(FloatPool) floats = float_pool_new(signals, timetable);
    Printer printer = {
        .control = {signals, timetable, module, edges}, .code = code, .floats = floats};
    Template *template = g_new0(Template, 1);
    GString *out = g_string_new(NULL);
    g_string_append_printf(out,
                           "`default_nettype none\n"
                           "// The template netlist of the region at 0x%x. Generated by binhls.\n"
                           "// Its ports are described in the library's shell/README.md. v12 is a "
                           "value in the step that\n"
                           "// computes it, and v12_q1, v12_q2 ... hold it for later steps.\n"
                           "// verilator lint_off DECLFILENAME\n"
                           "// verilator lint_off UNUSEDSIGNAL\n"
                           "module %s (\n",
                           address_of_bytes(entry), module);
    float_pool_ports(floats, out);
    g_string_append_printf(out, "%s);\n", ports);
    print_body(&printer, template, out);
    g_string_append(out, "endmodule\n");

    template->text = g_string_free(out, FALSE);
    template->partials = g_ptr_array_new_with_free_func(g_free);
    for (unsigned edge = 0; edge < edges->len; edge++)
        g_ptr_array_add(template->partials, control_print_partial(&printer.control, edge));
    template->area = printer.area;
    return template;
}

void template_free(Template *template)
{
    g_free(template->text);
    g_ptr_array_unref(template->partials);
    g_free(template);
}
