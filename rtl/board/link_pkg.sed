# Turns sim/board/protocol.h into a SystemVerilog package. Run with sed -nE.
1i // The serial link's protocol, generated from sim/board/protocol.h, which explains it.
1i package link_pkg;
1i // verilator lint_off UNUSEDPARAM
s/^#define LINK_(\w+) +0x(\w+).*/  localparam logic [31:0] \1 = 32'h\2;/p
s/^#define LINK_(\w+) +([0-9]+).*/  localparam logic [31:0] \1 = 32'd\2;/p
$a endpackage
