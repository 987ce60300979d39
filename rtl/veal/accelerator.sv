`default_nettype none
// The shell around the loop accelerator. A bundle's copy has its platform's geometry.
module accelerator (
  input  logic         clk_i,
  input  logic         rst_i,
  output logic         busy_o,
  output logic         step_o,
  input  logic         bus_valid_i,
  output logic         bus_ready_o,
  input  logic         bus_write_i,
  input  logic [ 11:0] bus_address_i,
  input  logic [ 31:0] bus_data_i,
  output logic [ 31:0] bus_data_o,
  input  logic         memory_ready_i,
  output logic [  3:0] memory_request_o,
  output logic [  3:0] memory_write_o,
  output logic [  7:0] memory_size_o,
  output logic [127:0] memory_address_o,
  output logic [127:0] memory_data_o,
  input  logic [  3:0] response_valid_i,
  input  logic [  3:0] response_write_i,
  input  logic [  3:0] response_refused_i,
  input  logic [127:0] response_data_i,
  input  logic [  0:0] switches_i
);
  localparam int CCAS = 1;
  localparam int INTEGER_UNITS = 2;
  localparam int REGISTERS = 16;
  localparam int MAX_INTERVAL = 16;
  localparam int LOAD_STREAMS = 16;
  localparam int LOAD_GENERATORS = 4;
  localparam int STORE_STREAMS = 8;
  localparam int STORE_GENERATORS = 2;
  localparam int CLOCK_DIVIDER = 1;
  localparam int FLOAT_UNITS = 2;
  localparam int FLOAT_REGISTERS = 16;

  localparam logic [95:0] GEOMETRY = 96'(CCAS) << 8 * veal_pkg::GEOMETRY_CCAS
      | 96'(INTEGER_UNITS) << 8 * veal_pkg::GEOMETRY_INTEGER_UNITS
      | 96'(REGISTERS) << 8 * veal_pkg::GEOMETRY_REGISTERS
      | 96'(MAX_INTERVAL) << 8 * veal_pkg::GEOMETRY_MAX_INTERVAL
      | 96'(LOAD_STREAMS) << 8 * veal_pkg::GEOMETRY_LOAD_STREAMS
      | 96'(LOAD_GENERATORS) << 8 * veal_pkg::GEOMETRY_LOAD_GENERATORS
      | 96'(STORE_STREAMS) << 8 * veal_pkg::GEOMETRY_STORE_STREAMS
      | 96'(STORE_GENERATORS) << 8 * veal_pkg::GEOMETRY_STORE_GENERATORS
      | 96'(CLOCK_DIVIDER) << 8 * veal_pkg::GEOMETRY_CLOCK_DIVIDER
      | 96'(FLOAT_UNITS) << 8 * veal_pkg::GEOMETRY_FLOAT_UNITS
      | 96'(FLOAT_REGISTERS) << 8 * veal_pkg::GEOMETRY_FLOAT_REGISTERS;

  shell_pkg::to_region_t to_loops, to_clocked_loops;
  shell_pkg::from_region_t from_loops;
  logic configure, start, advance, loops_advance, loops_clk, unused;

  assign unused = configure ^ switches_i;

  shell #(
    .IDENTITY(veal_pkg::IDENTITY), .GEOMETRY(GEOMETRY), .REGIONS(1), .STREAM_PORTS(4'd0), .DIVIDES(1'b1)
  ) shell (
    .clk_i, .rst_i, .busy_o, .step_o,
    .bus_valid_i, .bus_ready_o, .bus_write_i, .bus_address_i, .bus_data_i, .bus_data_o,
    .memory_ready_i, .memory_request_o, .memory_write_o, .memory_size_o, .memory_address_o, .memory_data_o,
    .response_valid_i, .response_write_i, .response_refused_i, .response_data_i,
    .configure_o(configure), .start_o(start), .advance_o(advance), .region_o(to_loops), .region_i(from_loops)
  );
  shell_clock #(.WIDTH($bits(to_loops))) clock (
    .clk_i, .wake_i(to_loops.rst || advance), .data_i(to_loops), .clk_o(loops_clk), .data_o(to_clocked_loops)
  );
  veal_broadcast stall (.near_i(advance), .far_o(loops_advance));
  veal #(
    .CCAS(CCAS), .INTEGER_UNITS(INTEGER_UNITS), .REGISTERS(REGISTERS), .MAX_INTERVAL(MAX_INTERVAL),
    .LOAD_STREAMS(LOAD_STREAMS), .LOAD_GENERATORS(LOAD_GENERATORS),
    .STORE_STREAMS(STORE_STREAMS), .STORE_GENERATORS(STORE_GENERATORS),
    .FLOAT_UNITS(FLOAT_UNITS), .FLOAT_REGISTERS(FLOAT_REGISTERS)
  ) loops (
    .clk_i(loops_clk), .advance_i(loops_advance), .start_i(start),
    .shell_i(to_clocked_loops), .shell_o(from_loops)
  );
endmodule
