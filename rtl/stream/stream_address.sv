`default_nettype none
// Follows a strided run of loads, and offers to fetch them before the region asks.
//
// open_i marks the first load, which the region makes itself. From the next cycle until close_i,
// address_o and size_o describe the first load that is not fetched yet, and fetch_i moves on to the
// one after it. take_i says that the region has asked for a load. It may do so only while ahead_o
// is high, or together with fetch_i. No combinational path runs from an input to an output.
module stream_address #(
  parameter int MAX_LEAD = 14  // how many loads may be fetched and not yet taken
) (
  input  logic        clk_i,
  input  logic        open_i,
  input  logic [31:0] first_i,
  input  logic [15:0] stride_i,
  input  logic [ 1:0] size_i,
  input  logic [31:0] count_i,    // loads expected after the first
  input  logic        close_i,    // wins over open_i, and is the reset
  output logic        active_o,
  output logic [31:0] address_o,
  output logic [ 1:0] size_o,
  output logic        eager_o,    // another load is expected, and there is room for its answer
  output logic        ahead_o,    // the next load to be taken is fetched already
  input  logic        fetch_i,
  input  logic        take_i
);
  localparam int LEAD_BITS = $clog2(MAX_LEAD + 1);

  logic [31:0] last_q, expected_q;
  logic [15:0] stride_q;
  logic [LEAD_BITS-1:0] lead_q;

  assign address_o = last_q + {{16{stride_q[15]}}, stride_q};
  assign eager_o   = expected_q != '0 && lead_q != LEAD_BITS'(MAX_LEAD);
  assign ahead_o   = lead_q != '0;

  // Until the stream opens, the registers follow the inputs. That keeps open_i, which comes late,
  // off their enables.
  always_ff @(posedge clk_i) begin
    if (!active_o) begin
      active_o   <= open_i;
      last_q     <= first_i;
      stride_q   <= stride_i;
      size_o     <= size_i;
      expected_q <= count_i;
      lead_q     <= '0;
    end else begin
      if (fetch_i) last_q <= address_o;
      if (fetch_i && expected_q != '0) expected_q <= expected_q - 1'b1;
      if (fetch_i != take_i) lead_q <= fetch_i ? lead_q + 1'b1 : lead_q - 1'b1;
    end
    if (close_i) active_o <= 1'b0;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i)
    if (active_o && !close_i) begin
      if (take_i) assert (ahead_o || fetch_i);
      if (fetch_i) assert (eager_o || take_i);
    end
`endif
endmodule
