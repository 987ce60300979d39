`default_nettype none
// Under any traffic on the bus, one token goes round: a claim allows one start, and a start gives
// one final status, with the run's exit and faults, only once memory has settled. No region steps
// or is configured out of turn, and only a doorbell or a status read during a run is kept waiting.
module shell_control_proof (
  input logic        clk_i, rst_i, bus_valid_i, bus_write_i,
  input logic [11:0] bus_address_i,
  input logic        data_i,
  input logic        ready_i, done_i, fault_i, refused_i, settled_i,
  input logic        exit_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  localparam logic [31:0] IDENTITY = 32'h1234;

  logic bus_ready, advance, aborted;
  logic [31:0] answer, sp;
  logic [1:0] configure, start, selected;
  shell_control #(.IDENTITY(IDENTITY), .REGIONS(2)) unit (
    .bus_ready_o(bus_ready), .bus_data_o(answer), .configure_o(configure), .start_o(start),
    .selected_o(selected), .advance_o(advance), .sp_o(sp), .ended_o(), .aborted_o(aborted),
    .busy_o(), .bus_data_i(32'(data_i)), .exit_i(8'(exit_i)), .*
  );

  logic reads, writes, claims, polls, releases, final_status;
  logic [1:0] rings;

  assign reads = bus_valid_i && !bus_write_i;
  assign writes = bus_valid_i && bus_write_i;
  assign claims = reads && bus_address_i == accelerator_pkg::CLAIM;
  assign polls = reads && bus_address_i == accelerator_pkg::STATUS;
  assign releases = writes && bus_address_i == accelerator_pkg::RELEASE;
  assign rings[0] = writes && bus_address_i == accelerator_pkg::START;
  assign rings[1] = writes && bus_address_i == accelerator_pkg::START + 4;
  assign final_status = polls && bus_ready && answer != 0;

  logic claimed_q, over_q, faulted_q, exit_q, sp_q;
  logic [1:0] region_q;  // one-hot, from the doorbell to the final status

  always_ff @(posedge clk_i) begin
    if (claims && answer != 0) claimed_q <= 1'b1;
    if (releases) claimed_q <= 1'b0;
    if (claimed_q && rings != 0 && bus_ready) {claimed_q, region_q, sp_q} <= {1'b0, rings, data_i};
    if (advance && done_i) {over_q, exit_q} <= {1'b1, exit_i};
    if (refused_i || (advance && fault_i)) {over_q, faulted_q} <= 2'b11;
    if (final_status || rst_i) {region_q, over_q, faulted_q} <= '0;
    if (rst_i) claimed_q <= 1'b0;
  end

  always_comb
    if (first_q) assume (rst_i);
    else begin
      if (region_q == 0) assume (!refused_i && settled_i);

      if (claims) assert (bus_ready && answer == (claimed_q || region_q != 0 ? 0 : IDENTITY));
      assert (start == (claimed_q ? rings : 2'b0));
      assert (selected == (start | (over_q ? 2'b0 : region_q)));
      assert (advance == (selected != 0 && ready_i));
      if (start != 0) assert (bus_ready == advance);
      if (configure != 0) assert (claimed_q);
      if (region_q != 0) assert (sp[0] == sp_q);
      assert (aborted == faulted_q);
      assert (final_status == (polls && over_q && settled_i));
      if (final_status) begin
        assert ((answer & accelerator_pkg::STATUS_DONE) != 0);
        assert (((answer & accelerator_pkg::STATUS_FAULT) != 0) == (faulted_q || refused_i));
        if (!faulted_q) assert (answer[0] == exit_q);
      end
      if (!bus_ready) assert (region_q != 0 ? polls && !final_status : start != 0);
    end
endmodule
