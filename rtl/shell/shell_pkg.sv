// What passes between the shell and the regions. README.md gives the meaning of each field.
package shell_pkg;
  localparam int PORTS = 4;

  // Idle regions drive 0, so the shell takes the OR of these over all regions. The wide fields
  // come last, where they fill whole words of a simulator.
  typedef struct packed {
    logic                done;
    logic [7:0]          exit;
    logic                fault;
    logic [PORTS-1:0]    request;
    logic [PORTS-1:0]    write;
    logic [PORTS*2-1:0]  size;
    logic [PORTS-1:0]    on_stack;
    logic [PORTS-1:0]    stream;
    logic                flush;
    logic                divide;
    logic                divide_signed;
    logic [PORTS*32-1:0] base;
    logic [PORTS*16-1:0] offset;
    logic [PORTS*32-1:0] data;
    logic [PORTS*16-1:0] stride;
    logic [31:0]         count;
    logic [31:0]         dividend;
    logic [31:0]         divisor;
  } from_region_t;

  typedef struct packed {
    logic                rst;
    logic [31:0]         sp;
    logic [PORTS*32-1:0] data;
    logic [PORTS-1:0]    poison;
    logic [31:0]         quotient;
  } to_region_t;
endpackage
