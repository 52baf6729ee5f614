// Arithmetic modulo q = 3329 (FIPS 203, section 4): constants for elaboration, and small operators.
package pqs_mlkem_math_pkg;

  localparam int unsigned Q = 3329;

  typedef logic [11:0] coef_t;

  // For constants only.
  function automatic int unsigned power(int unsigned base, int unsigned exponent);
    int unsigned result = 1;
    for (int i = 11; i >= 0; i--) begin
      result = result * result % Q;
      if (exponent[i]) result = result * base % Q;
    end
    return result;
  endfunction

  // For constants only.
  function automatic int unsigned bit_reverse7(logic [6:0] index);
    int unsigned reversed = 0;
    for (int i = 0; i < 7; i++) reversed[6-i] = index[i];
    return reversed;
  endfunction

  // Whether a 12-bit value is q or more, written without a carry chain: q is 0xD01.
  function automatic logic too_large(coef_t value);
    return &value[11:10] && (value[9] || (value[8] && |value[7:0]));
  endfunction

  // value mod q, for a value below 2q.
  function automatic coef_t reduce_once(logic [12:0] value);
    return value[11:0] - (value[12] || too_large(value[11:0]) ? coef_t'(Q) : '0);
  endfunction

  // value / 2 mod q, for a value below 2q. An odd value becomes even by adding or subtracting q.
  function automatic coef_t halve(logic [12:0] value);
    logic reaches_q;
    reaches_q = value[12] || too_large(value[11:0]);
    return value[12:1] + (!value[0] ? '0 : reaches_q ? -coef_t'(Q / 2) : coef_t'(Q / 2 + 1));
  endfunction

  function automatic coef_t add_mod(coef_t a, coef_t b);
    return reduce_once({1'b0, a} + {1'b0, b});
  endfunction

  function automatic coef_t sub_mod(coef_t a, coef_t b);
    logic [12:0] difference;
    difference = {1'b0, a} - {1'b0, b};
    return difference[11:0] + (difference[12] ? coef_t'(Q) : '0);
  endfunction

endpackage
