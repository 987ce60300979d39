# Turns runtime/spm/controller.h into a SystemVerilog package. Run with sed -nE.
1i // The register map, generated from runtime/spm/controller.h, which explains it.
1i // verilator lint_off UNUSEDPARAM
1i package spm_pkg;
s/^#define SPM_(\w+) +0x(\w+).*/  localparam logic [31:0] \1 = 32'h\2;/p
s/^#define SPM_(\w+) +([0-9]+).*/  localparam int \1 = \2;/p
$a endpackage
$a // verilator lint_on UNUSEDPARAM
