// Turns the words of SHAKE's calls (FIPS 205, section 11.1) into SHA-2's messages (section 11.2).
//
//   Call     Words that come                 Messages that go
//   PRF_msg  SK.prf, opt_rand, M             HMAC's two
//   H_msg    R, PK.seed, PK.root, M          the same, and then MGF1's
//   others   PK.seed, ADRS, values           ADRS in 22 bytes and the values, from a midstate
//
// The first call of each hash makes that midstate of PK.seed, and later ones drop PK.seed. F
// repeats here, as in pqs_slhdsa_hash. A step moves a word a cycle into the register message_o.
module pqs_slhdsa_framer
  import pqs_sha2_pkg::*;
  import pqs_slhdsa_pkg::*;
(
    input  logic        clk_i,
    input  logic        clear_i,
    input  job_t        job_i,
    input  logic [2:0]  words_i,    // n / 8
    input  word_t       word_i,
    output logic        ready_o,
    input  call_t       call_i,     // from a call's first word on
    output logic        idle_o,     // between calls
    output message_t    message_o,
    output logic [2:0]  bytes_o,
    input  logic        ready_i,
    output logic        ends_o,     // a message's last word goes into message_o
    output route_t      route_o,    // with ends_o
    input  logic        pending_i,  // the last message's digest has yet to come
    output logic [2:0]  index_o,    // of the word of that digest on digest_i
    input  logic [63:0] digest_i
);

  typedef enum logic [1:0] {
    Randomizer,
    Digest,
    Tweaked
  } function_e;

  typedef enum logic [4:0] {
    Starting,
    Between,
    // PRF_msg and H_msg. The first two values are kept for the outer message.
    First,
    InnerFill,
    Second,
    Body,
    FirstAgain,
    OuterFill,
    SecondAgain,
    InnerDigest,
    Tail,
    SecondTail,
    // The other functions.
    SeedIn,
    SeedFill,
    AddressIn,
    AddressOut,
    LeftValue,
    RightValue,
    Rest
  } frame_e;

  localparam logic [7:0] InnerPad = 8'h36, OuterPad = 8'h5C;  // FIPS 198-1

  function_e function_q;
  frame_e step_q, next;
  call_t call_q;
  logic [3:0] count_q;
  logic [1:0] seeded_q;  // by hash
  logic wide_q, repeating_q;

  // What a step does with each of its words.
  logic reads, keeps, recalls, reuses, hashes, shifts, resumes, saves, last, finishes;
  logic keyed, block_ends, goes;
  logic [7:0] pad;
  logic [2:0] bytes;

  assign keyed      = function_q == Randomizer;
  assign block_ends = count_q == {wide_q, 3'd7} - 4'(words_i);

  always_comb begin
    {reads, keeps, recalls, reuses, shifts, resumes, saves, last, pad, bytes} = '0;
    hashes   = 1'b1;
    finishes = count_q[1:0] == 2'(words_i - 3'd1);
    next     = Between;
    route_o  = '0;

    case (step_q)
      First: begin
        {reads, keeps, pad} = {2'b11, keyed ? InnerPad : 8'h00};
        next = keyed ? InnerFill : Second;
      end
      InnerFill: {pad, finishes, next} = {InnerPad, block_ends, Second};
      Second: {reads, keeps, next} = {2'b11, Body};
      Body: begin
        {reads, last, bytes} = {1'b1, word_i.last, word_i.bytes};
        {finishes, next} = {last, FirstAgain};
      end
      FirstAgain: begin
        {recalls, pad} = {1'b1, keyed ? OuterPad : 8'h00};
        next = keyed ? OuterFill : SecondAgain;
      end
      OuterFill: {pad, finishes, next} = {OuterPad, block_ends, InnerDigest};
      SecondAgain: {recalls, next} = {1'b1, InnerDigest};
      // MGF1 takes two digests of SHA-256. Its seed then fills a block, from which both resume.
      InnerDigest: begin
        {reuses, next} = {1'b1, Tail};
        finishes = count_q[2:0] == {wide_q, 2'd3};
        saves = finishes && !keyed && !wide_q;
      end
      Tail, SecondTail: begin
        {last, finishes, resumes, bytes} = {2'b11, !keyed && !wide_q, keyed ? 3'd0 : 3'd4};
        {route_o.store, route_o.digest} = {1'b1, !keyed};
        route_o.slot = keyed ? SlotSpare : SlotSigned | slot_t'(step_q == SecondTail);
        if (resumes && step_q == Tail) next = SecondTail;
      end

      SeedIn: begin
        {reads, hashes} = {1'b1, !seeded_q[wide_q]};
        next = hashes ? SeedFill : AddressIn;
      end
      SeedFill: {saves, finishes, next} = {block_ends, block_ends, AddressIn};
      AddressIn: {reads, hashes, finishes, next} = {2'b10, &count_q[1:0], AddressOut};
      AddressOut: begin
        {shifts, resumes, hashes} = {2'b11, count_q[1:0] != '0};
        {finishes, next} = {count_q[1], LeftValue};
      end
      LeftValue: begin
        {shifts, reads, reuses} = {1'b1, !repeating_q, call_q.left};
        next = repeating_q ? Rest : RightValue;
      end
      RightValue, Rest: begin
        {shifts, reads, reuses} = {1'b1, !repeating_q, call_q.right && step_q == RightValue};
        {last, bytes} = {repeating_q || word_i.last, 3'd6};
        finishes = last || finishes;
        next = !last ? Rest : repeats(call_q) ? AddressOut : Between;
        // The program waits while a result is stored, so each is, lest the time show the path.
        route_o = route_of(call_q);
        route_o.store = !repeats(call_q);
        if (!call_q.store) route_o.slot = SlotUnread;
      end

      Starting: {hashes, finishes} = 2'b01;
      default: begin
        {hashes, finishes} = {1'b0, word_i.valid};
        next = function_q == Tweaked ? SeedIn : First;
      end
    endcase
  end

  assign goes = (!message_o.valid || ready_i) && (!reads || word_i.valid) &&
      !((reuses || last) && pending_i);
  assign ready_o = goes && reads;
  assign ends_o  = goes && last;
  assign idle_o  = step_q == Between;
  assign index_o = count_q[2:0];

  always_ff @(posedge clk_i) begin
    if (clear_i) step_q <= Starting;
    else if (goes && finishes) step_q <= next;

    if (clear_i || idle_o || (goes && finishes)) count_q <= '0;
    else if (goes) count_q <= count_q + 4'd1;

    if (clear_i) function_q <= Randomizer;
    else if (step_q == Starting)
      function_q <= job_i.sign ? Randomizer : job_i.verify ? Digest : Tweaked;
    else if (ends_o && next == Between) function_q <= keyed ? Digest : Tweaked;

    if (clear_i) seeded_q <= '0;
    else if (step_q == AddressIn) seeded_q[wide_q] <= 1'b1;

    if (clear_i) {call_q, repeating_q, wide_q} <= '0;
    else if (idle_o) begin
      {call_q, repeating_q} <= {call_i, 1'b0};
      wide_q <= words_i != 3'd2 && !(function_q == Tweaked && call_i.single);
    end else if (ends_o) {call_q, repeating_q} <= {repeated(call_q), 1'b1};
  end

  // The words. ADRS has two spare bytes before its 22, and all from there on moves down by two.
  logic [7:0][63:0] kept_q;
  logic [7:0] layer_q;
  logic [63:0] tree_q, indices_q, recalled, address, word;
  logic [39:0] kind_q;  // the type's last byte, and the key pair
  logic [47:0] held_q;

  always_comb begin
    recalled = words_i[2] ? kept_q[7] : words_i[0] ? kept_q[5] : kept_q[3];
    case (count_q[1:0])
      2'd0: address = {tree_q[39:0], layer_q, 16'd0};
      2'd1: address = {kind_q ^ (call_q.prf ? 40'(PrfTypes) : '0), tree_q[63:40]};
      default: address = indices_q ^ 64'(call_q.step) << 56;
    endcase
    word = (reads ? word_i.data : '0) | (recalls ? recalled : '0) | (reuses ? digest_i : '0) |
        (step_q == AddressOut ? address : '0) | 64'(step_q == SecondTail) << 24;
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) {kept_q, layer_q, tree_q, kind_q, indices_q, held_q} <= '0;
    else if (goes) begin
      if (keeps || recalls) kept_q <= {kept_q[6:0], word_i.data};
      if (step_q == AddressIn) begin
        case (count_q[1:0])
          2'd0: layer_q <= word_i.data[31:24];
          2'd1: tree_q <= word_i.data;
          2'd2: kind_q <= word_i.data[63:24];
          default: indices_q <= word_i.data;
        endcase
      end
      held_q <= word[63:16];
    end

    if (clear_i) {message_o, bytes_o} <= '0;
    else if (!message_o.valid || ready_i) begin
      message_o <= '{
          valid: goes && hashes,
          wide: wide_q,
          resumes: resumes,
          saves: saves,
          last: last,
          data: shifts ? {word[15:0], held_q} : word ^ {8{pad}}
      };
      bytes_o <= bytes;
    end
  end

  logic unused;
  assign unused = ^job_i;

endmodule
