// A core whose key stays inside. Operation 1 makes the key from a seed and gives a public value,
// and operation 2 tags one word with it. STYLE chooses how the key is stored, for the ASIC flow.
module vault #(
    parameter int STYLE = 0
) (
    input  logic         clk_i, rst_ni, zeroize_i, cmd_valid_i,
    output logic         cmd_ready_o,
    input  logic [127:0] cmd_data_i,
    input  logic         s_axis_tvalid, s_axis_tlast, m_axis_tready, status_ready_i,
    input  logic [7:0]   s_axis_tdata,
    input  logic [0:0]   s_axis_tkeep,
    output logic         s_axis_tready, m_axis_tvalid, m_axis_tlast, status_valid_o,
    output logic [7:0]   m_axis_tdata,
    output logic [0:0]   m_axis_tkeep,
    output logic [15:0]  status_code_o
);
  logic [2:0] state_q;
  logic making_q;
  logic [5:0] slot_q;
  logic [7:0] word_q, key;
  wire store = state_q == 2 && making_q;

  assign {cmd_ready_o, s_axis_tready} = {state_q == 0, state_q == 1};
  assign {m_axis_tvalid, status_valid_o} = {state_q == 4, state_q == 5};
  assign m_axis_tdata = !m_axis_tvalid ? '0 : making_q ? ~key : key ^ word_q;
  assign {m_axis_tkeep, m_axis_tlast} = '1;
  assign status_code_o = 16'(!status_valid_o);

  always_ff @(posedge clk_i) begin
    if (cmd_ready_o) making_q <= cmd_data_i[7:0] == 1;
    if (s_axis_tready) word_q <= s_axis_tdata;
    if (s_axis_tready && making_q) slot_q <= s_axis_tdata[5:0];
    case (state_q)
      0: state_q <= 3'(cmd_valid_i);
      1: if (s_axis_tvalid) state_q <= 2;
      4: if (m_axis_tready) state_q <= 5;
      5: if (status_ready_i) state_q <= 0;
      default: state_q <= state_q + 1;
    endcase
    if (!rst_ni) state_q <= 0;
  end

  if (STYLE == 0) begin : g_register
    always_ff @(posedge clk_i) if (store) key <= word_q + 1;
  end else if (STYLE == 1) begin : g_unclocked_read
    logic [7:0] keys[64];
    always_ff @(posedge clk_i) if (store) keys[slot_q] <= word_q + 1;
    assign key = keys[slot_q ^ {6{cmd_valid_i}}];
  end else if (STYLE == 2) begin : g_read_after_write
    logic [7:0] keys[64];
    always_ff @(posedge clk_i) begin
      if (store) keys[slot_q] <= word_q + 1;
      if (state_q == 2) key <= store ? word_q + 1 : keys[slot_q];
      if (state_q == 5) key <= 8'h5a;
    end
  end else if (STYLE == 3) begin : g_initial_value
    logic [7:0] one_q = 1;
    always @(posedge clk_i) begin
      if (zeroize_i && state_q == 3) one_q <= word_q;
      if (store) key <= word_q + one_q;
    end
  end else begin : g_falling_edge
    always_ff @(negedge clk_i) if (store) key <= word_q + 1;
  end
endmodule
