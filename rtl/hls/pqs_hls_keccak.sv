// Keccak-f[1600] on 25 lanes in a compiled design's RAM, in place of the C function. It reads a
// lane a cycle, does a round a cycle, and writes a lane a cycle: 76 cycles from start_i to done_o.
// The outputs to the RAM are zero when they are not in use, so that they can be ORed with others'.
module pqs_hls_keccak
  import pqs_keccak_pkg::*;
#(
    parameter int unsigned ADDRESS_BITS = 5,
    parameter int unsigned STEP         = 1   // addresses from one lane to the next
) (
    input  logic                    clk_i,
    input  logic                    clear_i,
    input  logic                    start_i,
    input  logic [ADDRESS_BITS-1:0] address_i,
    output logic                    done_o,
    output logic                    read_o,
    output logic [ADDRESS_BITS-1:0] raddr_o,
    input  logic [63:0]             rdata_i,
    output logic                    write_o,
    output logic [ADDRESS_BITS-1:0] waddr_o,
    output logic [63:0]             wdata_o
);

  localparam logic [31:0][6:0] Constants = round_constants();

  typedef enum logic [2:0] {
    Idle,
    Load,
    LastLane,
    Permute,
    Store
  } phase_e;

  phase_e phase_q;
  logic [4:0] count_q;
  logic [ADDRESS_BITS-1:0] base_q, address;
  state_t lanes_q, rounded;
  logic last;

  pqs_keccak_round u_round (
      .state_i   (lanes_q),
      .constant_i(Constants[count_q]),
      .state_o   (rounded)
  );

  assign last    = phase_q == LastLane || count_q == (phase_q == Permute ? 5'd23 : 5'd24);
  assign address = base_q + ADDRESS_BITS'(STEP * count_q);
  assign read_o  = phase_q == Load;
  assign write_o = phase_q == Store;
  assign raddr_o = read_o ? address : '0;
  assign waddr_o = write_o ? address : '0;
  assign wdata_o = write_o ? lanes_q[0] : '0;

  always_ff @(posedge clk_i) begin
    done_o <= !clear_i && write_o && last;
    if (phase_q == Permute) lanes_q <= rounded;
    else if (phase_q != Idle) lanes_q <= {rdata_i, lanes_q[24:1]};
    if (start_i) base_q <= address_i;
    count_q <= phase_q == Idle || last ? '0 : count_q + 1'b1;
    if (clear_i || (write_o && last)) phase_q <= Idle;
    else if (phase_q == Idle ? start_i : last) phase_q <= phase_e'(phase_q + 1'b1);
  end

endmodule
