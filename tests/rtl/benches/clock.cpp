// Clocks a testbench until it calls $finish.
#include "Vtop.h"
#include "verilated.h"

int main(int argc, char** argv) {
  VerilatedContext context;
  context.randReset(2);
  context.commandArgs(argc, argv);
  Vtop top(&context);
  top.rst_ni = 0;
  while (!context.gotFinish()) {
    top.clk_i = 0;
    top.eval();
    top.clk_i = 1;
    top.eval();
    top.rst_ni = 1;
  }
  top.final();
  return 0;
}
