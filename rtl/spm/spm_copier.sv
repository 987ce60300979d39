`default_nettype none
// Moves words between external memory and the scratchpad in one burst, which begins in the cycle
// after the register is written. While busy_o is high it has both the memory port and the banks.
module spm_copier (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        set_i,
  input  logic [11:0] register_i,
  input  logic [31:0] value_i,
  output logic        busy_o,
  output logic        outward_o,
  output logic [31:0] address_o,
  output logic [14:0] words_o,   // that are left
  input  logic        moved_i,   // a word, by the memory
  output logic [15:0] offset_o
);
  logic [15:0] offset_q;

  assign busy_o   = words_o != '0;
  // The banks take a cycle to read, so on the way out they are a word ahead.
  assign offset_o = offset_q + (outward_o && moved_i ? 16'd4 : 16'd0);

  always_ff @(posedge clk_i) begin
    if (busy_o && moved_i) begin
      words_o  <= words_o - 15'd1;
      offset_q <= offset_q + 16'd4;
    end
    if (set_i)
      case (32'(register_i))
        spm_pkg::COPY_ADDRESS: address_o <= value_i;
        spm_pkg::COPY_OFFSET:  offset_q <= value_i[15:0];
        spm_pkg::COPY_IN, spm_pkg::COPY_OUT: begin
          words_o   <= value_i[16:2];
          outward_o <= 32'(register_i) == spm_pkg::COPY_OUT;
        end
        default: ;
      endcase
    if (rst_i) words_o <= '0;
  end
endmodule
