`default_nettype none
// A floating-point unit's pipelines for one format. All of them start on the operands of every
// step, and finished_i names the one whose result is wanted. A conversion takes its mode from b_i.
module veal_float_format #(
  parameter bit DOUBLE = 1'b0,
  parameter bit FIRST  = 1'b1   // it also has the pipelines that are large and seldom used
) (
  input  logic        clk_i,
  input  logic        advance_i,
  input  logic [63:0] a_i,
  input  logic [63:0] b_i,
  input  logic [63:0] c_i,
  input  logic        mode_i,
  input  logic [ 3:0] finished_i,
  output logic [63:0] result_o,
  output logic [ 4:0] exceptions_o
);
  localparam int EXPONENT = DOUBLE ? 11 : 8;
  localparam int FRACTION = DOUBLE ? 52 : 23;
  localparam int BITS = DOUBLE ? 64 : 32;

  logic [BITS-1:0] a, b, c, sum, product, fused, quotient, root, from_integer;
  logic [95-BITS:0] resized;
  logic [31:0] to_integer;
  logic [3:0] order;
  logic [4:0] raised[veal_pkg::FLOAT_JOIN];
  logic unused;

  assign {a, b, c} = {a_i[BITS-1:0], b_i[BITS-1:0], c_i[BITS-1:0]};
  assign unused = ^{a_i, b_i, c_i, c};

  fpu_add #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) add (
    .clk_i, .advance_i, .a_i(a), .b_i(b), .mode_i, .result_o(sum), .exceptions_o(raised[veal_pkg::FLOAT_ADD])
  );
  fpu_multiply #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) multiply (
    .clk_i, .advance_i, .a_i(a), .b_i(b), .result_o(product), .exceptions_o(raised[veal_pkg::FLOAT_MULTIPLY])
  );
  fpu_compare #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) compare (
    .clk_i, .advance_i, .a_i(a), .b_i(b), .mode_i, .result_o(order), .exceptions_o(raised[veal_pkg::FLOAT_COMPARE])
  );
  fpu_from_integer #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) of_integer (
    .clk_i, .advance_i, .a_i(a_i[31:0]), .mode_i(b_i[6:0]), .result_o(from_integer),
    .exceptions_o(raised[veal_pkg::FLOAT_FROM_INTEGER])
  );
  fpu_to_integer #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) as_integer (
    .clk_i, .advance_i, .a_i(a), .mode_i(b_i[7:0]), .result_o(to_integer),
    .exceptions_o(raised[veal_pkg::FLOAT_TO_INTEGER])
  );
  if (DOUBLE) begin : to_single
    fpu_narrow narrow (.clk_i, .advance_i, .a_i(a), .result_o(resized), .exceptions_o(raised[veal_pkg::FLOAT_RESIZE]));
  end else begin : to_double
    fpu_widen widen (.clk_i, .advance_i, .a_i(a), .result_o(resized), .exceptions_o(raised[veal_pkg::FLOAT_RESIZE]));
  end

  if (FIRST) begin : large_pipelines
    fpu_fused #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) multiply_add (
      .clk_i, .advance_i, .a_i(a), .b_i(b), .c_i(c), .result_o(fused), .exceptions_o(raised[veal_pkg::FLOAT_FUSED])
    );
    fpu_divide #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) divide (
      .clk_i, .advance_i, .a_i(a), .b_i(b), .result_o(quotient), .exceptions_o(raised[veal_pkg::FLOAT_DIVIDE])
    );
    fpu_root #(.EXPONENT(EXPONENT), .FRACTION(FRACTION)) square_root (
      .clk_i, .advance_i, .a_i(a), .result_o(root), .exceptions_o(raised[veal_pkg::FLOAT_ROOT])
    );
  end else begin : small_only
    assign {fused, quotient, root} = '0;
    assign {raised[veal_pkg::FLOAT_FUSED], raised[veal_pkg::FLOAT_DIVIDE], raised[veal_pkg::FLOAT_ROOT]} = '0;
  end

  assign exceptions_o = raised[finished_i];
  always_comb
    unique case (32'(finished_i))
      veal_pkg::FLOAT_ADD:          result_o = 64'(sum);
      veal_pkg::FLOAT_MULTIPLY:     result_o = 64'(product);
      veal_pkg::FLOAT_COMPARE:      result_o = 64'(order);
      veal_pkg::FLOAT_RESIZE:       result_o = 64'(resized);
      veal_pkg::FLOAT_FROM_INTEGER: result_o = 64'(from_integer);
      veal_pkg::FLOAT_TO_INTEGER:   result_o = 64'(to_integer);
      veal_pkg::FLOAT_FUSED:        result_o = 64'(fused);
      veal_pkg::FLOAT_DIVIDE:       result_o = 64'(quotient);
      default:                      result_o = 64'(root);
    endcase
endmodule
