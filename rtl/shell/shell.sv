`default_nettype none
// What all regions share: the registers, the memory ports and the divider. A step is a cycle in
// which all of them are ready. README.md has the contracts with the regions and with memory.
module shell #(
  parameter logic [31:0] IDENTITY     = 32'h1,
  parameter logic [95:0] GEOMETRY     = '0,
  parameter int          REGIONS      = 1,
  parameter logic [3:0]  STREAM_PORTS = 4'b1111,  // which ports have a stream engine
  parameter bit          DIVIDES      = 1'b1
) (
  input  logic                           clk_i,
  input  logic                           rst_i,
  output logic                           busy_o,
  output logic                           step_o,
  // The registers.
  input  logic                           bus_valid_i,
  output logic                           bus_ready_o,
  input  logic                           bus_write_i,
  input  logic [11:0]                    bus_address_i,
  input  logic [31:0]                    bus_data_i,
  output logic [31:0]                    bus_data_o,
  // Memory.
  input  logic                           memory_ready_i,
  output logic [shell_pkg::PORTS-1:0]    memory_request_o,
  output logic [shell_pkg::PORTS-1:0]    memory_write_o,
  output logic [shell_pkg::PORTS*2-1:0]  memory_size_o,
  output logic [shell_pkg::PORTS*32-1:0] memory_address_o,
  output logic [shell_pkg::PORTS*32-1:0] memory_data_o,
  input  logic [shell_pkg::PORTS-1:0]    response_valid_i,
  input  logic [shell_pkg::PORTS-1:0]    response_write_i,
  input  logic [shell_pkg::PORTS-1:0]    response_refused_i,
  input  logic [shell_pkg::PORTS*32-1:0] response_data_i,
  // The regions.
  output logic [REGIONS-1:0]             configure_o,
  output logic [REGIONS-1:0]             start_o,
  output logic [REGIONS-1:0]             advance_o,
  output shell_pkg::to_region_t          region_o,
  input  shell_pkg::from_region_t        region_i
);
  localparam int PORTS = shell_pkg::PORTS;

  logic [PORTS-1:0] port_ready, settled, refused, poison;
  logic [PORTS*32-1:0] data;
  logic [REGIONS-1:0] selected;
  logic [31:0] sp, quotient;
  logic ready, divider_ready, ended, aborted;

  assign ready = memory_ready_i && port_ready == '1 && divider_ready;
  assign advance_o = ready ? selected : '0;
  assign memory_data_o = region_i.data;

  assign region_o.rst = rst_i || aborted;
  assign region_o.sp = sp;
  assign region_o.data = data;
  assign region_o.poison = poison;
  assign region_o.quotient = quotient;

  shell_control #(
    .IDENTITY(IDENTITY),
    .GEOMETRY(GEOMETRY),
    .REGIONS (REGIONS)
  ) control (
    .clk_i,
    .rst_i,
    .bus_valid_i,
    .bus_ready_o,
    .bus_write_i,
    .bus_address_i,
    .bus_data_i,
    .bus_data_o,
    .ready_i   (ready),
    .configure_o,
    .start_o,
    .selected_o(selected),
    .advance_o (step_o),
    .sp_o      (sp),
    .done_i    (region_i.done),
    .exit_i    (region_i.exit),
    .fault_i   (region_i.fault),
    .refused_i (refused != '0),
    .settled_i (settled == '1),
    .ended_o   (ended),
    .aborted_o (aborted),
    .busy_o
  );

  // Yosys 0.23 cannot slice a struct's member inside a generate loop.
  logic [PORTS-1:0] request, write, on_stack, stream;
  logic [PORTS*2-1:0] size;
  logic [PORTS*32-1:0] base;
  logic [PORTS*16-1:0] offset, stride;
  logic [31:0] count;
  logic flush;

  assign request = region_i.fault ? '0 : region_i.request;
  assign {write, size} = {region_i.write, region_i.size};
  assign {on_stack, base, offset} = {region_i.on_stack, region_i.base, region_i.offset};
  assign {stream, stride, count, flush} = {region_i.stream, region_i.stride, region_i.count, region_i.flush};

  for (genvar index = 0; index < PORTS; index++) begin : ports
    shell_port #(
      .STREAMS(STREAM_PORTS[index])
    ) port (
      .clk_i,
      .rst_i,
      .forget_i          (ended),
      .ready_o           (port_ready[index]),
      .step_i            (step_o),
      .settled_o         (settled[index]),
      .refused_o         (refused[index]),
      .request_i         (request[index]),
      .write_i           (write[index]),
      .size_i            (size[index*2+:2]),
      .base_i            (base[index*32+:32] | {32{on_stack[index]}} & sp),
      .offset_i          (offset[index*16+:16]),
      .stream_i          (stream[index]),
      .stride_i          (stride[index*16+:16]),
      .count_i           (count),
      .flush_i           (flush),
      .data_o            (data[index*32+:32]),
      .poison_o          (poison[index]),
      .memory_ready_i,
      .memory_request_o  (memory_request_o[index]),
      .memory_write_o    (memory_write_o[index]),
      .memory_size_o     (memory_size_o[index*2+:2]),
      .memory_address_o  (memory_address_o[index*32+:32]),
      .response_valid_i  (response_valid_i[index]),
      .response_write_i  (response_write_i[index]),
      .response_refused_i(response_refused_i[index]),
      .response_data_i   (response_data_i[index*32+:32])
    );
  end

  if (DIVIDES) begin : with_divider
    shell_divider divider (
      .clk_i,
      .rst_i     (rst_i || ended),
      .start_i   (step_o && region_i.divide),
      .signed_i  (region_i.divide_signed),
      .dividend_i(region_i.dividend),
      .divisor_i (region_i.divisor),
      .ready_o   (divider_ready),
      .quotient_o(quotient)
    );
  end else begin : without_divider
    logic unused;
    assign unused = ^{region_i.divide, region_i.divide_signed, region_i.dividend, region_i.divisor};
    assign divider_ready = 1'b1;
    assign quotient = '0;
  end
endmodule
