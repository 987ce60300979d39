`default_nettype none
// An address generator, shared in time by SLOTS streams. An access takes its stream's address, adds
// one of the indexes or none, and moves the stream on by its stride. The request goes out in the
// next step. All outputs are 0 when there is none, so that generators can share a port.
module veal_generator #(
  parameter int UNIT        = 0,
  parameter int SLOTS       = 4,
  parameter int INDEX_UNITS = 1
) (
  input  logic                      clk_i,
  input  logic                      rst_i,
  input  logic                      advance_i,
  input  veal_types_pkg::record_t   record_i,
  input  logic                      is_live_i,
  input  logic                      is_wanted_i,  // the stream moves on even if it is not
  input  logic [11:0]               detail_i,
  input  logic [INDEX_UNITS*32-1:0] indexes_i,
  output logic                      request_o,
  output logic [ 1:0]               size_o,
  output logic [31:0]               address_o
);
  localparam int BITS = SLOTS > 1 ? $clog2(SLOTS) : 1;

  logic [31:0] addresses[1 << BITS], strides[1 << BITS], index;
  logic [BITS-1:0] slot, set_slot;
  logic is_mine, sets_address, sets_stride, requests, unused;

  assign slot = detail_i[veal_pkg::DETAIL_SLOT+:BITS];
  assign set_slot = BITS'(record_i.cycle);
  assign is_mine = record_i.valid && record_i.unit == 6'(UNIT);
  assign sets_address = is_mine && 32'(record_i.kind) == veal_pkg::RECORD_ADDRESS;
  assign sets_stride = is_mine && 32'(record_i.kind) == veal_pkg::RECORD_STRIDE;
  assign requests = is_live_i && is_wanted_i;
  assign index = !detail_i[veal_pkg::DETAIL_INDEXED] ? '0
      : indexes_i[32'(detail_i[veal_pkg::DETAIL_INDEX_UNIT+:2]) % INDEX_UNITS*32+:32];
  assign unused = ^{detail_i, record_i.low, record_i.cycle};

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      if (sets_address || is_live_i)
        addresses[sets_address ? set_slot : slot] <=
            sets_address ? record_i.value : addresses[slot] + strides[slot];
      if (sets_address || sets_stride)
        strides[set_slot] <= sets_stride ? record_i.value : record_i.y;
      request_o <= requests;
      size_o <= requests ? detail_i[veal_pkg::DETAIL_SIZE+:2] : '0;
      address_o <= requests ? addresses[slot] + index : '0;
    end
    if (rst_i) {request_o, size_o, address_o} <= '0;
  end
endmodule
