// What passes between the parts of the loop accelerator.
package veal_types_pkg;
  // A record on its way to the unit that it is for.
  typedef struct packed {
    logic        valid;
    logic [3:0]  kind;
    logic [5:0]  unit;
    logic [4:0]  cycle;
    logic [15:0] low;
    logic [31:0] value;  // X, plus the argument if the kind has one
    logic [31:0] y;
  } record_t;

  // Where the kernel is.
  typedef struct packed {
    logic        clear;           // forget the control words
    logic        reads;           // there is a run, so this is a cycle of it:
    logic [4:0]  cycle_ahead;     // that of the step after the next
    logic [15:0] live;            // by stage: it holds an iteration that is still wanted
    logic [3:0]  next_iteration;  // in stage 0 in the next step, counted from 0
  } kernel_t;

  // A loaded value on its way into its stream's FIFO.
  typedef struct packed {
    logic        valid;
    logic [2:0]  slot;
    logic [1:0]  iteration;
    logic [31:0] value;
  } answer_t;

  // A result on its way into the registers.
  typedef struct packed {
    logic        valid;
    logic [5:0]  index;
    logic [31:0] value;
  } write_t;
endpackage
