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
  parameter int STORE_GENERATORS = 2,
  parameter int FLOAT_UNITS      = 2,
  parameter int FLOAT_REGISTERS  = 16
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
  localparam int FLOAT_RESULTS = FLOAT_UNITS > 0 ? 2 * FLOAT_UNITS : 2;

  // Every control word has up to four operands. Its number here is that of its unit's kind, plus
  // the unit's own.
  localparam int FIRST_CCA = INTEGER_UNITS;
  localparam int FIRST_FLOAT = FIRST_CCA + CCAS;
  localparam int FIRST_INDEX = FIRST_FLOAT + FLOAT_UNITS;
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
  logic [REGISTERS-1:0] shifts;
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
  // The floating-point side has all its low words, and then all its high words.
  logic [2*FLOAT_REGISTERS*32-1:0] float_registers;
  logic [2*FLOAT_REGISTERS-1:0] float_shifts;
  logic [2*FLOAT_RESULTS*32-1:0] float_results;
  logic [FLOAT_RESULTS*7-1:0] float_destinations;
  logic [FLOAT_RESULTS/2*9-1:0] raised;
  logic clear, completes;

  assign clear = kernel.clear;

  // Each kind of unit reads only some fields of its word, and synthesis drops the others.
  for (genvar w = 0; w < WORDS; w++) begin : words
    localparam bit IS_CCA = w >= FIRST_CCA && w < FIRST_FLOAT;
    localparam bit IS_FLOAT = w >= FIRST_FLOAT && w < FIRST_INDEX;
    localparam bit IS_STORE = w >= FIRST_STORE && w < DECISION;
    localparam int KIND = w < FIRST_CCA ? veal_pkg::RECORD_INTEGER : IS_CCA ? veal_pkg::RECORD_CCA
        : IS_FLOAT ? veal_pkg::RECORD_FLOAT : w < DECISION ? veal_pkg::RECORD_ACCESS : veal_pkg::RECORD_DECIDE;
    localparam int UNIT = w < FIRST_CCA ? w : IS_CCA ? w - FIRST_CCA : IS_FLOAT ? w - FIRST_FLOAT
        : w < FIRST_LOAD ? w - FIRST_INDEX + veal_pkg::INDEX_UNITS : w < FIRST_STORE ? w - FIRST_LOAD
        : IS_STORE ? w - FIRST_STORE + veal_pkg::STORE_GENERATORS : 0;
    localparam int OPERANDS = IS_CCA ? 4 : w < FIRST_CCA || IS_FLOAT || IS_STORE ? 3 : 1;

    logic next_is_set, is_live;
    logic [3:0] stage, iteration, next_iteration;
    logic [11:0] detail;
    logic [31:0] x, y;
    logic [63:0] next_bits, immediates;
    logic [OPERANDS*32-1:0] operands;
    logic [OPERANDS*64-1:0] floats;

    veal_control #(.KIND(KIND), .UNIT(UNIT), .CYCLES(MAX_INTERVAL)) control (
      .clk_i, .advance_i, .record_i(record), .kernel_i(kernel), .next_is_set_o(next_is_set),
      .is_live_o(is_live), .iteration_o(iteration), .detail_o(detail), .stage_o(stage),
      .bits_o({y, x}), .next_iteration_o(next_iteration), .next_bits_o(next_bits)
    );
    for (genvar index = 0; index < OPERANDS; index++) begin : fetch
      for (genvar half = 0; half < 2; half++) begin : halves
        if (FLOAT_UNITS > 0 && (half == 0 || IS_FLOAT)) begin : with_floats
          veal_float_source #(.REGISTERS(FLOAT_REGISTERS), .PORTS(FLOAT_RESULTS)) source (
            .source_i(next_bits[index*8+:6]),
            .registers_i(float_registers[half*FLOAT_REGISTERS*32+:FLOAT_REGISTERS*32]),
            .shifts_i(float_shifts[half*FLOAT_REGISTERS+:FLOAT_REGISTERS]), .destinations_i(float_destinations),
            .results_i(float_results[half*FLOAT_RESULTS*32+:FLOAT_RESULTS*32]),
            .word_o(floats[(half*OPERANDS+index)*32+:32])
          );
        end else begin : without_floats
          assign floats[(half*OPERANDS+index)*32+:32] = '0;
        end
      end
      veal_operand #(
        .REGISTERS(REGISTERS), .RESULTS(RESULTS), .GENERATORS(LOAD_GENERATORS), .SLOTS(LOAD_SLOTS)
      ) operand (
        .clk_i, .advance_i, .source_i(next_bits[index*8+:8]), .iteration_i(next_iteration[1:0]),
        .immediates_i(immediates), .answers_i(answers), .registers_i(registers), .shifts_i(shifts),
        .destinations_i(destinations), .results_i(results), .float_i(floats[index*32+:32]),
        .value_o(operands[index*32+:32])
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
    end else if (IS_FLOAT) begin : float_unit
      logic [95:0] highs_q;
      assign immediates = {2{next_bits[63:32]}};
      always_ff @(posedge clk_i) if (advance_i) highs_q <= floats[96+:96];
      veal_float #(.FIRST(UNIT == 0)) unit (
        .clk_i, .rst_i(rst), .advance_i, .clear_i(clear), .is_live_i(is_live), .detail_i(detail),
        .destination_i(x[31:24]), .iteration_i(iteration), .a_i({highs_q[31:0], operands[31:0]}),
        .b_i({highs_q[63:32], operands[63:32]}), .c_i({highs_q[95:64], operands[95:64]}),
        .destinations_o(float_destinations[UNIT*14+:14]), .lows_o(float_results[UNIT*64+:64]),
        .highs_o(float_results[(FLOAT_UNITS+UNIT)*64+:64]), .raised_o(raised[UNIT*9+:9])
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
        .iteration_i(iteration[1:0]), .drop_stage_i(x[27:24]), .data_i(data[UNIT%4*32+:32]),
        .poison_i(poison[UNIT%4]), .answer_o(answers[UNIT*38+:38]), .drops_o(refusals[UNIT*16+:16])
      );
    end else if (IS_STORE) begin : store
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
  // verilator lint_on UNUSEDSIGNAL

  logic finished, fault, done, sequencer_writes;
  logic [15:0] drops;
  logic [31:0] completed, integer_output, float_output, sequencer_data;
  logic [5:0] output_register;
  logic [1:0] output_file;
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
    .finished_o(finished), .fault_o(fault), .completes_o(completes), .completed_o(completed)
  );

  for (genvar port = 0; port < RESULTS; port++) begin : ports
    assign {destinations[port*7+:7], results[port*32+:32]} = writes[port*39+:39];
  end
  veal_registers #(.FILE(veal_pkg::FILE_INTEGER), .REGISTERS(REGISTERS), .PORTS(RESULTS), .CYCLES(MAX_INTERVAL)) file (
    .clk_i, .advance_i, .record_i(record), .kernel_i(kernel), .destinations_i(destinations), .results_i(results),
    .shifts_o(shifts), .registers_o(registers)
  );
  veal_choice #(.COUNT(REGISTERS)) of_outputs (
    .words_i(registers), .index_i(7'(output_register)), .word_o(integer_output)
  );

  if (FLOAT_UNITS > 0) begin : with_floats
    logic [31:0] low_output;
    logic [4:0] exceptions;
    for (genvar half = 0; half < 2; half++) begin : halves
      veal_registers #(
        .FILE(veal_pkg::FILE_LOW + half), .REGISTERS(FLOAT_REGISTERS), .PORTS(FLOAT_RESULTS), .CYCLES(MAX_INTERVAL)
      ) file (
        .clk_i, .advance_i, .record_i(record), .kernel_i(kernel), .destinations_i(float_destinations),
        .results_i(float_results[half*FLOAT_RESULTS*32+:FLOAT_RESULTS*32]),
        .shifts_o(float_shifts[half*FLOAT_REGISTERS+:FLOAT_REGISTERS]),
        .registers_o(float_registers[half*FLOAT_REGISTERS*32+:FLOAT_REGISTERS*32])
      );
    end
    veal_choice #(.COUNT(FLOAT_REGISTERS)) of_outputs (
      .words_i(float_registers[0+:FLOAT_REGISTERS*32]), .index_i(7'(output_register)), .word_o(low_output)
    );
    veal_exceptions #(.UNITS(FLOAT_UNITS)) cumulative (
      .clk_i, .advance_i, .record_i(record), .raised_i(raised), .completes_i(completes), .total_o(exceptions)
    );
    assign float_output = 32'(output_file) == veal_pkg::FILE_EXCEPTIONS ? 32'(exceptions) : low_output;
  end else begin : without_floats
    assign {float_registers, float_shifts, float_results, float_destinations, raised} = '0;
    assign float_output = integer_output;
  end

  veal_sequencer sequencer (
    .clk_i, .rst_i(rst), .advance_i, .start_i, .block_i(shell_i.sp), .finished_i(finished),
    .completed_i(completed), .file_o(output_file), .register_o(output_register),
    .register_i(32'(output_file) == veal_pkg::FILE_INTEGER ? integer_output : float_output),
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
