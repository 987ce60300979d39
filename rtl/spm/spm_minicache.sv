`default_nettype none
// A direct-mapped cache of code, with lines of eight words. A look-up is answered in the next
// cycle. After a miss, fill_i brings the words of that line in order, and data_o has the one that
// was asked for along with the last.
module spm_minicache #(
  parameter int BYTES = 1024
) (
  input  logic        clk_i,
  input  logic        flush_i,
  input  logic        look_i,
  input  logic [31:2] address_i,
  output logic        hit_o,
  output logic [31:0] data_o,
  input  logic        fill_i,
  input  logic [31:0] fill_data_i,
  output logic        fill_last_o
);
  localparam int BITS = $clog2(BYTES);
  localparam int LINES = BYTES / spm_pkg::LINE_BYTES;

  logic [31:0] words[BYTES/4];
  logic [31:BITS] tags[LINES];
  logic [LINES-1:0] valid_q;
  logic [31:2] address_q;
  logic [31:BITS] tag_q;
  logic [31:0] read_q, caught_q;
  logic [2:0] filled_q;
  logic [BITS-6:0] line;

  assign line = address_q[BITS-1:5];
  assign hit_o = valid_q[line] && tag_q == address_q[31:BITS];
  assign fill_last_o = fill_i && filled_q == 3'd7;
  assign data_o = !fill_i ? read_q : filled_q == address_q[4:2] ? fill_data_i : caught_q;

  always_ff @(posedge clk_i) begin
    if (fill_i) begin
      words[{line, filled_q}] <= fill_data_i;
      tags[line] <= address_q[31:BITS];
      filled_q <= filled_q + 3'd1;
      caught_q <= data_o;
    end else if (look_i) begin
      read_q <= words[address_i[BITS-1:2]];
      tag_q <= tags[address_i[BITS-1:5]];
      address_q <= address_i;
      filled_q <= '0;
    end
    if (fill_last_o) valid_q[line] <= 1'b1;
    if (flush_i) valid_q <= '0;
  end
endmodule
