// The constants of sntrup761 (Streamlined NTRU Prime, round 3), and what its engines pass around.
//
// Polynomials are taken modulo x^P - x - 1. A *small* one has the coefficients -1, 0 and 1, and is
// kept as the specification encodes it: two bits each, which hold the coefficient plus one. Any
// other is kept as *digits*, the numbers that its encoding is made of: the coefficient plus Half,
// or a third of that once it is rounded.
package pqs_sntrup_pkg;

  localparam int unsigned P = 761, Q = 4591, Weight = 286, Half = (Q - 1) / 2;
  localparam int unsigned SmallWords = 24, RandomBeats = (P + 1) / 2;

  typedef logic [8:0] address_t;  // of a word of the store, or of a pair of digits
  typedef logic [13:0] digit_t;
  typedef logic [1:0] code_t;  // a small coefficient. 3, which no key has, counts as zero
  localparam code_t Minus = 2'd0, Zero = 2'd1, Plus = 2'd2;

  // The last word of a small polynomial, with zeros past its last coefficient.
  function automatic logic [63:0] ended(logic [63:0] word);
    logic [63:0] kept = ~('1 << 2 * (P % 32));
    return word & kept | {32{Zero}} & ~kept;
  endfunction

  typedef struct packed {
    logic     valid;
    address_t address;
  } read_t;

  // Two digits at an even index, or one that is given twice. Single digits come in rising order.
  typedef struct packed {
    logic         valid;
    logic [9:0]   index;
    digit_t [1:0] digits;
  } digits_t;

  // The next bits of a byte string that is being made: `count` times two.
  typedef struct packed {
    logic        valid;
    logic        last;
    logic [5:0]  count;
    logic [31:0] data;
  } piece_t;

  // The last coefficient brings the zeros that fill its byte.
  function automatic piece_t piece_of(logic valid, logic last, code_t code);
    return '{valid: valid, last: last, count: last ? 6'd4 : 6'd1, data: 32'(code)};
  endfunction

  // One level of the specification's Encode and Decode. Each pair of digits (a, b) becomes
  // a + modulus * b, whose low bytes are written out and whose rest is a digit of the next level.
  // Only the last digit of a level can have a modulus of its own.
  localparam int unsigned Levels = 11;

  typedef struct packed {
    address_t   last_pair;
    logic       odd;  // the last pair has only one digit
    digit_t     modulus;
    digit_t     last_modulus;
    logic [1:0] bytes;
    logic [1:0] last_bytes;
  } level_t;

  function automatic int unsigned bytes_over(int unsigned range);
    return range <= 16383 ? 0 : range <= 16383 * 256 ? 1 : 2;
  endfunction

  function automatic int unsigned rest_of(int unsigned range);
    return ((range - 1) >> 8 * bytes_over(range)) + 1;
  endfunction

  function automatic level_t level_of(logic rounded, int unsigned level);
    int unsigned count = P, modulus = rounded ? (Q + 2) / 3 : Q, last = modulus;
    for (int unsigned n = 0; n < level && count > 1; n++) begin
      if (count % 2 == 0) last = rest_of(modulus * last);
      count   = (count + 1) / 2;
      modulus = count == 1 ? last : rest_of(modulus * modulus);
    end
    return '{
            last_pair: 9'((count - 1) / 2),
            odd: count[0],
            modulus: 14'(modulus),
            last_modulus: 14'(last),
            bytes: 2'(bytes_over(modulus * modulus)),
            last_bytes: count == 1 ? 2'd2 : count[0] ? 2'd0 : 2'(bytes_over(modulus * last))
        };
  endfunction

  // By {level, rounded}.
  function automatic level_t [31:0] all_levels();
    for (int unsigned n = 0; n < 32; n++) all_levels[n] = level_of(n[0], n / 2);
  endfunction

  localparam level_t [31:0] LevelTable = all_levels();

  // For pqs_sntrup_divider.
  function automatic logic [16:0] reciprocal_of(digit_t modulus);
    return 17'((modulus < 14'(2 ** 11) ? 2 ** 25 : 2 ** 28) / int'(modulus));
  endfunction

endpackage
