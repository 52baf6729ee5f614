// Runs the chip from reset for at most argv[1] cycles. It prints each word that the firmware
// reports, and then "halt" with the firmware's status. If argv[2] is 1, it also prints each
// transfer on the bus.
#include <verilated.h>

#include <cstdio>
#include <cstdlib>

#include "Vtop.h"

int main(int argc, char** argv) {
  constexpr uint64_t kResetCycles = 4;
  if (argc != 3) return EXIT_FAILURE;
  const uint64_t limit = std::strtoull(argv[1], nullptr, 10);
  const bool watch = *argv[2] == '1';
  VerilatedContext context;
  context.randReset(2);
  context.randSeed(1);
  context.fatalOnError(false);
  context.threads(1);
  Vtop top(&context);
  for (uint64_t cycle = 0; cycle < limit; cycle++) {
    top.rst = cycle < kResetCycles;
    context.assertOn(!top.rst);
    top.clk = 0;
    top.eval();
    top.clk = 1;
    top.eval();
    if (context.gotError() || context.gotFinish()) return EXIT_FAILURE;
    if (watch && top.moved && !top.rst) {
      std::printf("moved %u %u %u\n", top.moved_address, top.moved_written, top.moved_data);
    }
    if (top.reported) std::printf("word %u\n", top.word);
    if (top.halted) {
      std::printf("halt %u\n", top.word);
      break;
    }
  }
  return EXIT_SUCCESS;
}
