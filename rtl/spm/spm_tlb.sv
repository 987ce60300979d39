`default_nettype none
// The micro-TLB: fully associative, and filled in turn. It answers in the same cycle, with frame 0
// for a page that it does not hold.
module spm_tlb #(
  parameter int ENTRIES = 16
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic [23:0] page_i,
  output logic [ 7:0] frame_o,
  input  logic        fill_i,
  input  logic [23:0] fill_page_i,
  input  logic [ 7:0] fill_frame_i,
  input  logic        forget_i,
  input  logic [ 7:0] forget_frame_i
);
  logic [ENTRIES-1:0] turn_q;  // one-hot
  logic [8*ENTRIES-1:0] answers;

  for (genvar i = 0; i < ENTRIES; i++) begin : entries
    logic [23:0] page_q;
    logic [ 7:0] frame_q;

    always_ff @(posedge clk_i) begin
      if (fill_i && turn_q[i]) begin
        page_q  <= fill_page_i;
        frame_q <= fill_frame_i;
      end
      if (rst_i || (forget_i && frame_q == forget_frame_i)) frame_q <= '0;
    end

    assign answers[8*i+:8] = page_q == page_i ? frame_q : '0;
  end

  always_comb begin
    frame_o = '0;
    for (int i = 0; i < ENTRIES; i++) frame_o = frame_o | answers[8*i+:8];
  end

  always_ff @(posedge clk_i) begin
    if (fill_i) turn_q <= {turn_q[ENTRIES-2:0], turn_q[ENTRIES-1]};
    if (rst_i) turn_q <= ENTRIES'(1);
  end
endmodule
