// The Verilated core with its clock, waveform and state dump. It knows no protocol.
#pragma once

#include <verilated.h>
#include <verilated_syms.h>

#include <cstring>
#include <memory>
#include <string>

#include "Vtop.h"
#include "config.h"  // generated: kLanes, the bytes in a beat, and kProbes
#include "wire.h"

#if VM_TRACE_FST
#include <verilated_fst_c.h>
using WaveFile = VerilatedFstC;
#elif VM_TRACE_VCD
#include <verilated_vcd_c.h>
using WaveFile = VerilatedVcdC;
#endif

// Why a request ended early. The numbers are those of sim/simulator.py.
struct Fault {
  enum Kind : uint64_t { kNone, kHung, kProtocol, kAssertion } kind = kNone;
  std::string text;
};

// Ports of every width are little-endian words in memory.
template <typename Port>
uint8_t* bytes_of(Port& port) {
  return reinterpret_cast<uint8_t*>(&port);
}

class Model {
 public:
  // Every register and RAM word starts from `seed`, which is not zero.
  Model(int seed, [[maybe_unused]] const std::string& wave_path) {
    context_.randReset(2);
    context_.randSeed(seed);
    context_.fatalOnError(false);
    context_.threads(1);
    context_.assertOn(false);  // until the first reset is over
    context_.traceEverOn(VM_TRACE);
    top_ = std::make_unique<Vtop>(&context_);
#if VM_TRACE
    top_->trace(&wave_, 99);
    wave_.open(wave_path.c_str());
#endif
  }

  ~Model() {
    top_->final();
#if VM_TRACE
    wave_.close();
#endif
  }

  Vtop& pins() { return *top_; }

  // Lets the outputs follow the inputs, with the clock low.
  void settle() {
    top_->clk_i = 0;
    top_->eval();
  }

  void rising_edge() {
    half_period();
    top_->clk_i = 1;
    top_->eval();
    half_period();
    if (context_.gotError() || context_.gotFinish()) {
      context_.gotError(false);
      context_.gotFinish(false);
      throw Fault{Fault::kAssertion, "the RTL stopped the simulation"};
    }
  }

  void enable_assertions(bool on) { context_.assertOn(on); }

  // Each public variable's name, bytes in a word, and content; then an empty name.
  void dump(Wire& wire) {
    for (const auto& [scope_name, scope] : *context_.scopeNameMap()) {
      if (!scope->varsp()) continue;
      for (const auto& [name, variable] : *scope->varsp()) {
        const bool plain = variable.vltype() >= VLVT_UINT8 && variable.vltype() <= VLVT_WDATA;
        if (variable.isParam() || !plain) continue;
        wire.put(std::string(scope_name) + "." + name);
        wire.put(variable.udims() ? variable.entSize() : 0);
        wire.put(variable.datap(), variable.totalSize());
      }
    }
    wire.put(std::string());
  }

 private:
  void half_period() {
#if VM_TRACE
    wave_.dump(context_.time());
#endif
    context_.timeInc(5000);  // picoseconds
  }

  VerilatedContext context_;
  std::unique_ptr<Vtop> top_;
#if VM_TRACE
  WaveFile wave_;
#endif
};
