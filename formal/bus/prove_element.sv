// pqs_soc on both buses, with any core, any descriptor and any register accesses.
//
// The slave is assumed to answer each burst only after it was asked for, and to mark its last beat.
module prove_element
  import pqs_job_pkg::*;
#(
    parameter int unsigned ELEMENTS = 1,
    parameter bit RING = 1'b0
) (
    input logic                      clk_i, again_i, zeroize_i,
    input logic                      s_axil_awvalid, s_axil_wvalid, s_axil_bready,
    input logic                      s_axil_arvalid, s_axil_rready,
    input logic [11:0]               s_axil_awaddr, s_axil_araddr,
    input logic [31:0]               s_axil_wdata,
    input logic [3:0]                s_axil_wstrb,
    input logic                      m_axi_awready, m_axi_wready, m_axi_bvalid,
    input logic                      m_axi_arready, m_axi_rvalid, m_axi_rlast,
    input logic [1:0]                m_axi_bid, m_axi_rid, m_axi_bresp, m_axi_rresp,
    input logic [63:0]               m_axi_rdata,
    input logic [ELEMENTS-1:0]       cmd_ready_i, in_ready_i, out_valid_i, status_valid_i,
    input logic [ELEMENTS-1:0][63:0] out_data_i,
    input logic [ELEMENTS-1:0][7:0]  out_keep_i,
    input logic [ELEMENTS-1:0][15:0] status_code_i
);

  logic reset, rst_ni;
  pqs_rule_start u_start (.clk_i, .again_i, .clear_o(reset));
  assign rst_ni = !reset;

  logic irq_o, s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid;
  logic m_axi_awvalid, m_axi_wvalid, m_axi_wlast, m_axi_arvalid;
  logic [1:0] s_axil_bresp, s_axil_rresp, m_axi_awid, m_axi_arid;
  logic [7:0] m_axi_awlen, m_axi_arlen, m_axi_wstrb;
  logic [15:0] m_axi_awaddr, m_axi_araddr;
  logic [31:0] s_axil_rdata;
  logic [63:0] m_axi_wdata;
  logic [ELEMENTS-1:0] core_zeroize_o, cmd_valid_o, in_valid_o, in_last_o, out_ready_o;
  logic [ELEMENTS-1:0][127:0] cmd_data_o;
  logic [ELEMENTS-1:0][63:0] in_data_o;
  logic [ELEMENTS-1:0][7:0] in_keep_o;

  pqs_soc #(.ADDR_WIDTH(16), .ID_WIDTH(2), .ELEMENTS(ELEMENTS), .RING(RING)) u_dut (.*);

  bind pqs_soc_engine pqs_rule_engine u_rules (.*);

  // The registers: one answer for each access, within two cycles of the last answer being taken.
  logic wrote_q, read_q;

  pqs_rule_stream #(12, 1) u_lite_aw (clk_i, reset, s_axil_awvalid, s_axil_awready, s_axil_awaddr);
  pqs_rule_stream #(1, 1) u_lite_w (clk_i, reset, s_axil_wvalid, s_axil_wready, 1'b0);
  pqs_rule_stream #(2) u_lite_b (clk_i, reset, s_axil_bvalid, s_axil_bready, s_axil_bresp);
  pqs_rule_stream #(34) u_lite_r (
      clk_i, reset, s_axil_rvalid, s_axil_rready, {s_axil_rresp, s_axil_rdata}
  );
  pqs_rule_soon #(1) u_writes (
      clk_i, !reset && s_axil_awvalid && s_axil_wvalid && !s_axil_awready && !s_axil_bvalid
  );

  always @(posedge clk_i) begin
    wrote_q <= !reset && ((s_axil_awvalid && s_axil_awready) || (wrote_q && !s_axil_bready));
    read_q  <= !reset && ((s_axil_arvalid && s_axil_arready) || (read_q && !s_axil_rready));
    if (!reset) begin
      Answers : assert (s_axil_bvalid == wrote_q && s_axil_rvalid == read_q);
      OneWrite : assert (!s_axil_awready ||
          (s_axil_wready && s_axil_awvalid && s_axil_wvalid && !wrote_q));
      OneRead : assert (s_axil_arready == !read_q);
    end
  end

  // The master.
  pqs_rule_stream #(26) u_ar (
      clk_i, reset, m_axi_arvalid, m_axi_arready, {m_axi_arid, m_axi_arlen, m_axi_araddr}
  );
  pqs_rule_stream #(26) u_aw (
      clk_i, reset, m_axi_awvalid, m_axi_awready, {m_axi_awid, m_axi_awlen, m_axi_awaddr}
  );
  pqs_rule_stream #(73) u_w (
      clk_i, reset, m_axi_wvalid, m_axi_wready, {m_axi_wlast, m_axi_wstrb, m_axi_wdata}
  );

  function automatic logic is_legal(logic [15:0] address, logic [7:0] length);
    return address[2:0] == '0 && length < 8'd16 && 10'(address[11:3]) + 10'(length) < 10'd512;
  endfunction

  always @(posedge clk_i) begin
    if (!reset) begin
      ReadBurst : assert (!m_axi_arvalid || is_legal(m_axi_araddr, m_axi_arlen));
      WriteBurst : assert (!m_axi_awvalid || is_legal(m_axi_awaddr, m_axi_awlen));
      Reader : assert (32'(m_axi_arid) < ELEMENTS + 32'(RING) &&
          (!m_axi_arvalid || 1'(u_dut.ar_valid >> m_axi_arid)));
      Writer : assert (32'(m_axi_awid) < ELEMENTS &&
          (!m_axi_awvalid || 1'(u_dut.aw_valid >> m_axi_awid)));
    end
  end

  for (genvar n = 0; n < ELEMENTS; n++) begin : g_element
    // Bursts that have had their address, and their last beat, but not their response.
    logic [3:0] addressed_q, sent_q;
    logic [4:0] reading_q;
    logic asked, read, addressed, sent, answered, accepted_q;
    logic [3:0] beats_q, length_q;

    assign asked     = m_axi_arvalid && m_axi_arready && m_axi_arid == 2'(n);
    assign read      = m_axi_rvalid && m_axi_rid == 2'(n);
    assign addressed = m_axi_awvalid && m_axi_awready && m_axi_awid == 2'(n);
    assign sent      = m_axi_wvalid && m_axi_wready && m_axi_wlast && m_axi_awid == 2'(n);
    assign answered  = m_axi_bvalid && m_axi_bid == 2'(n);

    logic halt, pushed, closed, writing;
    logic [3:0] open, unsent, start, word;

    assign halt    = u_dut.g_element[n].u_engine.phase.halt;
    assign pushed  = u_dut.g_element[n].u_engine.u_writer.pushed;
    assign closed  = u_dut.g_element[n].u_engine.u_writer.closed;
    assign writing = u_dut.g_element[n].u_engine.u_writer.busy_q;
    assign open    = u_dut.g_element[n].u_engine.u_writer.open_q;
    assign unsent  = u_dut.g_element[n].u_engine.u_writer.unsent_q;
    assign start   = u_dut.g_element[n].u_engine.u_writer.start_q;
    assign word    = u_dut.g_element[n].u_engine.u_writer.word_q[3:0];

    always @(posedge clk_i) begin
      addressed_q <= reset ? '0 : addressed_q + 4'(addressed) - 4'(answered);
      sent_q      <= reset ? '0 : sent_q + 4'(sent) - 4'(answered);
      reading_q   <= reset ? '0 : reading_q + 5'(asked) - 5'(read && m_axi_rlast);
      assume (!answered || (addressed_q != '0 && sent_q != '0));
      assume (!read || reading_q != '0);

      if (reset || u_dut.starts[n] || (zeroize_i && u_dut.g_element[n].u_engine.phase.run))
        accepted_q <= 1'b0;
      else if (status_valid_i[n] && status_code_i[n] == StatusAccept) accepted_q <= 1'b1;

      // The FIFO keeps the order of beats (prove_queue), so WLAST is right if it is right going in.
      beats_q <= halt || closed ? '0 : beats_q + 4'(pushed);
      if (closed) length_q <= beats_q;

      if (!reset) begin
        Length : assert (!u_dut.aw_valid[n] || u_dut.aw_len[n] == length_q);
        Done : assert (u_dut.busy[n] ||
            (addressed_q == '0 && sent_q == '0 && !u_dut.aw_valid[n] && !u_dut.w_valid[n]));
        Stores : cover (answered && u_dut.busy[n]);
        Verdict : assert (u_dut.statuses[n] != StatusAccept || accepted_q);
        Addresses : assert (open == addressed_q + 4'(u_dut.aw_valid[n]) &&
            !(&addressed_q && u_dut.aw_valid[n]));
        Beats : assert (5'(open) == 5'(sent_q) + 5'(unsent));
        Reads : assert (u_dut.g_element[n].u_engine.u_reader.bursts_q == reading_q);
        Burst : assert (writing ? 5'(start) + 5'(beats_q) == 5'(word) : beats_q == '0);
        Waits : assert (!u_dut.aw_valid[n] || is_legal(u_dut.aw_addr[n], 8'(u_dut.aw_len[n])));
      end
    end
  end

endmodule
