// The masked ML-DSA kernel's program, and the masks that it takes in each cycle.
package pqs_mldsa_mask_pkg;
  import pqs_mldsa_isa_pkg::*;
  import pqs_mldsa_step_pkg::*;
  import pqs_mldsa_program_pkg::*;

  typedef struct packed {
    logic [25:0] high;
    logic [3:0]  all;
  } pack_masks_t;

  typedef struct packed {
    logic [21:0] sample;
    pack_masks_t pack;
  } masks_t;

  // The two products in a pair cannot be told apart in shares. So each loop over pairs takes one
  // polynomial a turn, and the steps for the second are left to resident cores. Those are marked
  // High, but for CheckLow, which simply stands twice.
  function automatic logic [ProgramSteps*StepBits-1:0] unpaired(step_t [ProgramSteps-1:0] paired);
    step_t [ProgramSteps-1:0] steps = paired;
    int kept = ProgramSteps - 1;
    for (int n = ProgramSteps - 1; n >= 0; n--) begin
      step_t now = steps[n];
      if (now.options.high || (now.unit == Packer && now.op == CheckLow && now.options.again)) begin
        step_t earlier = steps[kept];
        earlier.options.again |= now.options.again && now.core != Resident;
        steps[kept] = earlier;
        now.core = Resident;
      end else if (now.core inside {AnyCore, LowMemory}) kept = n;
      now.options.pairs = 1'b0;
      steps[n] = now;
    end
    return steps;
  endfunction

  localparam Unpaired = unpaired(Program);

endpackage
