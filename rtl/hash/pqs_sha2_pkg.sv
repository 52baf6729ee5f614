// Types and functions of SHA-256 and SHA-512 (FIPS 180-4). `wide` means SHA-512.
//
// A word of SHA-256 is the upper half of 64 bits, over zeros. Its constants are the upper halves of
// SHA-512's, and so the two share their tables, registers and adders.
package pqs_sha2_pkg;

  typedef logic [7:0][63:0] state_t;  // element 0 is H_0, or `a`

  // A word of a message. The first two flags count with a message's first word.
  typedef struct packed {
    logic        valid;
    logic        wide;
    logic        resumes;  // the message follows the block whose midstate was saved
    logic        saves;    // the word ends a message of one block, which gives that midstate
    logic        last;     // the word ends any other message
    logic [63:0] data;
  } message_t;

  function automatic logic [63:0] fitted(logic wide, logic [63:0] x);
    return {x[63:32], wide ? x[31:0] : 32'd0};
  endfunction

  function automatic logic [63:0] majority(logic [63:0] x, logic [63:0] y, logic [63:0] z);
    return (x & y) | (x & z) | (y & z);
  endfunction

  // Sections 4.1.2 and 4.1.3: two rotations, and a third or a shift.
  function automatic logic [31:0] sigma256(logic [31:0] x, int i, int j, int k, logic shifts);
    return 32'({x, x} >> i) ^ 32'({x, x} >> j) ^ 32'({shifts ? 32'd0 : x, x} >> k);
  endfunction

  function automatic logic [63:0] sigma512(logic [63:0] x, int i, int j, int k, logic shifts);
    return 64'({x, x} >> i) ^ 64'({x, x} >> j) ^ 64'({shifts ? 64'd0 : x, x} >> k);
  endfunction

  function automatic logic [63:0] big_sigma0(logic wide, logic [63:0] x);
    return wide ? sigma512(x, 28, 34, 39, 1'b0) : {sigma256(x[63:32], 2, 13, 22, 1'b0), 32'd0};
  endfunction

  function automatic logic [63:0] big_sigma1(logic wide, logic [63:0] x);
    return wide ? sigma512(x, 14, 18, 41, 1'b0) : {sigma256(x[63:32], 6, 11, 25, 1'b0), 32'd0};
  endfunction

  function automatic logic [63:0] small_sigma0(logic wide, logic [63:0] x);
    return wide ? sigma512(x, 1, 8, 7, 1'b1) : {sigma256(x[63:32], 7, 18, 3, 1'b1), 32'd0};
  endfunction

  function automatic logic [63:0] small_sigma1(logic wide, logic [63:0] x);
    return wide ? sigma512(x, 19, 61, 6, 1'b1) : {sigma256(x[63:32], 17, 19, 10, 1'b1), 32'd0};
  endfunction

  // Between a stream's order of bytes, with the first in bits 7:0, and a big-endian number.
  function automatic logic [63:0] swapped(logic [63:0] x);
    logic [63:0] y;
    for (int i = 0; i < 8; i++) y[8*i+:8] = x[56-8*i+:8];
    return y;
  endfunction

  // Eight bytes of a digest, in a stream's order.
  function automatic logic [63:0] digest_word(logic wide, state_t digest, logic [2:0] index);
    logic [3:0][63:0] pairs;
    for (int i = 0; i < 4; i++) pairs[i] = {digest[2*i][63:32], digest[2*i+1][63:32]};
    return swapped(wide ? digest[index] : pairs[index[1:0]]);
  endfunction

endpackage
