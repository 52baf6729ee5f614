// The three operations of sntrup761 as a program, and the byte strings that it works on.
//
// Lines start in order. Each waits until the units that it needs are idle, and also those that it
// names. The *mover* takes byte strings between the streams, the hash and the store. The
// *arithmetic* works on one polynomial of digits, in place. The *packer* puts what the samplers or
// the arithmetic make into the store.
package pqs_sntrup_program_pkg;
  import pqs_sntrup_pkg::*;

  // A byte string of the store, by the address of its first word. Two that are compared or chosen
  // between are Twin apart.
  localparam address_t Twin = 9'd256;

  typedef struct packed {
    address_t    address;
    logic [10:0] bytes;
  } span_t;

  localparam span_t
      F = '{160, 191}, InverseG = '{192, 191}, R = '{224, 191}, G = R, Rho = '{416, 191},
      PublicKey = '{0, 1158}, KeyHash = '{156, 32}, InputHash = '{412, 32},
      Rounded = '{0, 1007}, GivenRounded = '{Twin, 1007},
      Confirm = '{148, 32}, GivenConfirm = '{Twin + 148, 32},
      Secret = '{152, 32}, Rejection = '{Twin + 152, 32};

  typedef enum logic [4:0] {
    Idle,
    // The mover's.
    Receive,
    DrawSmall,     // Small_random, from the input stream
    DrawShort,     // Short_random, likewise
    Send,
    SendChosen,    // the span, or its twin if any comparison has failed
    Prefix,        // starts a message with the byte in `address`
    Absorb,
    Digest,
    Compare,       // the span with its twin
    ForceWeight,   // replaces the span by 1, ..., 1, 0, ..., 0 if TimesInverse found another weight
    NeedInverse,   // ends the job if Invert found that g has no inverse
    // The arithmetic's. A product is with the small polynomial in the span.
    Decode,
    Encode,
    Invert,        // 1 / 3F, and 1 / G modulo 3 into the span
    Times,
    TimesRounded,  // the product is rounded
    TimesThrice,   // three times the product of rounded digits, modulo 3
    TimesInverse   // the product of such a result, modulo 3, into R
  } action_e;

  typedef logic [2:0] units_t;
  localparam units_t Mover = 3'b001, Arithmetic = 3'b010, Packer = 3'b100, All = 3'b111;

  typedef struct packed {
    action_e action;
    span_t   span;
    logic    last;  // of the packet or the message
    units_t  needs;
    units_t  awaits;
  } line_t;

  function automatic line_t last(action_e action, span_t span, units_t after = '0);
    units_t needs = action < Decode ? Mover : Arithmetic;
    if (action inside {DrawSmall, DrawShort, Encode, Invert, TimesInverse}) needs |= Packer;
    return '{action: action, span: span, last: 1'b1, needs: needs, awaits: needs | after};
  endfunction

  function automatic line_t line(action_e action, span_t span, units_t after = '0);
    line_t made = last(action, span, after);
    made.last = 1'b0;
    return made;
  endfunction

  function automatic line_t prefix(address_t value);
    return line(Prefix, '{value, 1});
  endfunction

  localparam int unsigned KeygenLines = 16, EncapsLines = 23, DecapsLines = 37;
  localparam int unsigned Lines = KeygenLines + EncapsLines + DecapsLines;

  localparam line_t Program[Lines] = '{
      // Key generation: h = g / 3f.
      line(DrawSmall, G),
      line(DrawShort, F),
      last(Receive, Rho),
      line(Invert, InverseG, All),
      line(NeedInverse, G, All),
      line(Times, G),
      line(Encode, PublicKey),
      prefix(4), last(Absorb, PublicKey, All), line(Digest, KeyHash),
      line(Send, PublicKey),
      line(Send, F), line(Send, InverseG), line(Send, PublicKey), line(Send, Rho),
      last(Send, KeyHash),

      // Encapsulation: c = Round(h r), with h decoded and hashed while r is sorted.
      line(DrawShort, R),
      last(Receive, PublicKey),
      line(Decode, PublicKey, Mover),
      prefix(4), last(Absorb, PublicKey), line(Digest, KeyHash),
      line(TimesRounded, R, Packer),
      prefix(3), last(Absorb, R), line(Digest, InputHash),
      prefix(2), line(Absorb, InputHash), last(Absorb, KeyHash), line(Digest, Confirm),
      line(Encode, Rounded),
      prefix(1), line(Absorb, InputHash), line(Absorb, Rounded, All), last(Absorb, Confirm),
      line(Send, Rounded), line(Send, Confirm),
      line(Digest, Secret),
      last(Send, Secret),

      // Decapsulation: r = (3 f c modulo 3) / g. Both possible secrets are hashed beside the
      // products, so that only the comparison and the choice are left at the end.
      line(Receive, GivenRounded),
      line(Decode, GivenRounded, Mover),
      line(Receive, GivenConfirm),
      line(Receive, F), line(Receive, InverseG), line(Receive, PublicKey), line(Receive, Rho),
      last(Receive, KeyHash),
      line(TimesThrice, F, Mover),
      prefix(3), last(Absorb, Rho), line(Digest, InputHash),
      prefix(0), line(Absorb, InputHash), line(Absorb, GivenRounded), last(Absorb, GivenConfirm),
      line(Digest, Rejection),
      line(TimesInverse, InverseG),
      line(Decode, PublicKey),
      line(ForceWeight, R, Packer),
      line(TimesRounded, R, Mover),
      prefix(3), last(Absorb, R), line(Digest, InputHash),
      prefix(2), line(Absorb, InputHash), last(Absorb, KeyHash), line(Digest, Confirm),
      prefix(1), line(Absorb, InputHash), line(Absorb, GivenRounded), last(Absorb, GivenConfirm),
      line(Digest, Secret),
      line(Encode, Rounded),
      line(Compare, Confirm),
      line(Compare, Rounded, All),
      last(SendChosen, Secret)
  };

endpackage
