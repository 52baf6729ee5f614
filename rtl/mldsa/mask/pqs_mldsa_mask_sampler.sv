// pqs_mldsa_sampler for s1, s2 and y: from words in Boolean shares to a polynomial in arithmetic ones,
// a field a cycle.
//
// A coefficient is a constant minus its field, which is the inverted field minus another constant. So
// pqs_mask_converter gets the inverted field, and share 0 of its result takes the constant.
//
// One bit of each small field is joined: that ExpandS refuses it, or that a given key is out of range
// there, which no proper key is.
module pqs_mldsa_mask_sampler
  import pqs_mldsa_pkg::*;
  import pqs_mldsa_isa_pkg::*;
(
    input  logic             clk_i,
    input  logic             clear_i,
    input  logic [21:0]      masks_i,
    input  level_e           level_i,
    input  logic             valid_i,  // and the inbox has room
    input  sample_e          op_i,     // SampleEta, SampleMask, UnpackS1 or UnpackMinusS2
    output logic             pop_o,
    input  logic             bus_valid_i,
    output logic             bus_ready_o,
    input  logic [1:0][63:0] bus_data_i,
    input  logic             hash_valid_i,
    output logic             hash_ready_o,
    input  logic [1:0][63:0] hash_data_i,
    output logic             hash_stop_o,
    output logic [1:0][22:0] value_o,
    input  logic [1:0][22:0] converted_i,
    output logic             we_o,
    output logic [6:0]       index_o,
    output coef_t [1:0][1:0] word_o,         // by share and lane
    output logic             out_of_range_o  // sticky
);

  // Stages after a small field's chunk, and after value_o.
  localparam int unsigned Judged = 3, Converted = pqs_mask_convert_pkg::arithmetic_latency(23) + 1;

  // Where the words come from.
  typedef enum logic [1:0] {
    Idle,
    Hash,
    Bus,
    Spent
  } state_e;

  /* verilator lint_off UNUSEDSIGNAL */
  logic [1:0] word_ready, enough, chunk_valid, we;
  logic [1:0][8:0] count;
  logic [1:0][6:0] index;
  /* verilator lint_on UNUSEDSIGNAL */
  state_e state_q;
  logic [Judged:1] small_q;
  logic [Converted:1] valid_q;
  logic [8:0] kept_q;
  logic [4:0] bits_q;
  logic [3:0] words_q;
  logic [19:0] offset_q;
  logic flush, cutting_q, wide_q, drawn_q, inverts_q, eta4_q, level44_q;
  logic word_valid, refused, offers, keeps;

  assign {pop_o, we_o, index_o} = {count[0][8], we[0], index[0]};

  assign flush        = clear_i || pop_o;
  assign word_valid   = state_q == Hash ? hash_valid_i : state_q == Bus && bus_valid_i;
  assign hash_ready_o = word_ready[0] && state_q == Hash;
  assign bus_ready_o  = word_ready[0] && state_q == Bus;
  assign hash_stop_o  = kept_q[8] && state_q == Hash;
  assign offers       = wide_q ? chunk_valid[0] : small_q[Judged];
  assign keeps        = offers && !(drawn_q && refused) && !kept_q[8];

  always_ff @(posedge clk_i) begin
    {eta4_q, level44_q} <= {eta(level_i) == 4, level_i == Level44};
    if (flush) begin
      state_q <= Idle;
      {bits_q, offset_q, wide_q, drawn_q, inverts_q} <= '0;
    end else if (state_q == Idle && valid_i) begin
      state_q <= op_i inside {SampleEta, SampleMask} ? Hash : Bus;
      {wide_q, drawn_q, inverts_q} <= {op_i == SampleMask, op_i == SampleEta, op_i != UnpackMinusS2};
      unique case (op_i)
        SampleMask:    {bits_q, offset_q} <= level44_q ? {5'd18, 20'h1FFFF} : {5'd20, 20'h7FFFF};
        SampleEta:     {bits_q, offset_q} <= {5'd4, eta4_q ? 20'd11 : 20'd13};
        UnpackMinusS2: {bits_q, offset_q} <= eta4_q ? {5'd4, 20'd4} : {5'd3, 20'd2};
        default:       {bits_q, offset_q} <= eta4_q ? {5'd4, 20'd11} : {5'd3, 20'd13};
      endcase
    end else if (hash_stop_o || (bus_valid_i && bus_ready_o && words_q == {1'b1, eta4_q, 2'b11})) begin
      state_q <= Spent;
    end

    if (flush) {cutting_q, small_q, valid_q, kept_q, words_q} <= '0;
    else begin
      cutting_q <= state_q != Idle && !kept_q[8];
      small_q   <= {small_q[Judged-1:1], chunk_valid[0] && !wide_q};
      valid_q   <= {valid_q[Converted-1:1], keeps};
      kept_q    <= kept_q + 9'(keeps);
      words_q   <= words_q + 4'(bus_valid_i && bus_ready_o);
    end

    out_of_range_o <= !clear_i && (out_of_range_o || (refused && !drawn_q));
  end

  typedef struct packed {
    logic       over14, over8, over4;
    logic [2:0] mod5;
    logic [3:0] itself;
  } facts_t;

  function automatic logic [16*$bits(facts_t)-1:0] all_facts();
    facts_t [15:0] entries;
    for (int x = 0; x < 16; x++) entries[x] = '{x > 14, x > 8, x > 4, 3'(x % 5), 4'(x)};
    return entries;
  endfunction

  logic [1:0][3:0] nibble;
  logic [1:0] too_large;
  facts_t [1:0] facts;

  pqs_mask_table #($bits(facts_t), all_facts()) u_table (clk_i, nibble, masks_i, facts);
  pqs_mask_reveal u_refused (.clk_i, .valid_i(small_q[Judged-1]), .a_i(too_large), .value_o(refused));

  for (genvar s = 0; s < 2; s++) begin : g_share
    logic [19:0] chunk, wide;
    logic [23:0] coef_q;
    logic [3:0] field_q;

    pqs_slicer #(
        .BITS  (20),
        .TAIL  (20),
        .STEADY(1'b1)
    ) u_slicer (
        .clk_i,
        .clear_i     (flush),
        .word_valid_i(word_valid),
        .word_ready_o(word_ready[s]),
        .word_i      (state_q == Hash ? hash_data_i[s] : bus_data_i[s]),
        .units_i     (6'(bits_q)),
        .want_i      (cutting_q),
        .enough_o    (enough[s]),
        .valid_o     (chunk_valid[s]),
        .chunk_o     (chunk)
    );

    assign nibble[s]    = {chunk[3] && !bits_q[0], chunk[2:0]};
    assign too_large[s] = eta4_q ? facts[s].over8 : drawn_q ? facts[s].over14 : facts[s].over4;
    assign wide         = (chunk ^ {20{s == 0}}) & {{2{!level44_q}}, 18'h3FFFF};
    assign value_o[s]   = !offers ? '0 : wide_q ? 23'(wide) : 23'(field_q);

    always_ff @(posedge clk_i) begin
      field_q <= (drawn_q && !eta4_q ? 4'(facts[s].mod5) : facts[s].itself) ^ {4{s == 0 && inverts_q}};
      coef_q  <= 24'(converted_i[s]) - (s == 0 ? 24'(offset_q) : '0);
    end

    pqs_gather #(
        .WIDTH(23),
        .LANES(1),
        .SIZE (2)
    ) u_gather (
        .clk_i,
        .clear_i  (flush),
        .restart_i(1'b0),
        .accept_i (valid_q[Converted]),
        .values_i (lift(coef_q)),
        .swap_i   (1'b0),
        .double_i (1'b0),
        .doubles_i('0),
        .count_o  (count[s]),
        .write_o  (we[s]),
        .row_o    (index[s]),
        .word_o   (word_o[s])
    );
  end

endmodule
