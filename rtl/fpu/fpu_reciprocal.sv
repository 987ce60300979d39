`default_nettype none
// Estimates 1 / x for x from 1 to 2, or with ROOT, 1 / sqrt(x) for x from 1 to 4. Latency 2.
//
// position_i holds the leading bits of x's fraction, and with ROOT, above them, whether x is 2 or
// more. Its top INDEX bits choose an interval, and the estimate follows the tangent at the middle
// of that. The curve is convex and every rounding is downwards, so the estimate is always too
// small: by less than 2^-(2 INDEX + 2) of itself, or 1.5 times that with ROOT, plus 2^-17.
module fpu_reciprocal #(
  parameter bit ROOT  = 0,
  parameter int INDEX = 6
) (
  input  logic        clk_i,
  input  logic        advance_i,
  input  logic [19:0] position_i,
  output logic [17:0] estimate_o   // All of it is fraction.
);
  localparam int OFFSET = 20 - INDEX;
  localparam logic [63:0] INTERVALS = 1 << (ROOT ? INDEX - 1 : INDEX);  // from 1 to 2

  // The tangent's height at the end of an interval and its fall across it, in units of 2^-20.
  function automatic logic [19+OFFSET:0] tangent(input logic [63:0] index);
    logic [63:0] middle, square, height, trial, fall;
    middle = 2 * (INTERVALS + index % INTERVALS) + 1;  // in half intervals
    height = (2 * INTERVALS << 26) / middle;
    fall   = 2 * height / middle;
    if (ROOT) begin
      square = (2 * INTERVALS << 52) / (middle << index / INTERVALS);
      height = 0;
      for (int place = 25; place >= 0; place--) begin
        trial = height | 64'd1 << place;
        if (trial * trial <= square) height = trial;
      end
      fall = height / middle;
    end
    tangent = {20'(height - fall / 2 - 1 >> 6), OFFSET'(fall >> 6)};
  endfunction

  (* rom_style = "logic" *) logic [19+OFFSET:0] tangents[1<<INDEX];
  initial for (int i = 0; i < 1 << INDEX; i++) tangents[i] = tangent(64'(i));

  logic [19:0] height_q;
  logic [OFFSET-1:0] fall_q, to_end_q;
  wire [2*OFFSET-1:0] rise = fall_q * to_end_q;

  always_ff @(posedge clk_i)
    if (advance_i) begin
      {height_q, fall_q} <= tangents[position_i[OFFSET+:INDEX]];
      to_end_q           <= ~position_i[OFFSET-1:0];
      estimate_o         <= 18'(height_q + 20'(rise >> OFFSET) >> 2);
    end
endmodule
