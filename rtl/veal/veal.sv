`default_nettype none
// The loop accelerator. To the shell it is a region, whose doorbell takes the address of a block.
// runtime/veal/control.h has the format of its control, and docs/veal.md describes the machine.
module veal #(
  parameter int CCAS             = 1,
  parameter int INTEGER_UNITS    = 2,
  parameter int REGISTERS        = 16,
  parameter int MAX_INTERVAL     = 16,
  parameter int LOAD_STREAMS     = 16,
  parameter int LOAD_GENERATORS  = 4,
  parameter int STORE_STREAMS    = 8,
  parameter int STORE_GENERATORS = 2
) (
  input  logic                    clk_i,
  input  logic                    advance_i,
  input  logic                    start_i,
  input  shell_pkg::to_region_t   shell_i,
  output shell_pkg::from_region_t shell_o
);
  localparam int LOAD_SLOTS = (LOAD_STREAMS + LOAD_GENERATORS - 1) / LOAD_GENERATORS;
  localparam int STORE_SLOTS = (STORE_STREAMS + STORE_GENERATORS - 1) / STORE_GENERATORS;
  localparam int INDEX_UNITS = INTEGER_UNITS >= 8 ? 4 : INTEGER_UNITS >= 4 ? 2 : 1;
  localparam int RESULTS = 2 * (INTEGER_UNITS + CCAS);

  // Every control word has up to four operands. Its number here is that of its unit's kind, plus
  // the unit's own.
  localparam int FIRST_CCA = INTEGER_UNITS;
  localparam int FIRST_INDEX = FIRST_CCA + CCAS;
  localparam int FIRST_LOAD = FIRST_INDEX + INDEX_UNITS;
  localparam int FIRST_STORE = FIRST_LOAD + LOAD_GENERATORS;
  localparam int DECISION = FIRST_STORE + STORE_GENERATORS;
  localparam int WORDS = DECISION + 1;

  veal_types_pkg::record_t record;
  veal_types_pkg::kernel_t kernel;
  logic [REGISTERS*32-1:0] registers;
  logic [RESULTS*32-1:0] results;
  logic [RESULTS*39-1:0] writes;
  logic [RESULTS*7-1:0] destinations;
  logic [REGISTERS-1:0] shifts_q;
  logic [INDEX_UNITS*32-1:0] indexes;
  logic [LOAD_GENERATORS*38-1:0] answers;
  logic [LOAD_GENERATORS*16-1:0] refusals;
  logic [LOAD_GENERATORS*35-1:0] loads;  // request, size and address
  logic [STORE_GENERATORS*35-1:0] stores;
  logic [STORE_GENERATORS*32-1:0] stored_q;
  logic [65:0] division;
  logic [15:0] failed;
  logic [127:0] data;
  logic [31:0] quotient;
  logic [3:0] poison;
  logic rst;

  // Yosys 0.23 cannot slice a struct's member inside a generate loop.
  assign {rst, data, poison, quotient} = {shell_i.rst, shell_i.data, shell_i.poison, shell_i.quotient};

  // verilator lint_off UNUSEDSIGNAL
  // Each kind of unit reads only some fields of its word, and synthesis drops the others.
  for (genvar w = 0; w < WORDS; w++) begin : words
    localparam bit IS_CCA = w >= FIRST_CCA && w < FIRST_INDEX;
    localparam int KIND = w < FIRST_CCA ? veal_pkg::RECORD_INTEGER : IS_CCA ? veal_pkg::RECORD_CCA
        : w < DECISION ? veal_pkg::RECORD_ACCESS : veal_pkg::RECORD_DECIDE;
    localparam int UNIT = w < FIRST_CCA ? w : IS_CCA ? w - FIRST_CCA
        : w < FIRST_LOAD ? w - FIRST_INDEX + veal_pkg::INDEX_UNITS : w < FIRST_STORE ? w - FIRST_LOAD
        : w < DECISION ? w - FIRST_STORE + veal_pkg::STORE_GENERATORS : 0;
    localparam int OPERANDS = IS_CCA ? 4 : w < FIRST_CCA || (w >= FIRST_STORE && w < DECISION) ? 3 : 1;

    logic next_is_set, is_live;
    logic [1:0] iteration, next_iteration;
    logic [3:0] stage;
    logic [11:0] detail;
    logic [31:0] x, y;
    logic [63:0] next_bits, immediates;
    logic [OPERANDS*32-1:0] operands;

    veal_control #(.KIND(KIND), .UNIT(UNIT), .CYCLES(MAX_INTERVAL)) control (
      .clk_i, .advance_i, .record_i(record), .kernel_i(kernel), .next_is_set_o(next_is_set),
      .is_live_o(is_live), .iteration_o(iteration), .detail_o(detail), .stage_o(stage),
      .bits_o({y, x}), .next_iteration_o(next_iteration), .next_bits_o(next_bits)
    );
    for (genvar index = 0; index < OPERANDS; index++) begin : fetch
      veal_operand #(
        .REGISTERS(REGISTERS), .RESULTS(RESULTS), .GENERATORS(LOAD_GENERATORS), .SLOTS(LOAD_SLOTS)
      ) operand (
        .clk_i, .advance_i, .registers_i(registers), .results_i(results), .answers_i(answers),
        .source_i(next_bits[index*8+:8]), .iteration_i(next_iteration), .immediates_i(immediates),
        .shifts_i(shifts_q), .destinations_i(destinations), .float_i(32'd0), .value_o(operands[index*32+:32])
      );
    end

    if (w < FIRST_CCA) begin : integer_unit
      logic divide, divide_signed;
      logic [31:0] dividend, divisor;
      assign immediates = {2{next_bits[63:32]}};
      veal_integer #(.DIVIDES(w == 0)) unit (
        .clk_i, .rst_i(rst), .advance_i, .is_live_i(is_live), .code_i(detail[4:0]),
        .destination_i(x[31:24]), .a_i(operands[31:0]), .b_i(operands[63:32]), .select_i(operands[64]),
        .simple_o(writes[2*w*39+:39]), .long_o(writes[(2*w+1)*39+:39]), .divide_o(divide),
        .divide_signed_o(divide_signed), .dividend_o(dividend), .divisor_o(divisor),
        .quotient_i(quotient)
      );
      if (w == 0) begin : with_divider
        assign division = {divide, divide_signed, dividend, divisor};
      end
    end else if (IS_CCA) begin : cca
      logic [191:0] settings, next_settings;
      logic [2:0] are_set;
      for (genvar part = 0; part < 3; part++) begin : parts
        veal_setting #(.KIND(veal_pkg::RECORD_IMMEDIATES + part), .UNIT(UNIT), .CYCLES(MAX_INTERVAL)) setting (
          .clk_i, .advance_i, .record_i(record), .kernel_i(kernel), .next_is_set_o(are_set[part]),
          .bits_o(settings[part*64+:64]), .next_bits_o(next_settings[part*64+:64])
        );
      end
      assign immediates = next_settings[63:0];
      veal_cca unit (
        .clk_i, .rst_i(rst), .advance_i, .is_live_i(is_live), .cells_i(settings[64+:120]),
        .destinations_i(y[15:0]), .operands_i(operands),
        .first_o(writes[2*w*39+:39]), .second_o(writes[(2*w+1)*39+:39])
      );
    end else if (w < FIRST_LOAD) begin : index_unit
      assign immediates = '0;
      veal_choice #(.COUNT(4)) of_scales (
        .words_i({operands << 3, operands << 2, operands << 1, operands}),
        .index_i(7'(detail[veal_pkg::DETAIL_SHIFT+:2])), .word_o(indexes[(w-FIRST_INDEX)*32+:32])
      );
    end else if (w < FIRST_STORE) begin : load
      assign immediates = '0;
      veal_generator #(.UNIT(UNIT), .SLOTS(LOAD_SLOTS), .INDEX_UNITS(INDEX_UNITS)) generator (
        .clk_i, .rst_i(rst), .advance_i, .record_i(record), .is_live_i(is_live), .is_wanted_i(1'b1),
        .detail_i(detail), .indexes_i(indexes), .request_o(loads[UNIT*35+34]),
        .size_o(loads[UNIT*35+32+:2]), .address_o(loads[UNIT*35+:32])
      );
      veal_answer answer (
        .clk_i, .rst_i(rst), .advance_i, .is_live_i(is_live), .detail_i(detail),
        .iteration_i(iteration), .drop_stage_i(x[27:24]), .data_i(data[UNIT%4*32+:32]),
        .poison_i(poison[UNIT%4]), .answer_o(answers[UNIT*38+:38]), .drops_o(refusals[UNIT*16+:16])
      );
    end else if (w < DECISION) begin : store
      localparam int OWN = w - FIRST_STORE;
      assign immediates = '0;
      veal_generator #(.UNIT(UNIT), .SLOTS(STORE_SLOTS), .INDEX_UNITS(INDEX_UNITS)) generator (
        .clk_i, .rst_i(rst), .advance_i, .record_i(record), .is_live_i(is_live),
        .is_wanted_i(operands[64] != detail[veal_pkg::DETAIL_NEGATED]), .detail_i(detail),
        .indexes_i(indexes), .request_o(stores[OWN*35+34]), .size_o(stores[OWN*35+32+:2]),
        .address_o(stores[OWN*35+:32])
      );
      always_ff @(posedge clk_i) if (advance_i) stored_q[OWN*32+:32] <= is_live ? operands[63:32] : '0;
    end else begin : decision
      assign immediates = '0;
      assign failed = is_live && operands[0] == detail[veal_pkg::DETAIL_NEGATED] ? ~(16'hfffe << stage) : '0;
    end
  end

  logic [63:0] shifts, next_shifts;
  // verilator lint_on UNUSEDSIGNAL
  logic shifts_next, finished, fault, done, sequencer_writes;
  logic [15:0] drops;
  logic [31:0] completed, output_value, sequencer_data;
  logic [5:0] output_register;
  logic [3:0] sequencer_request;
  logic [127:0] sequencer_base;
  logic [63:0] offset;

  always_comb begin
    drops = failed;
    for (int generator = 0; generator < LOAD_GENERATORS; generator++)
      drops |= refusals[generator*16+:16];
  end

  veal_kernel pace (
    .clk_i, .rst_i(rst), .advance_i, .start_i, .record_i(record), .drops_i(drops), .kernel_o(kernel),
    .finished_o(finished), .fault_o(fault), .completed_o(completed)
  );
  veal_setting #(.KIND(veal_pkg::RECORD_SHIFT), .UNIT(0), .CYCLES(MAX_INTERVAL)) shifting (
    .clk_i, .advance_i, .record_i(record), .kernel_i(kernel), .next_is_set_o(shifts_next),
    .bits_o(shifts), .next_bits_o(next_shifts)
  );
  always_ff @(posedge clk_i) if (advance_i) shifts_q <= shifts_next ? next_shifts[REGISTERS-1:0] : '0;
  for (genvar port = 0; port < RESULTS; port++) begin : ports
    assign {destinations[port*7+:7], results[port*32+:32]} = writes[port*39+:39];
  end
  veal_registers #(.REGISTERS(REGISTERS), .PORTS(RESULTS)) file (
    .clk_i, .advance_i,
    .set_destination_i({record.valid && 32'(record.kind) == veal_pkg::RECORD_REGISTER, record.unit}),
    .set_value_i(record.value), .destinations_i(destinations), .results_i(results), .shifts_i(shifts_q),
    .registers_o(registers)
  );
  veal_choice #(.COUNT(REGISTERS)) of_outputs (
    .words_i(registers), .index_i(7'(output_register)), .word_o(output_value)
  );
  veal_sequencer sequencer (
    .clk_i, .rst_i(rst), .advance_i, .start_i, .block_i(shell_i.sp), .finished_i(finished),
    .completed_i(completed), .register_o(output_register), .register_i(output_value),
    .record_o(record), .done_o(done), .request_o(sequencer_request), .write_o(sequencer_writes),
    .base_o(sequencer_base), .offset_o(offset), .data_o(sequencer_data), .data_i(data)
  );

  // The generators of loads take the ports from the first on, and those of stores from the last.
  logic [3:0] request, write;
  logic [7:0] size;
  logic [127:0] base, stored;
  always_comb begin
    {request, write} = {sequencer_request, sequencer_writes, 3'd0};
    {base, stored} = {sequencer_base, sequencer_data, 96'd0};
    for (int port = 0; port < 4; port++) size[port*2+:2] = {sequencer_request[port], 1'b0};
    for (int generator = 0; generator < LOAD_GENERATORS; generator++) begin
      request[generator%4] |= loads[generator*35+34];
      size[generator%4*2+:2] |= loads[generator*35+32+:2];
      base[generator%4*32+:32] |= loads[generator*35+:32];
    end
    for (int generator = 0; generator < STORE_GENERATORS; generator++) begin
      request[3-generator%4] |= stores[generator*35+34];
      write[3-generator%4] |= stores[generator*35+34];
      size[(3-generator%4)*2+:2] |= stores[generator*35+32+:2];
      base[(3-generator%4)*32+:32] |= stores[generator*35+:32];
      stored[(3-generator%4)*32+:32] |= stored_q[generator*32+:32];
    end
  end

  assign {shell_o.request, shell_o.write, shell_o.size} = {request, write, size};
  assign {shell_o.base, shell_o.offset, shell_o.data} = {base, offset, stored};
  assign {shell_o.done, shell_o.fault, shell_o.exit} = {done, fault, 8'd0};
  assign {shell_o.divide, shell_o.divide_signed, shell_o.dividend, shell_o.divisor} = division;
  assign {shell_o.on_stack, shell_o.stream, shell_o.stride, shell_o.count, shell_o.flush} = '0;
endmodule
