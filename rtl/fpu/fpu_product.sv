`default_nettype none
// The whole product of two significands, a cycle later. The first cycle multiplies a by each 18
// bits of b, which is what an FPGA's multiplier takes. The second starts by adding up those rows.
module fpu_product #(
  parameter int WIDTH = 24
) (
  input  logic               clk_i,
  input  logic               advance_i,
  input  logic [  WIDTH-1:0] a_i,
  input  logic [  WIDTH-1:0] b_i,
  output logic [2*WIDTH-1:0] product_o
);
  localparam int LIMB = 18;
  localparam int ROWS = (WIDTH + LIMB - 1) / LIMB;

  for (genvar i = 0; i < ROWS; i++) begin : row
    localparam int BITS = i == ROWS - 1 ? WIDTH - i * LIMB : LIMB;
    logic [WIDTH+BITS-1:0] product_q, sum;

    always_ff @(posedge clk_i) if (advance_i) product_q <= a_i * b_i[i*LIMB+:BITS];

    if (i == 0) begin : first
      assign sum = product_q;
    end else begin : later
      assign sum = product_q + (WIDTH + BITS)'(row[i-1].sum[LIMB+:WIDTH]);
    end
    assign product_o[i*LIMB+:BITS] = sum[BITS-1:0];
    if (i == ROWS - 1) begin : last
      assign product_o[WIDTH+:WIDTH] = sum[BITS+:WIDTH];
    end
  end
endmodule
