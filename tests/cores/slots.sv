// A toy with the key slots of docs/vault.md, for testing the bench and the drivers. Each field is
// one word, and no secret is safe in it: sk is the seed, pk is 3 sk, and sig is pk ^ msg ^ rnd.
module slots (
    input  logic         clk_i,
    input  logic         rst_ni,
    input  logic         zeroize_i,
    input  logic         cmd_valid_i,
    output logic         cmd_ready_o,
    input  logic [127:0] cmd_data_i,
    input  logic         s_axis_tvalid,
    output logic         s_axis_tready,
    input  logic [63:0]  s_axis_tdata,
    input  logic [7:0]   s_axis_tkeep,
    input  logic         s_axis_tlast,
    output logic         m_axis_tvalid,
    input  logic         m_axis_tready,
    output logic [63:0]  m_axis_tdata,
    output logic [7:0]   m_axis_tkeep,
    output logic         m_axis_tlast,
    output logic         status_valid_o,
    input  logic         status_ready_i,
    output logic [15:0]  status_code_o,
    input  logic [63:0]  private_i,  // each seed and all randomness; 0 if the port is absent
    output logic [2:0]   filled_o
);
  localparam logic [7:0] Keygen = 1, Sign = 6, Import = 9, Load = 10, Public = 11, Lock = 12, Erase = 13;

  enum logic [2:0] {Idle, Read, Work, Send, Report} state_q;
  logic [63:0] keys_q[4], words_q[3], first_q, second_q;
  logic [3:0] filled_q, locked_q;
  logic [15:0] code_q, code;
  logic [7:0] op_q;
  logic [1:0] slot_q, beats_q, beats, left_q;
  logic private_q, unused;

  wire in_slot = slot_q != 0;
  wire fills = in_slot && op_q inside {Keygen, Import, Load};
  wire uses = in_slot && op_q inside {Sign, Public};
  wire [63:0] drawn = private_q || op_q == Load ? private_i : words_q[0];
  wire [63:0] key = uses ? keys_q[slot_q] : op_q == Sign ? words_q[1] : drawn;

  always_comb begin
    beats = op_q == Sign ? 2'd3 - 2'(in_slot) : 2'(op_q inside {Keygen, Import});
    if (private_q) beats--;
    if ((fills || op_q == Erase) && locked_q[slot_q]) code = 16'h000B;
    else if (uses && !filled_q[slot_q]) code = 16'h0009;
    else if ((private_q || op_q == Load) && private_i == 0) code = 16'h000F;
    else code = beats_q < beats ? 16'h0003 : beats_q > beats ? 16'h0004 : 16'h0000;
  end

  assign {cmd_ready_o, s_axis_tready} = {state_q == Idle, state_q == Read};
  assign {m_axis_tvalid, m_axis_tkeep, m_axis_tlast} = {state_q == Send, 8'hFF, left_q == 1};
  assign m_axis_tdata = m_axis_tvalid ? first_q : '0;
  assign status_valid_o = state_q == Report;
  assign status_code_o = status_valid_o ? code_q : 16'h0001;
  assign filled_o = filled_q[3:1];
  assign unused = ^cmd_data_i;

  always_ff @(posedge clk_i) begin
    case (state_q)
      Idle:
      if (cmd_valid_i) begin
        {op_q, private_q, slot_q} <= {cmd_data_i[7:0], cmd_data_i[20], cmd_data_i[105:104]};
        {state_q, beats_q} <= {Read, 2'd0};
      end
      Read:
      if (s_axis_tvalid) begin
        if (s_axis_tkeep != 0) {words_q[beats_q], beats_q} <= {s_axis_tdata, beats_q + 2'd1};
        if (s_axis_tlast) state_q <= Work;
      end
      Work: begin
        first_q <= 3 * key ^ (op_q == Sign ? words_q[beats-1] ^ drawn : '0);
        {second_q, code_q, left_q} <= {key, code, op_q == Keygen && !in_slot ? 2'd2 : 2'd1};
        state_q <= code == 0 && op_q inside {Keygen, Sign, Public} ? Send : Report;
        if (code == 0 && fills) {keys_q[slot_q], filled_q[slot_q]} <= {key, 1'b1};
        if (code == 0 && op_q == Erase) filled_q[slot_q] <= 1'b0;
        if (op_q == Lock) locked_q[slot_q] <= 1'b1;
      end
      Send:
      if (m_axis_tready) begin
        {first_q, left_q} <= {second_q, left_q - 2'd1};
        if (m_axis_tlast) state_q <= Report;
      end
      default: if (status_ready_i) state_q <= Idle;
    endcase
    if (zeroize_i) filled_q <= '0;
    if (zeroize_i && (state_q == Idle ? cmd_valid_i : state_q != Report))
      {state_q, code_q} <= {Report, 16'h0007};
    if (!rst_ni) {state_q, filled_q, locked_q, left_q} <= {Idle, 10'd0};
  end
endmodule
