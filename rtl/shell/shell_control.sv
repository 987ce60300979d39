`default_nettype none
// The registers of runtime/accelerator.h, and the life of a run:
//
//   FREE --claim--> CLAIMED --start--> RUNNING --done or fault--> ENDED --final status--> FREE
//
// A write has an effect only in CLAIMED, so nothing disturbs a run. The doorbell's own cycle is the
// region's first step, and the status is final in the cycle of memory's last answer.
module shell_control #(
  parameter logic [31:0] IDENTITY = 32'h1,
  parameter logic [95:0] GEOMETRY = '0,
  parameter int          REGIONS  = 1
) (
  input  logic               clk_i,
  input  logic               rst_i,
  // An access is complete on a clock edge where valid and ready are both high.
  input  logic               bus_valid_i,
  output logic               bus_ready_o,
  input  logic               bus_write_i,
  input  logic [11:0]        bus_address_i,
  input  logic [31:0]        bus_data_i,
  output logic [31:0]        bus_data_o,
  // The run.
  input  logic               ready_i,      // memory and the divider allow a step
  output logic [REGIONS-1:0] configure_o,  // bus_data_i is this region's edge mask
  output logic [REGIONS-1:0] start_o,
  output logic [REGIONS-1:0] selected_o,   // the region that is starting or running
  output logic               advance_o,
  output logic [31:0]        sp_o,
  input  logic               done_i,
  input  logic [7:0]         exit_i,
  input  logic               fault_i,
  input  logic               refused_i,    // memory refuses a store
  input  logic               settled_i,    // memory owes no more answers
  output logic               ended_o,
  output logic               aborted_o,    // ended by a fault, so the region needs a reset
  output logic               busy_o
);
  typedef enum logic [1:0] {
    FREE,
    CLAIMED,
    RUNNING,
    ENDED
  } state_e;

  localparam int WAIT_BITS = $clog2(accelerator_pkg::STATUS_WAIT);
  localparam int STEP_BITS = 32 - accelerator_pkg::STATUS_CYCLES_SHIFT;

  if (REGIONS > accelerator_pkg::MAX_REGIONS || accelerator_pkg::WINDOW_BYTES != 1 << 12) begin : misfit
    $error("the regions or the bus do not fit the register map");
  end

  state_e state_q;
  logic [REGIONS-1:0] running_q;
  logic [WAIT_BITS-1:0] waited_q;
  logic [STEP_BITS-1:0] steps_q;
  logic [7:0] exit_q;
  logic fault_q;

  logic [31:0] offset;
  logic reads_claim, reads_status, owner_writes;

  assign offset = 32'(bus_address_i);
  assign reads_claim = bus_valid_i && !bus_write_i && offset == accelerator_pkg::CLAIM;
  assign reads_status = bus_valid_i && !bus_write_i && offset == accelerator_pkg::STATUS;
  assign owner_writes = bus_valid_i && bus_write_i && state_q == CLAIMED;

  for (genvar region = 0; region < REGIONS; region++) begin : decode
    assign start_o[region] = owner_writes && offset == accelerator_pkg::START + 4 * region;
    assign configure_o[region] = owner_writes && offset == accelerator_pkg::EDGES + 4 * region;
  end

  logic starting, active, finished, ending;

  assign starting = start_o != '0;
  assign active = starting || state_q == RUNNING;
  assign selected_o = start_o | running_q;
  assign advance_o = active && ready_i;
  assign ending = refused_i || (advance_o && (done_i || fault_i));
  assign ended_o = state_q == ENDED;
  assign aborted_o = ended_o && fault_q;
  assign finished = ended_o && settled_i;
  assign busy_o = active || !settled_i;

  logic [31:0] status, geometry;

  always_comb begin
    geometry = '0;
    for (int word = 0; word < accelerator_pkg::GEOMETRY_WORDS; word++)
      if (bus_valid_i && !bus_write_i && offset == accelerator_pkg::GEOMETRY + 4 * word)
        geometry = GEOMETRY[32*word+:32];
  end

  assign status = 32'(steps_q) << accelerator_pkg::STATUS_CYCLES_SHIFT
      | (fault_q || refused_i ? accelerator_pkg::STATUS_FAULT : 0)
      | accelerator_pkg::STATUS_DONE
      | (32'(exit_q) & accelerator_pkg::STATUS_EXIT_MASK);
  assign bus_data_o = reads_claim && state_q == FREE ? IDENTITY
      : reads_status && finished ? status : geometry;
  assign bus_ready_o = starting ? ready_i : !(reads_status && busy_o) || waited_q == '1;

  always_ff @(posedge clk_i) begin
    waited_q <= reads_status && !bus_ready_o ? waited_q + 1'b1 : '0;
    if (starting) sp_o <= bus_data_i;
    if (advance_o) exit_q <= exit_i;
    if (advance_o && !steps_q[$clog2(accelerator_pkg::STATUS_MOST_CYCLES)]) steps_q <= steps_q + 1'b1;
    if (refused_i || (advance_o && fault_i)) fault_q <= 1'b1;
    if (state_q == FREE) {steps_q, fault_q} <= '0;

    if (reads_claim && state_q == FREE) state_q <= CLAIMED;
    if (owner_writes && offset == accelerator_pkg::RELEASE) state_q <= FREE;
    if (advance_o) {state_q, running_q} <= {RUNNING, selected_o};
    if (ending) {state_q, running_q} <= {ENDED, REGIONS'(0)};
    if (reads_status && finished) state_q <= FREE;
    if (rst_i) {state_q, running_q, waited_q} <= {FREE, REGIONS'(0), WAIT_BITS'(0)};
  end
endmodule
