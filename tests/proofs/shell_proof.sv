`default_nettype none
// The units keep their promises to each other, which are the assertions inside them, and they move
// in lock step: memory gets exactly the requests of each step that does not fault, and the run is
// not over while memory owes an answer. The region here uses two ports and the divider.
module shell_proof (
  input logic        clk_i, bus_valid_i, bus_write_i, memory_ready_i,
  input logic [11:0] bus_address_i,
  input logic [1:0]  request_i, valid_i, refused_i,
  input logic        done_i, fault_i, divide_i
);
  logic first_q = 1'b1;
  always_ff @(posedge clk_i) first_q <= 1'b0;

  shell_pkg::from_region_t region;
  logic [3:0] memory_request;
  logic [31:0] answer;
  logic advance;

  // Port 0 loads and port 1 stores.
  always_comb begin
    region = '0;
    region.request = 4'(request_i);
    region.write = 4'b0010;
    region.done = done_i;
    region.fault = fault_i;
    region.divide = divide_i;
  end

  shell #(.STREAM_PORTS(4'b0000)) unit (
    .rst_i(first_q), .busy_o(), .step_o(), .bus_ready_o(), .bus_data_i(32'b0), .bus_data_o(answer),
    .memory_request_o(memory_request), .memory_write_o(), .memory_size_o(), .memory_address_o(),
    .memory_data_o(), .response_valid_i(4'(valid_i)), .response_write_i(4'b0010),
    .response_refused_i(4'(refused_i)), .response_data_i(128'b0), .configure_o(), .start_o(),
    .advance_o(advance), .region_o(), .region_i(region), .*
  );

  logic [4:0] loads_q, stores_q;

  always_ff @(posedge clk_i) begin
    loads_q  <= first_q ? '0 : loads_q + memory_request[0] - valid_i[0];
    stores_q <= first_q ? '0 : stores_q + memory_request[1] - valid_i[1];
  end

  always_comb
    if (!first_q) begin
      assume (loads_q >= valid_i[0] && stores_q >= valid_i[1]);

      assert (memory_request == (advance && !fault_i ? 4'(request_i) : 4'b0));
      if (advance) assert (memory_ready_i);
      assert (loads_q <= 2 && stores_q <= 16);
      if (answer != 0) assert (loads_q == valid_i[0] && stores_q == valid_i[1]);
    end
endmodule
