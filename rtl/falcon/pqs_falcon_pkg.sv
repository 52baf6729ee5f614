// Falcon's constants (specification 1.2, Table 3.3), and the arithmetic's instruction.
package pqs_falcon_pkg;

  localparam int Q = 12289;
  localparam int Lanes = 8;

  // Values are signed and not fully reduced. A product adds at most 6,360 to a value, so none
  // passes 76,000: that is four products and then eight layers.
  typedef logic signed [17:0] value_t;
  typedef logic signed [13:0] small_t;  // a reduced product, or a twiddle factor
  typedef value_t [Lanes-1:0] row_t;    // eight neighbouring coefficients: two quads

  function automatic logic [26:0] norm_bound(logic big);
    return big ? 27'd70265242 : 27'd34034726;
  endfunction

  function automatic logic [15:0] padded_bytes(logic big);
    return big ? 16'd1280 : 16'd666;
  endfunction

  function automatic logic [3:0] log_n(logic big);
    return big ? 4'd10 : 4'd9;
  endfunction

  function automatic int power(int base, int exponent);
    int result = 1;
    for (int i = 13; i >= 0; i--) result = result * result % Q * (exponent[i] ? base : 1) % Q;
    return result;
  endfunction

  function automatic int inverse(int value);
    return power(value, Q - 2);
  endfunction

  // The constant by which a lane multiplies to get `factor`: its reduction adds a factor of 9.
  function automatic small_t multiplier(int factor);
    return small_t'((factor * 2731 + Q / 2) % Q - Q / 2);  // 9 * 2731 = 2q + 1
  endfunction

  // The three polynomials in the RAM. The product, and then s1, take the key's place.
  typedef enum logic [1:0] {
    Key,        // h
    Signature,  // s2
    Point       // c
  } poly_e;

  // What the lanes do in one cycle: bank A gets u + v w, and bank B gets u - v w.
  typedef struct packed {
    logic       load;     // u is a new row of `poly`
    poly_e      poly;
    logic       swap;     // u is from bank B and v from bank A, not the reverse
    logic       across;   // u and v are the two quads of a row: A's in lanes 0 to 3, B's in 4 to 7
    logic       negate;   // w
    logic       square;   // the lanes add the squares of u to the norm, and v w counts as zero
    logic       twist;    // v w is kept, for the terms that wrap around
    logic       product;  // w is coefficient `term` of u's quad; u is the sum of the terms before
    logic [1:0] term;
    logic [1:0] write;    // to banks B and A
    logic [1:0][5:0] address;
  } instruction_t;

endpackage
