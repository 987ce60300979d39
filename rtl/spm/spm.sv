`default_nettype none
// The scratchpad's controller, between a core and external memory. runtime/spm/controller.h
// explains its registers, which are used only while no request is open.
//
// A request is for one word, and is taken when valid and ready are high. The answer comes in the
// next cycle, in which another request may be made, unless:
//
//   the micro-TLB misses      two cycles later, or at once as a fault if the page is absent
//   the minicache misses      with the last word of the line
//   the code is uncached      with its word, and a second time if the instruction is wide
//
// Data outside the window, the stack and the paged code is answered as not the controller's. A burst
// to memory is held from its first cycle to its last word, and memory_ready_i marks each word.
module spm #(
  parameter int BYTES           = 8192,
  parameter int MINICACHE_BYTES = 1024,  // or 0
  parameter int TLB_ENTRIES     = 16     // or 0, for no paged ranges
) (
  input  logic        clk_i,
  input  logic        rst_i,
  input  logic        register_write_i,
  input  logic [11:0] register_i,
  input  logic [31:0] register_data_i,
  output logic [31:0] register_data_o,
  input  logic        request_valid_i,
  output logic        request_ready_o,
  input  logic        request_fetch_i,
  input  logic        request_wide_i,
  input  logic [ 3:0] request_write_i,
  input  logic [31:2] request_address_i,
  input  logic [31:0] request_data_i,
  output logic        answer_valid_o,
  output logic        answer_last_o,
  output logic        answer_fault_o,
  output logic        answer_not_mine_o,
  output logic [31:0] answer_data_o,
  output logic        memory_valid_o,
  output logic        memory_write_o,
  output logic [31:0] memory_address_o,
  output logic [14:0] memory_words_o,
  output logic [31:0] memory_data_o,
  input  logic        memory_ready_i,
  input  logic [31:0] memory_data_i
);
  localparam int RANGES = TLB_ENTRIES > 0 ? spm_pkg::RANGE_COUNT : spm_pkg::RANGE_STACK + 1;

  typedef enum logic [2:0] {
    IDLE,
    BANKS,
    NOT_MINE,
    WALK,      // the banks give the page table's entry
    RETRY,     // and the access follows
    LOOK,
    FILL,
    UNCACHED
  } state_t;

  state_t state_q, state_d, route;
  logic [31:2] address_q;
  logic [31:0] data_q;
  logic [3:0] write_q;
  logic wide_q, taken;

  logic in_window, in_fixed_stack, is_paged, is_cached, hit, fill_last;
  logic [15:0] entry_offset, request_offset;
  logic [7:0] frame, entry, entry_q, fault;
  logic [1:0] entry_lane_q;
  logic [31:0] bank_data, cache_data;

  logic copying, outward;
  logic [31:0] copy_address;
  logic [14:0] copy_words;
  logic [15:0] copy_offset;

  // verilator lint_off UNUSEDSIGNAL
  logic [RANGES-1:0] in_range;  // Without an MMU there is no paged code.
  logic [16*RANGES-1:0] starts, ends;  // Those of uncached code do not count.
  // verilator lint_on UNUSEDSIGNAL

  spm_ranges #(
    .COUNT(RANGES)
  ) ranges (
    .clk_i,
    .rst_i,
    .set_i    (register_write_i),
    .register_i,
    .value_i  (register_data_i[31:6]),
    .address_i(request_address_i[31:6]),
    .inside_o (in_range),
    .starts_o (starts),
    .ends_o   (ends)
  );

  spm_copier copier (
    .clk_i,
    .rst_i,
    .set_i    (register_write_i),
    .register_i,
    .value_i  (register_data_i),
    .busy_o   (copying),
    .outward_o(outward),
    .address_o(copy_address),
    .words_o  (copy_words),
    .moved_i  (memory_ready_i),
    .offset_o (copy_offset)
  );

  assign in_window = in_range[spm_pkg::RANGE_WINDOW];
  assign in_fixed_stack = TLB_ENTRIES == 0 && in_range[spm_pkg::RANGE_STACK];
  assign entry = bank_data[8*entry_lane_q+:8];

  if (TLB_ENTRIES > 0) begin : mmu
    logic [15:0] table_q;
    logic [7:0] code_start, code_end, stack_start, index, index_q, fault_q;

    spm_tlb #(
      .ENTRIES(TLB_ENTRIES)
    ) tlb (
      .clk_i,
      .rst_i,
      .page_i        (request_address_i[31:8]),
      .frame_o       (frame),
      .fill_i        (state_q == RETRY),
      .fill_page_i   (address_q[31:8]),
      .fill_frame_i  (entry_q),
      .forget_i      (register_write_i && 32'(register_i) == spm_pkg::FORGET),
      .forget_frame_i(register_data_i[7:0])
    );

    assign code_start = starts[16*spm_pkg::RANGE_CODE+8+:8];
    assign code_end = ends[16*spm_pkg::RANGE_CODE+8+:8];
    assign stack_start = starts[16*spm_pkg::RANGE_STACK+8+:8];
    assign index = request_address_i[15:8] - code_start +
        (in_range[spm_pkg::RANGE_CODE] ? 8'd0 : code_end - stack_start);
    assign entry_offset = table_q + 16'(index);
    assign is_paged = in_range[spm_pkg::RANGE_CODE] || in_range[spm_pkg::RANGE_STACK];
    assign is_cached = MINICACHE_BYTES > 0 && in_range[RANGES-1:spm_pkg::RANGE_UNCACHED] == '0;
    assign fault = fault_q;

    always_ff @(posedge clk_i) begin
      if (register_write_i && 32'(register_i) == spm_pkg::TABLE) table_q <= register_data_i[15:0];
      if (taken) index_q <= index;
      if (answer_fault_o) fault_q <= index_q;
    end
  end else begin : no_mmu
    assign {frame, entry_offset, is_paged, is_cached, fault} = '0;
  end

  if (MINICACHE_BYTES > 0) begin : with_minicache
    spm_minicache #(
      .BYTES(MINICACHE_BYTES)
    ) minicache (
      .clk_i,
      .flush_i    (rst_i || (register_write_i && 32'(register_i) == spm_pkg::FLUSH)),
      .look_i     (taken),
      .address_i  (request_address_i),
      .hit_o      (hit),
      .data_o     (cache_data),
      .fill_i     (state_q == FILL && memory_ready_i),
      .fill_data_i(memory_data_i),
      .fill_last_o(fill_last)
    );
  end else begin : no_minicache
    assign {hit, cache_data, fill_last} = '0;
  end

  always_comb begin
    request_offset = {request_address_i[15:2], 2'b00} - starts[16*spm_pkg::RANGE_WINDOW+:16];
    if (in_window) begin
      route = BANKS;
    end else if (in_fixed_stack) begin
      route = BANKS;
      request_offset = {request_address_i[15:2], 2'b00} - starts[16*spm_pkg::RANGE_STACK+:16];
    end else if (is_paged) begin
      route = frame != '0 ? BANKS : WALK;
      request_offset = frame != '0 ? {frame, request_address_i[7:2], 2'b00} : entry_offset;
    end else if (!request_fetch_i) begin
      route = NOT_MINE;
    end else begin
      route = is_cached ? LOOK : UNCACHED;
    end
  end

  logic [15:0] bank_offset;
  logic [ 3:0] bank_write;

  always_comb begin
    if (copying) {bank_offset, bank_write} = {copy_offset, {4{memory_ready_i && !outward}}};
    else if (state_q == RETRY) {bank_offset, bank_write} = {entry_q, address_q[7:2], 2'b00, write_q};
    else {bank_offset, bank_write} = {request_offset, taken && route == BANKS ? request_write_i : 4'b0};
  end

  spm_banks #(
    .BYTES(BYTES)
  ) banks (
    .clk_i,
    .offset_i(bank_offset),
    .write_i (bank_write),
    .data_i  (copying ? memory_data_i : state_q == RETRY ? data_q : request_data_i),
    .data_o  (bank_data)
  );

  logic answers_at_once, misses;

  assign misses = state_q == FILL || (state_q == LOOK && !hit);
  assign answers_at_once = state_q == BANKS || state_q == NOT_MINE || (state_q == LOOK && hit);
  assign request_ready_o = (state_q == IDLE || answers_at_once) && !copying;
  assign taken = request_valid_i && request_ready_o;

  assign answer_fault_o = state_q == WALK && entry == '0;
  assign answer_not_mine_o = state_q == NOT_MINE;
  assign answer_valid_o = answers_at_once || answer_fault_o || fill_last ||
      (state_q == UNCACHED && memory_ready_i);
  assign answer_last_o = !(state_q == UNCACHED && wide_q);
  assign answer_data_o = state_q == BANKS ? bank_data : state_q == UNCACHED ? memory_data_i : cache_data;

  assign memory_valid_o = copying || misses || state_q == UNCACHED;
  assign memory_write_o = copying && outward;
  assign memory_address_o = copying ? copy_address :
      {address_q[31:5], misses ? 3'b000 : address_q[4:2], 2'b00};
  assign memory_words_o = copying ? copy_words : misses ? 15'd8 : wide_q ? 15'd2 : 15'd1;
  assign memory_data_o = bank_data;

  assign register_data_o = 32'(register_i) == spm_pkg::SIZE ? BYTES :
      32'(register_i) == spm_pkg::FAULT ? 32'(fault) : '0;

  always_comb begin
    state_d = state_q;
    if (taken) state_d = route;
    else if (answer_valid_o && answer_last_o) state_d = IDLE;
    else if (state_q == WALK) state_d = RETRY;
    else if (state_q == RETRY) state_d = BANKS;
    else if (state_q == LOOK) state_d = FILL;
  end

  always_ff @(posedge clk_i) begin
    if (taken) begin
      address_q    <= request_address_i;
      data_q       <= request_data_i;
      write_q      <= request_write_i;
      wide_q       <= request_wide_i;
      entry_lane_q <= entry_offset[1:0];
    end else if (memory_ready_i) begin
      wide_q <= 1'b0;
    end
    entry_q <= entry;
    state_q <= state_d;
    if (rst_i) state_q <= IDLE;
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) if (!rst_i && copying) assert (state_q == IDLE);
`endif
endmodule
