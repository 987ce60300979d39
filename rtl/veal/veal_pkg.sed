# Turns runtime/veal/control.h into a SystemVerilog package. Run with sed -nE.
1i // The control format, generated from runtime/veal/control.h, which explains it.
1i package veal_pkg;
1i \  // verilator lint_off UNUSEDPARAM
s/^#define VEAL_(\w+) +0x(\w+).*/  localparam int \1 = 'h\2;/p
s/^#define VEAL_(\w+) +([0-9]+).*/  localparam int \1 = \2;/p
$a \  // verilator lint_on UNUSEDPARAM
$a endpackage
