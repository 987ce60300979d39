`default_nettype none
// The cumulative floating-point exceptions. An iteration may still be dropped after it has raised
// some, so each one in flight gathers its own, which count once it is complete.
module veal_exceptions #(
  parameter int UNITS = 2
) (
  input  logic                    clk_i,
  input  logic                    advance_i,
  input  veal_types_pkg::record_t record_i,
  input  logic [UNITS*9-1:0]      raised_i,     // an iteration, and its exceptions
  input  logic                    completes_i,  // the oldest iteration has just ended
  output logic [4:0]              total_o
);
  logic [16*5-1:0] gathered_q, gathered;
  logic [3:0] oldest_q;
  logic sets, unused;

  assign sets = record_i.valid && 32'(record_i.kind) == veal_pkg::RECORD_REGISTER &&
      32'(record_i.cycle) == veal_pkg::FILE_EXCEPTIONS;
  assign unused = ^record_i;

  always_comb
    for (int iteration = 0; iteration < 16; iteration++) begin
      gathered[iteration*5+:5] = completes_i && oldest_q == 4'(iteration) ? '0 : gathered_q[iteration*5+:5];
      for (int unit = 0; unit < UNITS; unit++)
        if (raised_i[unit*9+5+:4] == 4'(iteration)) gathered[iteration*5+:5] |= raised_i[unit*9+:5];
    end

  always_ff @(posedge clk_i)
    if (advance_i) begin
      gathered_q <= gathered;
      if (completes_i) {oldest_q, total_o} <= {oldest_q + 1'b1, total_o | gathered_q[oldest_q*5+:5]};
      if (sets) {gathered_q, oldest_q, total_o} <= {84'd0, record_i.value[4:0]};
    end
endmodule
