// What passes between pqs_mask_converter and a kernel. The first index is the share's.
package pqs_mask_convert_pkg;

  // Operands must be public while the kernel has no use for the results.
  typedef struct packed {
    logic [1:0][23:0] addends;      // arithmetic shares, modulo 2^24
    logic [23:0]      if_negative;  // this and the next: as in pqs_mask_add_mod, and steady
    logic [23:0]      otherwise;
    logic [1:0][22:0] boolean;      // of a value below the modulus
    logic             other;        // the modulus is OTHER
  } to_converter_t;

  typedef struct packed {
    logic [1:0][63:0] fresh;       // the input word of a cycle ago, in new shares
    logic [1:0][23:0] sum;         // of the addends, in Boolean shares
    logic [1:0][23:0] corrected;   // plus one of the constants: its low `bits` + 1 bits
    logic [1:0][22:0] arithmetic;  // shares of `boolean`
  } from_converter_t;

  // `bits` are those of the converter's larger modulus.
  localparam int unsigned SumLatency = 24;

  function automatic int unsigned corrected_latency(int unsigned bits);
    return SumLatency + bits;
  endfunction

  function automatic int unsigned arithmetic_latency(int unsigned bits);
    return 1 + 2 * bits;
  endfunction

  function automatic int unsigned converter_masks(int unsigned bits);
    return 128 + 8 * bits;
  endfunction

endpackage
