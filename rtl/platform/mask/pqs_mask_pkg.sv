// What a kernel with two shares has beside pqs_kernel_pkg, whose words are share 0. A word is the XOR
// of its shares, and share 1 of a public word is zero.
package pqs_mask_pkg;

  typedef struct packed {
    logic [63:0] in_data;
    logic [63:0] hash_data;
  } to_share_t;

  typedef struct packed {
    logic [63:0] out_data;
    logic [63:0] hash_data;
    logic        hash_secret;  // with each word of a message: some of the message is secret
  } from_share_t;

  localparam logic [7:0] OpSeedMasks = 8'd15;
  localparam logic [15:0] StatusUnseeded = 16'h0010;

endpackage
