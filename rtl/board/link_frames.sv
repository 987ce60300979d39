`default_nettype none
// Makes an unreliable stream of bytes into requests that are carried out exactly once.
//
// A request is held back until its CRC-32 has matched. If it is the next in sequence, its body goes
// out on request_*, and what comes in on reply_* until the executor is idle again is sent back. Any
// other sound request gets the last reply again. Bytes that arrive in the meantime are lost.
module link_frames (
  input  logic       clk_i,
  input  logic       rst_i,
  input  logic       receive_valid_i,
  input  logic [7:0] receive_i,
  output logic       send_valid_o,
  input  logic       send_ready_i,  // low for a cycle at least after each byte
  output logic [7:0] send_o,
  output logic       open_o,
  output logic       request_valid_o,
  input  logic       request_ready_i,
  output logic [7:0] request_o,
  input  logic       reply_valid_i,
  input  logic [7:0] reply_i,
  input  logic       idle_i
);
  localparam logic [7:0] FLAG = 8'(link_pkg::FLAG);
  localparam logic [7:0] ESCAPE = 8'(link_pkg::ESCAPE);
  localparam logic [7:0] ESCAPE_FLIP = 8'(link_pkg::ESCAPE_FLIP);
  localparam logic [31:0] POLYNOMIAL = 32'hedb88320;
  localparam logic [31:0] RESIDUE = 32'hdebb20e3;  // what any message and its CRC leave

  typedef enum logic [2:0] {
    RECEIVE,
    EXECUTE,
    SEND_START,
    SEND_BODY,
    SEND_CRC,
    SEND_END
  } state_e;

  function automatic logic [31:0] crc_after(input logic [31:0] crc, input logic [7:0] data);
    crc_after = crc ^ 32'(data);
    for (int place = 0; place < 8; place++)
      crc_after = crc_after >> 1 ^ (crc_after[0] ? POLYNOMIAL : '0);
  endfunction

  state_e state_q;
  logic [31:0] crc_q;
  logic [7:0] header_q, answered_q;  // of the request that is arriving, and of the last reply
  logic [7:0] request_bytes_q, reply_bytes_q, position_q, buffered_q;
  logic escaped_q, fetched_q;

  logic receiving, flagged, stores, sound, in_sequence;
  logic [7:0] received;

  assign receiving = state_q == RECEIVE && receive_valid_i;
  assign flagged = receiving && receive_i == FLAG;
  assign stores = receiving && receive_i != FLAG && receive_i != ESCAPE;
  assign received = escaped_q ? receive_i ^ ESCAPE_FLIP : receive_i;
  assign sound = flagged && crc_q == RESIDUE;
  assign open_o = sound && header_q == 8'(link_pkg::OPEN);
  assign in_sequence = answered_q != 8'(link_pkg::NO_SESSION)
      && header_q == (8'(link_pkg::NUMBERED) | answered_q + 1'b1);

  logic requests_more;

  assign requests_more = position_q < request_bytes_q;
  assign request_valid_o = state_q == EXECUTE && requests_more && fetched_q;
  assign request_o = buffered_q;

  logic sends_flag, sends_escape, sent;
  logic [7:0] outgoing;

  assign outgoing = state_q == SEND_CRC ? ~crc_q[7:0] : position_q == '0 ? answered_q : buffered_q;
  assign sends_flag = state_q == SEND_START || state_q == SEND_END;
  assign sends_escape = !sends_flag && !escaped_q && (outgoing == FLAG || outgoing == ESCAPE);
  assign send_valid_o = state_q != RECEIVE && state_q != EXECUTE;
  assign send_o = sends_flag ? FLAG : sends_escape ? ESCAPE
      : escaped_q ? outgoing ^ ESCAPE_FLIP : outgoing;
  assign sent = send_valid_o && send_ready_i && !sends_escape;

  // The request's half, then the reply's.
  (* no_rw_check *) logic [7:0] buffer[512];

  always_ff @(posedge clk_i) begin
    if (stores || reply_valid_i)
      buffer[reply_valid_i ? {1'b1, reply_bytes_q} : {1'b0, request_bytes_q}] <=
          reply_valid_i ? reply_i : received;
    buffered_q <= buffer[{state_q != EXECUTE, position_q}];
  end

  // Feeding a CRC its own low byte shifts it out.
  always_ff @(posedge clk_i) begin
    if (stores || sent)
      crc_q <= crc_after(crc_q, !send_valid_o ? received : state_q == SEND_CRC ? crc_q[7:0] : outgoing);
    if (rst_i || flagged || sends_flag) crc_q <= '1;
  end

  always_ff @(posedge clk_i) begin
    fetched_q <= state_q == EXECUTE && !(request_valid_o && request_ready_i);
    if (receiving) escaped_q <= receive_i == ESCAPE;
    if (send_valid_o && send_ready_i) escaped_q <= sends_escape;
    if (stores && request_bytes_q == '0) header_q <= received;
    if (stores) request_bytes_q <= request_bytes_q + 1'b1;
    if (reply_valid_i) reply_bytes_q <= reply_bytes_q + 1'b1;
    if (sent || (request_valid_o && request_ready_i)) position_q <= position_q + 1'b1;

    unique case (state_q)
      RECEIVE:
      if (open_o || (sound && in_sequence)) begin
        answered_q <= header_q;
        request_bytes_q <= request_bytes_q - 8'd4;
        {reply_bytes_q, position_q} <= {8'd1, 8'd1};
        state_q <= EXECUTE;
      end else if (flagged) begin
        request_bytes_q <= '0;
        if (sound) state_q <= SEND_START;
      end
      EXECUTE: if (!requests_more && idle_i) state_q <= SEND_START;
      SEND_START: if (sent) {state_q, position_q, request_bytes_q} <= {SEND_BODY, 16'd0};
      SEND_BODY: if (sent && position_q + 1'b1 == reply_bytes_q) {state_q, position_q} <= {SEND_CRC, 8'd0};
      SEND_CRC: if (sent && position_q[1:0] == 2'd3) state_q <= SEND_END;
      default: if (sent) state_q <= RECEIVE;
    endcase

    if (rst_i) begin
      {state_q, escaped_q} <= {RECEIVE, 1'b0};
      {answered_q, request_bytes_q, reply_bytes_q} <= {8'(link_pkg::NO_SESSION), 8'd0, 8'd1};
    end
  end
endmodule
