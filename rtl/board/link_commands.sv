`default_nettype none
// Carries out a request's commands on a bus. A command is two bytes, and for a write four more. A
// read puts four bytes in the reply. All numbers come with the low byte first.
module link_commands (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        request_valid_i,
  output logic        request_ready_o,  // also means idle
  input  logic [ 7:0] request_i,
  output logic        reply_valid_o,
  output logic [ 7:0] reply_o,
  output logic        bus_valid_o,
  input  logic        bus_ready_i,
  output logic        bus_write_o,
  output logic [12:0] bus_address_o,
  output logic [31:0] bus_data_o,
  input  logic [31:0] bus_data_i
);
  localparam int WRITE_BIT = $clog2(link_pkg::WRITE) - 8;

  typedef enum logic [2:0] {
    COMMAND_LOW,
    COMMAND_HIGH,
    OPERAND,
    ACCESS,
    REPLY
  } state_e;

  state_e state_q;
  logic [1:0] bytes_q;
  logic shifts;

  assign bus_valid_o = state_q == ACCESS;
  assign reply_valid_o = state_q == REPLY;
  assign request_ready_o = !bus_valid_o && !reply_valid_o;
  assign reply_o = bus_data_o[7:0];
  assign shifts = reply_valid_o || (state_q == OPERAND && request_valid_i);

  always_ff @(posedge clk_i) begin
    if (shifts) {bytes_q, bus_data_o} <= {bytes_q + 1'b1, request_i, bus_data_o[31:8]};
    if (bus_valid_o && !bus_write_o) bus_data_o <= bus_data_i;

    unique case (state_q)
      COMMAND_LOW: if (request_valid_i) {state_q, bus_address_o[7:0]} <= {COMMAND_HIGH, request_i};
      COMMAND_HIGH:
      if (request_valid_i) begin
        {bus_write_o, bus_address_o[12:8]} <= {request_i[WRITE_BIT], request_i[4:0]};
        state_q <= request_i[WRITE_BIT] ? OPERAND : ACCESS;
      end
      OPERAND: if (shifts && bytes_q == '1) state_q <= ACCESS;
      ACCESS: if (bus_ready_i) state_q <= bus_write_o ? COMMAND_LOW : REPLY;
      default: if (bytes_q == '1) state_q <= COMMAND_LOW;
    endcase
    if (rst_i) {state_q, bytes_q} <= {COMMAND_LOW, 2'd0};
  end
endmodule
