`default_nettype none
// An integer unit, which takes one operation in each step. A simple one is written at the end of
// that step, and a multiplication or division two steps later, by a port of its own.
module veal_integer #(
  parameter bit DIVIDES = 1'b1
) (
  input  logic                   clk_i,
  input  logic                   rst_i,
  input  logic                   advance_i,
  input  logic                   is_live_i,
  input  logic [ 4:0]            code_i,
  input  logic [ 7:0]            destination_i,
  input  logic [31:0]            a_i,
  input  logic [31:0]            b_i,
  input  logic                   select_i,
  output veal_types_pkg::write_t simple_o,
  output veal_types_pkg::write_t long_o,
  // The shell's divider.
  output logic                   divide_o,
  output logic                   divide_signed_o,
  output logic [31:0]            dividend_o,
  output logic [31:0]            divisor_o,
  input  logic [31:0]            quotient_i
);
  logic [31:0] code, basic, shifted, other, simple;
  logic [5:0] zeros;
  logic writes;

  assign code = 32'(code_i);
  assign writes = is_live_i && 32'({destination_i[7:6], 6'd0}) == veal_pkg::FROM_REGISTER;

  veal_cell #(.ARITHMETIC(1'b1)) basic_cell (.code_i(code_i[2:0]), .a_i, .b_i, .result_o(basic));
  veal_shifter shifter (.code_i(code_i[1:0]), .value_i(a_i), .amount_i(b_i), .result_o(shifted));
  leading_zeros counter (.word_i(a_i), .count_o(zeros));

  always_comb
    unique case (32'(code_i[3:0]))
      veal_pkg::OP_SELECT:      other = select_i ? a_i : b_i;
      veal_pkg::OP_CLZ:         other = 32'(zeros);
      veal_pkg::OP_EXTEND_BYTE: other = {{24{a_i[7]}}, a_i[7:0]};
      default:                  other = {{16{a_i[15]}}, a_i[15:0]};
    endcase
  assign simple = 32'(code_i[3:0]) < veal_pkg::OP_SHL ? basic
      : 32'(code_i[3:0]) < veal_pkg::OP_SELECT ? shifted : other;
  assign simple_o = {writes && code < veal_pkg::OP_MUL, destination_i[5:0], simple};

  // A product is four of 18 by 18 bits in its first step, and their sum in the second.
  logic signed [17:0] a_low, a_high, b_low, b_high;
  logic signed [33:0] lows_q, low_by_high_q, high_by_low_q, middle;
  logic signed [29:0] highs_q;
  logic [63:0] product;
  logic [31:0] product_q;
  logic [5:0] first_destination_q, second_destination_q;
  logic [1:0] writes_q, divides_q;
  logic is_signed, upper_q;

  assign is_signed = code == veal_pkg::OP_SMULH || code == veal_pkg::OP_SDIV;
  assign {a_high, a_low} = {{3{is_signed && a_i[31]}}, a_i[31:17], 1'b0, a_i[16:0]};
  assign {b_high, b_low} = {{3{is_signed && b_i[31]}}, b_i[31:17], 1'b0, b_i[16:0]};
  assign middle = low_by_high_q + high_by_low_q;
  assign product = {{highs_q, lows_q[33:17]} + 47'(middle), lows_q[16:0]};
  assign long_o = {writes_q[1], second_destination_q, divides_q[1] ? quotient_i : product_q};

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      lows_q <= 34'(a_low) * 34'(b_low);
      low_by_high_q <= 34'(a_low) * 34'(b_high);
      high_by_low_q <= 34'(a_high) * 34'(b_low);
      highs_q <= 30'(a_high) * 30'(b_high);
      upper_q <= code != veal_pkg::OP_MUL;
      product_q <= upper_q ? product[63:32] : product[31:0];
      {second_destination_q, first_destination_q} <= {first_destination_q, destination_i[5:0]};
      writes_q <= {writes_q[0], writes && code >= veal_pkg::OP_MUL};
      divides_q <= {divides_q[0], DIVIDES && code >= veal_pkg::OP_UDIV};
      divide_o <= is_live_i && code >= veal_pkg::OP_UDIV;
      {divide_signed_o, dividend_o, divisor_o} <= {is_signed, a_i, b_i};
    end
    if (rst_i) {writes_q, divide_o} <= '0;
  end
endmodule
