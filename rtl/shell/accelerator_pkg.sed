# Turns runtime/accelerator.h into a SystemVerilog package. Run with sed -nE.
1i // The register map, generated from runtime/accelerator.h, which explains it.
1i package accelerator_pkg;
1i \  // verilator lint_off UNUSEDPARAM
s/^#define ACCELERATOR_(\w+) +0x(\w+).*/  localparam logic [31:0] \1 = 32'h\2;/p
s/^#define ACCELERATOR_(\w+) +([0-9]+).*/  localparam logic [31:0] \1 = 32'd\2;/p
$a \  // verilator lint_on UNUSEDPARAM
$a endpackage
