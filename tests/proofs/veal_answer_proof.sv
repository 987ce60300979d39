`default_nettype none
// Each load gets one answer, three steps after its issue and for its own slot and iteration. Only a
// load that memory refuses drops an iteration, a step after that.
module veal_answer_proof (
  input logic        clk_i, rst_i, advance_i, is_live_i, poison_i,
  input logic [11:0] detail_i,
  input logic [ 1:0] iteration_i,
  input logic [ 3:0] drop_stage_i,
  input logic [31:0] data_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  veal_types_pkg::answer_t answer_o;
  logic [15:0] drops_o, due_q;
  veal_answer unit (.*);

  logic [29:0] issued_q;
  logic [3:0] stage;
  logic [5:0] place;  // valid, slot and iteration
  assign {place, stage} = issued_q[29:20];

  always_ff @(posedge clk_i) begin
    if (advance_i)
      issued_q <= {
        issued_q[19:0], is_live_i, detail_i[veal_pkg::DETAIL_SLOT+:3], iteration_i, drop_stage_i
      };
    if (advance_i) due_q <= place[5] && poison_i ? (16'd2 << stage) - 16'd1 : 16'd0;
    if (rst_i) {issued_q, due_q} <= '0;
  end

  always_comb
    if (first_q) assume (rst_i);
    else begin
      assert (answer_o.valid == place[5]);
      if (place[5]) assert ({answer_o.slot, answer_o.iteration} == place[4:0]);
      assert (answer_o.value[7:0] == data_i[7:0]);
      assert (drops_o == due_q);
    end
endmodule
