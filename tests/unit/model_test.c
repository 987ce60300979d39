/* Verilog that Verilator, left alone, would compile wrongly. */
#include "sim/accelerator/compile.h"
#include "tests/unit/support/testing.h"

#define PORTS                                                                                      \
    "input logic clk_i, rst_i, bus_valid_i, bus_write_i, memory_ready_i, switches_i,\n"            \
    "input logic [11:0] bus_address_i, input logic [31:0] bus_data_i,\n"                           \
    "input logic [3:0] response_valid_i, response_write_i, response_refused_i,\n"                  \
    "input logic [127:0] response_data_i,\n"                                                       \
    "output logic busy_o, step_o, bus_ready_o, output logic [31:0] bus_data_o,\n"                  \
    "output logic [3:0] memory_request_o, memory_write_o, output logic [7:0] memory_size_o,\n"     \
    "output logic [127:0] memory_address_o, memory_data_o"

/* The chain has one bit, but is worked out in the place that this has in the word. */
static void a_deep_expression_keeps_its_high_bits(void **state)
{
    (void)state;
    enum { TERMS = 40 };
    g_autoptr(GString) text =
        g_string_new("module accelerator (" PORTS ");\nassign bus_data_o = {1'b0");
    for (unsigned i = 0; i < TERMS; i++)
        g_string_append_printf(text, " | (bus_address_i == %u && bus_data_i[%u])", i, i % 32);
    g_string_append(text, ", bus_data_i[30:0]};\nendmodule\n");
    g_autoptr(Design) design = design_new();
    design_add(design, DESIGN_TOP_PATH, text->str);

    const Bridge *bridge = compile_and_load(design, false, NULL);
    assert_non_null(bridge);
    Model *model = bridge->open(NULL, 0);
    for (unsigned i = 0; i <= TERMS; i++) {
        Pins pins = {.in = {.bus_address = i, .bus_data = UINT32_MAX}};
        assert_null(bridge->cycle(model, i, &pins));
        assert_int_equal(pins.out.bus_data, i < TERMS ? UINT32_MAX : INT32_MAX);
    }
    bridge->close(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_deep_expression_keeps_its_high_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
