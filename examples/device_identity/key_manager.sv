// A model of what stands at the other end of the private port. A real key manager derives each seed
// from a secret of the chip, and a real entropy source is no counter.
//
// fuses.hex holds the seeds as words: eight for ML-KEM, and then four for ML-DSA.
module key_manager (
    input  logic        clk_i,
    input  logic        rst_ni,
    output logic [2:0]  present_o,
    input  logic [23:0] job_i,  // the running job: its limits, its slot and its set
    output logic        seed_valid_o,
    input  logic        seed_ready_i,
    output logic [63:0] seed_data_o,
    output logic        random_valid_o,
    input  logic        random_ready_i,
    output logic [63:0] random_data_o
);

  localparam logic [7:0] FirstSigningSet = 8'd17;

  logic [63:0] fuses[16];
  logic [3:0] taken_q;

  initial $readmemh("fuses.hex", fuses, 0, 11);

  assign present_o      = 3'b011;  // seeds and randomness; nothing takes a shared secret
  assign seed_valid_o   = seed_ready_i;
  assign seed_data_o    = seed_valid_o ? fuses[{job_i[7:0] >= FirstSigningSet, 3'd0}+taken_q] : '0;
  assign random_valid_o = 1'b1;

  always_ff @(posedge clk_i) begin
    if (job_i == '0) taken_q <= '0;
    else if (seed_ready_i) taken_q <= taken_q + 1'b1;
    if (!rst_ni) random_data_o <= '0;
    else if (random_ready_i) random_data_o <= random_data_o + 64'h9E37_79B9_7F4A_7C15;
  end

endmodule
