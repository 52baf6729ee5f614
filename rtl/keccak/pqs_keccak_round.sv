// One round of Keccak-f[1600] (FIPS 202, section 3.3). Combinational.
module pqs_keccak_round
  import pqs_keccak_pkg::*;
(
    input  state_t     state_i,
    input  logic [6:0] constant_i,  // an entry of round_constants()
    output state_t     state_o
);

  function automatic logic [63:0] rotate(logic [63:0] lane, int unsigned by);
    return lane << by | lane >> (64 - by);
  endfunction

  logic [4:0][63:0] parity, effect;
  state_t moved;
  logic [63:0] iota;

  for (genvar x = 0; x < 5; x++) begin : g_theta
    assign parity[x] = state_i[x] ^ state_i[x+5] ^ state_i[x+10] ^ state_i[x+15] ^ state_i[x+20];
    assign effect[x] = parity[(x+4)%5] ^ rotate(parity[(x+1)%5], 1);
  end

  always_comb begin
    iota = '0;
    for (int j = 0; j < 7; j++) iota[2**j-1] = constant_i[j];
  end

  for (genvar i = 0; i < 25; i++) begin : g_lane
    localparam int unsigned X = i % 5, Y = i / 5, Rho = rho_offset(i);
    assign moved[Y+5*((2*X+3*Y)%5)] = rotate(state_i[i] ^ effect[X], Rho);
    assign state_o[i] = moved[i] ^ (~moved[(X+1)%5+5*Y] & moved[(X+2)%5+5*Y]) ^ (i == 0 ? iota : '0);
  end

endmodule
