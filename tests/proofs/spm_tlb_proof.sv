`default_nettype none
// For any one page, the micro-TLB gives the frame of its last fill or nothing. It gives that frame
// right after the fill, and never once the frame has been forgotten.
module spm_tlb_proof (
  input logic       clk_i, rst_i, fill_i, forget_i,
  input logic [1:0] page, fill_page, fill_frame, forget_frame
);
  logic first_q = 1'b1;
  logic [1:0] page_q, frame_q;
  logic [7:0] frame;
  logic is_fresh_q;

  spm_tlb #(.ENTRIES(2)) unit (
    .page_i(24'(page_q)), .frame_o(frame), .fill_page_i(24'(fill_page)), .fill_frame_i(8'(fill_frame)),
    .forget_frame_i(8'(forget_frame)), .*
  );

  always_ff @(posedge clk_i) begin
    first_q <= 1'b0;
    if (first_q) page_q <= page;
    is_fresh_q <= !rst_i && fill_i && fill_page == page_q;
    if (fill_i && fill_page == page_q) frame_q <= fill_frame;
    if (rst_i || (forget_i && forget_frame == frame_q)) frame_q <= '0;
  end

  always_comb
    if (first_q) assume (rst_i);
    else begin
      assume (!(fill_i && forget_i) && !(fill_i && fill_page == page_q && frame != '0));
      assert (frame == 8'(frame_q) || (frame == '0 && !is_fresh_q));
    end
endmodule
