`default_nettype none
// An integer unit, which takes one operation in each step. A simple one is written at the end of
// that step, and a multiplication or division two steps later, by a port of its own.
module veal_integer (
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
  logic [31:0] code, basic, shifted, simple;
  logic [5:0] zeros;
  logic writes;

  assign code = 32'(code_i);
  assign writes = is_live_i && 32'({destination_i[7:6], 6'd0}) == veal_pkg::FROM_REGISTER;

  veal_cell #(.ARITHMETIC(1'b1)) basic_cell (.code_i(code_i[2:0]), .a_i, .b_i, .result_o(basic));
  veal_shifter shifter (.code_i(code_i[1:0]), .value_i(a_i), .amount_i(b_i), .result_o(shifted));
  leading_zeros counter (.word_i(a_i), .count_o(zeros));

  always_comb
    unique case (32'(code_i[3:0]))
      veal_pkg::OP_SHL, veal_pkg::OP_SHR, veal_pkg::OP_SAR, veal_pkg::OP_ROR: simple = shifted;
      veal_pkg::OP_SELECT:      simple = select_i ? a_i : b_i;
      veal_pkg::OP_CLZ:         simple = 32'(zeros);
      veal_pkg::OP_EXTEND_BYTE: simple = {{24{a_i[7]}}, a_i[7:0]};
      veal_pkg::OP_EXTEND_HALF: simple = {{16{a_i[15]}}, a_i[15:0]};
      default:                  simple = basic;
    endcase
  assign simple_o = {writes && code < veal_pkg::OP_MUL, destination_i[5:0], simple};

  logic [32:0] a_q, b_q;
  logic [63:0] product_q;
  logic [5:0] first_destination_q, second_destination_q;
  logic [1:0] writes_q, upper_q, divides_q;
  logic is_signed;

  assign is_signed = code == veal_pkg::OP_SMULH || code == veal_pkg::OP_SDIV;
  assign {dividend_o, divisor_o} = {a_q[31:0], b_q[31:0]};
  assign long_o = {
    writes_q[1],
    second_destination_q,
    divides_q[1] ? quotient_i : upper_q[1] ? product_q[63:32] : product_q[31:0]
  };

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      a_q <= {is_signed && a_i[31], a_i};
      b_q <= {is_signed && b_i[31], b_i};
      product_q <= 64'($signed(a_q)) * 64'($signed(b_q));
      {second_destination_q, first_destination_q} <= {first_destination_q, destination_i[5:0]};
      writes_q <= {writes_q[0], writes && code >= veal_pkg::OP_MUL};
      upper_q <= {upper_q[0], code != veal_pkg::OP_MUL};
      divides_q <= {divides_q[0], code >= veal_pkg::OP_UDIV};
      divide_o <= is_live_i && code >= veal_pkg::OP_UDIV;
      divide_signed_o <= is_signed;
    end
    if (rst_i) {writes_q, divide_o} <= '0;
  end
endmodule
