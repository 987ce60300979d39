`default_nettype none
// Replays offloads.txt on the IP, over a memory that stalls at random. Each run has to end with the
// recorded status, and by then to have written the recorded bytes and no others.
module bench;
  localparam int BYTES = 4;

  logic aclk = 1'b0, aresetn = 1'b0;
  initial forever #5 aclk = !aclk;

  logic s_axi_awvalid = 1'b0, s_axi_wvalid = 1'b0, s_axi_arvalid = 1'b0;
  logic s_axi_awready, s_axi_wready, s_axi_arready, s_axi_bvalid, s_axi_rvalid;
  logic [11:0] s_axi_awaddr, s_axi_araddr;
  logic [31:0] s_axi_wdata, s_axi_rdata;
  logic [1:0] s_axi_bresp, s_axi_rresp;

  logic m_axi_awvalid, m_axi_wvalid, m_axi_wlast, m_axi_bready, m_axi_arvalid, m_axi_rready;
  logic m_axi_awready = 1'b0, m_axi_wready = 1'b0, m_axi_bvalid = 1'b0;
  logic m_axi_arready = 1'b0, m_axi_rvalid = 1'b0, m_axi_rlast;
  logic m_axi_awid, m_axi_arid;
  logic [31:0] m_axi_awaddr, m_axi_wdata, m_axi_araddr, m_axi_rdata;
  logic [7:0] m_axi_awlen, m_axi_arlen;
  logic [4:0] m_axi_awuser, m_axi_aruser;
  logic [3:0] m_axi_wstrb, m_axi_awcache, m_axi_arcache;
  logic [2:0] m_axi_awsize, m_axi_arsize, m_axi_awprot, m_axi_arprot;
  logic [1:0] m_axi_awburst, m_axi_arburst;

  axi_accelerator ip (
    .s_axi_wstrb (4'b1111),
    .s_axi_bready(1'b1),
    .s_axi_rready(1'b1),
    .m_axi_bid   (1'b0),
    .m_axi_bresp (2'b00),
    .m_axi_rid   (1'b0),
    .m_axi_rresp (2'b00),
    .*
  );

  // Each by the word's address.
  logic [31:0] memory[logic [31:0]];
  logic [31:0] expected[logic [31:0]];
  logic [3:0] stored_lanes[logic [31:0]];

  // The bench moves on the falling edge. No output of the IP depends on an input within a cycle, so
  // a signal that is high then is still high at the next rising edge.
  task automatic dawdle;
    while ($urandom_range(2) == 0) @(negedge aclk);
  endtask

  task automatic serve_read;
    logic [31:0] address = m_axi_araddr;
    int beats = int'(m_axi_arlen) + 1;
    m_axi_arready = 1'b1;
    @(negedge aclk) m_axi_arready = 1'b0;
    for (int beat = 0; beat < beats; beat++) begin
      dawdle();
      m_axi_rdata = memory.exists(address) != 0 ? memory[address] : 32'hdeadbeef;
      m_axi_rlast = beat == beats - 1;
      m_axi_rvalid = 1'b1;
      while (!m_axi_rready) @(negedge aclk);
      @(negedge aclk) m_axi_rvalid = 1'b0;
      address += BYTES;
    end
  endtask

  task automatic store(input logic [31:0] address);
    logic [3:0] allowed = stored_lanes.exists(address) != 0 ? stored_lanes[address] : '0;
    logic [31:0] mask;
    for (int lane = 0; lane < BYTES; lane++) mask[lane*8+:8] = {8{m_axi_wstrb[lane]}};
    if ((m_axi_wstrb & ~allowed) != '0) $fatal(1, "a stray byte was written in %h", address);
    if (mask != '0) memory[address] = memory[address] & ~mask | m_axi_wdata & mask;
  endtask

  task automatic serve_write;
    logic [31:0] address = m_axi_awaddr;
    int beats = int'(m_axi_awlen) + 1;
    m_axi_awready = 1'b1;
    @(negedge aclk) m_axi_awready = 1'b0;
    for (int beat = 0; beat < beats; beat++) begin
      dawdle();
      while (!m_axi_wvalid) @(negedge aclk);
      store(address);
      m_axi_wready = 1'b1;
      @(negedge aclk) m_axi_wready = 1'b0;
      address += BYTES;
    end
    dawdle();
    m_axi_bvalid = 1'b1;
    while (!m_axi_bready) @(negedge aclk);
    @(negedge aclk) m_axi_bvalid = 1'b0;
  endtask

  initial
    forever begin
      @(negedge aclk) dawdle();
      if (aresetn && m_axi_arvalid) serve_read();
      else if (aresetn && m_axi_awvalid) serve_write();
    end

  task automatic write_register(input logic [31:0] offset, input logic [31:0] value);
    {s_axi_awvalid, s_axi_wvalid, s_axi_awaddr, s_axi_wdata} = {2'b11, 12'(offset), value};
    while (!s_axi_awready) @(negedge aclk);
    @(negedge aclk) {s_axi_awvalid, s_axi_wvalid} = 2'b00;
    while (!s_axi_bvalid) @(negedge aclk);
  endtask

  task automatic read_register(input logic [31:0] offset, output logic [31:0] value);
    {s_axi_arvalid, s_axi_araddr} = {1'b1, 12'(offset)};
    while (!s_axi_arready) @(negedge aclk);
    @(negedge aclk) s_axi_arvalid = 1'b0;
    while (!s_axi_rvalid) @(negedge aclk);
    value = s_axi_rdata;
  endtask

  task automatic run(input logic [31:0] region, edges, sp, status);
    logic [31:0] answer;
    read_register(accelerator_pkg::CLAIM, answer);
    if (answer !== bundle_pkg::IDENTITY) $fatal(1, "the claim gave %h", answer);
    write_register(accelerator_pkg::EDGES + BYTES * region, edges);
    write_register(accelerator_pkg::START + BYTES * region, sp);
    do read_register(accelerator_pkg::STATUS, answer); while (answer === '0);
    if (answer !== status) $fatal(1, "region %0d ended with %h, not %h", region, answer, status);
    foreach (expected[address])
      if (memory[address] !== expected[address])
        $fatal(1, "region %0d left %h at %h, not %h", region, memory[address], address, expected[address]);
    memory.delete();
    expected.delete();
    stored_lanes.delete();
  endtask

  initial begin
    string path, kind;
    logic [31:0] a, b, c, d;
    int file, runs;
    if (!$value$plusargs("offloads=%s", path)) path = "test/offloads.txt";
    file = $fopen(path, "r");
    if (file == 0) $fatal(1, "cannot read %s", path);
    repeat (4) @(negedge aclk);
    aresetn = 1'b1;

    runs = 0;
    while ($fscanf(file, "%s %h %h %h %h", kind, a, b, c, d) == 5)
      if (kind == "word") begin
        memory[a] = b;
        expected[a] = c;
        stored_lanes[a] = d[3:0];
      end else begin
        run(a, b, c, d);
        runs++;
      end
    if (runs == 0) $fatal(1, "%s holds no run", path);
    $display("passed: %0d offloads", runs);
    $finish;
  end
endmodule
