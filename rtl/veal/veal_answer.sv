`default_nettype none
// Follows a load for the three steps from its issue to its answer. The value then goes to its
// stream's FIFO. If memory refused it, drops_o names its stage and those before a step later.
module veal_answer (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  logic                    advance_i,
  input  logic                    is_live_i,
  input  logic [11:0]             detail_i,
  input  logic [ 1:0]             iteration_i,
  input  logic [ 3:0]             drop_stage_i,
  input  logic [31:0]             data_i,
  input  logic                    poison_i,
  output veal_types_pkg::answer_t answer_o,
  output logic [15:0]             drops_o
);
  localparam int BITS = 12;

  logic [3*BITS-1:0] loads_q;
  logic [2:0] valid_q, slot;
  logic [3:0] stage, stage_q;
  logic [1:0] iteration, size;
  logic is_signed, is_refused_q, unused;
  logic [31:0] value;

  assign {slot, iteration, size, is_signed, stage} = loads_q[2*BITS+:BITS];
  assign value = !is_signed ? data_i
      : size == 2'd0 ? {{24{data_i[7]}}, data_i[7:0]} : {{16{data_i[15]}}, data_i[15:0]};
  assign answer_o = {valid_q[2], slot, iteration, value};
  assign drops_o = is_refused_q ? ~(16'hfffe << stage_q) : '0;
  assign unused = ^detail_i;

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      valid_q <= {valid_q[1:0], is_live_i};
      {is_refused_q, stage_q} <= {valid_q[2] && poison_i, stage};
      loads_q <= {
        loads_q[0+:2*BITS],
        detail_i[veal_pkg::DETAIL_SLOT+:3],
        iteration_i,
        detail_i[veal_pkg::DETAIL_SIZE+:2],
        detail_i[veal_pkg::DETAIL_SIGNED],
        drop_stage_i
      };
    end
    if (rst_i) {valid_q, is_refused_q} <= '0;
  end
endmodule
