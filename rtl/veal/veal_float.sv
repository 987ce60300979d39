`default_nettype none
// A floating-point unit, which takes one operation in each step. A move is written at the end of
// that step. The pipelines share a second port: the control word says how long an operation takes,
// and the mapper lets no two end together.
module veal_float #(
  parameter bit FIRST = 1'b1
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        advance_i,
  input  logic        clear_i,        // the run is over, so what is under way was for dropped iterations
  input  logic        is_live_i,
  input  logic [11:0] detail_i,
  input  logic [ 7:0] destination_i,
  input  logic [ 3:0] iteration_i,
  input  logic [63:0] a_i,
  input  logic [63:0] b_i,
  input  logic [63:0] c_i,
  // Both ports, that of the moves first.
  output logic [13:0] destinations_o,  // a valid bit and an index
  output logic [63:0] lows_o,
  output logic [63:0] highs_o,
  output logic [ 8:0] raised_o         // an iteration, and its exceptions
);
  localparam int DEPTH = veal_pkg::MAX_FLOAT_LATENCY - 1;

  logic [3:0] operation, latency, finished, iteration;
  logic [15:0] issued;
  logic [4:0] index;
  logic writes, raises, ends, was_double, has_raised;

  assign operation = detail_i[veal_pkg::DETAIL_OPERATION+:4];
  assign latency = detail_i[veal_pkg::DETAIL_LATENCY+:4];
  assign writes = is_live_i && 32'(destination_i) >= veal_pkg::FROM_FLOAT_REGISTER;
  assign raises = is_live_i && detail_i[veal_pkg::DETAIL_RAISES] &&
      (32'(operation) == veal_pkg::FLOAT_FUSED || c_i[0] != detail_i[veal_pkg::DETAIL_NEGATED]);
  assign issued = {writes, destination_i[4:0], raises, iteration_i, detail_i[veal_pkg::DETAIL_DOUBLE], operation};

  // Entry n ends in n steps.
  logic [DEPTH*16-1:0] pending_q, moved;

  assign moved = pending_q >> 16;
  assign {ends, index, has_raised, iteration, was_double, finished} = pending_q[15:0];

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      for (int entry = 0; entry < DEPTH; entry++)
        pending_q[entry*16+:16] <= is_live_i && latency == 4'(entry + 2) ? issued : moved[entry*16+:16];
      if (clear_i) pending_q <= '0;
    end
    if (rst_i) pending_q <= '0;
  end

  logic [127:0] results;
  logic [9:0] exceptions;
  for (genvar format = 0; format < 2; format++) begin : formats
    veal_float_format #(.DOUBLE(format == 1), .FIRST(FIRST)) pipelines (
      .clk_i, .advance_i, .a_i, .b_i, .c_i, .mode_i(detail_i[veal_pkg::DETAIL_MODE]), .finished_i(finished),
      .result_o(results[format*64+:64]), .exceptions_o(exceptions[format*5+:5])
    );
  end

  assign destinations_o = {ends, 1'b0, index, writes && latency == 4'd1, 1'b0, destination_i[4:0]};
  assign {highs_o[31:0], lows_o[31:0]} = {b_i[31:0], 32'(operation) == veal_pkg::FLOAT_JOIN ? a_i[31:0] : a_i[63:32]};
  assign {highs_o[63:32], lows_o[63:32]} = was_double ? results[127:64] : results[63:0];
  assign raised_o = {iteration, !has_raised ? 5'd0 : was_double ? exceptions[9:5] : exceptions[4:0]};
endmodule
