`default_nettype none
// Fetches one record in each step through the first three ports, and its argument through the
// fourth. A record that is fetched in step n is decoded in n + 3 and handed on in n + 6. After a
// RUN it waits for finished_i, and leaves the ports to the kernel.
module veal_sequencer (
  input  logic                    clk_i,
  input  logic                    rst_i,
  input  logic                    advance_i,
  input  logic                    start_i,
  input  logic [ 31:0]            block_i,
  input  logic                    finished_i,
  input  logic [ 31:0]            completed_i,
  output logic [  1:0]            file_o,
  output logic [  5:0]            register_o,  // whose value register_i has to be
  input  logic [ 31:0]            register_i,
  output veal_types_pkg::record_t record_o,
  output logic                    done_o,
  // The ports. All outputs are 0 without a request.
  output logic [  3:0]            request_o,
  output logic                    write_o,     // on the fourth
  output logic [127:0]            base_o,
  output logic [ 63:0]            offset_o,
  output logic [ 31:0]            data_o,
  input  logic [127:0]            data_i
);
  localparam logic [31:0] RECORD_BYTES = 4 * veal_pkg::RECORD_WORDS;

  logic [2:0] opening_q;  // the steps in which the address of the records is fetched
  logic [31:0] address_q;
  logic fetching_q;
  logic [4:0] valid_q;  // bit n: a record was fetched n + 1 steps ago
  logic [95:0] decoded_q, waiting_q, arriving_q;
  logic [1:0] has_argument_q;
  logic [31:0] head, kind;
  logic stores, loads, pauses, unused;

  assign head = decoded_q[31:0];
  assign kind = 32'(head[veal_pkg::HEAD_KIND+:4]);
  assign done_o = valid_q[2] && kind == veal_pkg::RECORD_END;
  assign pauses = done_o || (valid_q[2] && kind == veal_pkg::RECORD_RUN);
  assign stores = valid_q[2] && (kind == veal_pkg::RECORD_OUTPUT || kind == veal_pkg::RECORD_COUNT);
  assign loads = valid_q[2] && kind >= veal_pkg::RECORD_RUN && kind <= veal_pkg::RECORD_STRIDE &&
      head[7:0] != '0;
  assign file_o = head[veal_pkg::HEAD_CYCLE+:2];
  assign register_o = head[veal_pkg::HEAD_UNIT+:6];
  assign unused = ^{head, arriving_q[21]};

  assign request_o = {opening_q[0] || loads || stores, {3{fetching_q}}};
  assign write_o = stores;
  assign base_o = {request_o[3] ? block_i : 32'd0, {3{fetching_q ? address_q : 32'd0}}};
  assign offset_o = {
    loads || stores ? 16'({head[7:0], 2'd0}) : 16'd0, fetching_q ? {16'd8, 16'd4, 16'd0} : 48'd0
  };
  assign data_o = !stores ? '0 : kind == veal_pkg::RECORD_COUNT ? completed_i : register_i;

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      opening_q <= {opening_q[1:0], start_i};
      valid_q <= {valid_q[3], valid_q[2] && !done_o, pauses ? 3'd0 : {valid_q[1:0], fetching_q}};
      {decoded_q, waiting_q, arriving_q} <= {data_i[95:0], decoded_q, waiting_q};
      has_argument_q <= {has_argument_q[0], loads};
      if (opening_q[2]) address_q <= data_i[127:96];
      else if (pauses) address_q <= address_q - 2 * RECORD_BYTES;
      else if (fetching_q) address_q <= address_q + RECORD_BYTES;
      fetching_q <= opening_q[2] || finished_i || (fetching_q && !pauses);
      record_o <= {
        valid_q[4],
        arriving_q[veal_pkg::HEAD_KIND+:4],
        arriving_q[veal_pkg::HEAD_UNIT+:6],
        arriving_q[veal_pkg::HEAD_CYCLE+:5],
        arriving_q[15:0],
        arriving_q[63:32] + (has_argument_q[1] ? data_i[127:96] : 32'd0),
        arriving_q[95:64]
      };
    end
    if (rst_i) {opening_q, fetching_q, valid_q, record_o.valid} <= '0;
  end
endmodule
