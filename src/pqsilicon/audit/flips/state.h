// The registers and RAMs of the Verilated core, to save, restore, compare and flip.
#pragma once

#include "model.h"

// Verilator's own pass over all logic. With it the registers need only be readable, and a cycle
// takes one pass. Writable ones would make every cycle take three.
bool Vtop___024root___eval_stl(Vtop___024root* root, CData first);

class State {
 public:
  struct Variable {
    std::string name;
    uint8_t* bytes;
    size_t size, word_size, word_bits;
    bool is_memory;
  };

  explicit State(Vtop& top) : top_(top) {
    for (const auto& [path, scope] : *top.contextp()->scopeNameMap()) {
      if (!scope->varsp()) continue;
      for (const auto& [name, found] : *scope->varsp()) {
        const bool plain = found.vltype() >= VLVT_UINT8 && found.vltype() <= VLVT_WDATA;
        if (found.isParam() || !plain) continue;
        variables_.push_back({std::string(path) + "." + name, static_cast<uint8_t*>(found.datap()),
                              found.totalSize(), found.entSize(), found.entBits(), found.udims() > 0});
      }
    }
  }

  const std::vector<Variable>& variables() const { return variables_; }

  Bytes save() const {
    Bytes saved;
    for (const Variable& each : variables_) saved.insert(saved.end(), each.bytes, each.bytes + each.size);
    return saved;
  }

  void restore(const Bytes& saved) {
    const uint8_t* from = saved.data();
    for (const Variable& each : variables_) from += (std::memcpy(each.bytes, from, each.size), each.size);
    settle();
  }

  bool equals(const Bytes& saved) const {
    const uint8_t* from = saved.data();
    for (const Variable& each : variables_) {
      if (std::memcmp(each.bytes, from, each.size)) return false;
      from += each.size;
    }
    return true;
  }

  // False if logic drives that bit, so that it did not stay flipped.
  bool flip(size_t variable, size_t bit) {
    const Variable& chosen = variables_.at(variable);
    const size_t within = bit % chosen.word_bits;
    uint8_t& byte = chosen.bytes[bit / chosen.word_bits * chosen.word_size + within / 8];
    const auto flipped = static_cast<uint8_t>(byte ^ 1 << within % 8);
    byte = flipped;
    settle();
    return byte == flipped;
  }

 private:
  void settle() {
    for (CData first = 1; Vtop___024root___eval_stl(top_.rootp, first); first = 0) continue;
  }

  Vtop& top_;
  std::vector<Variable> variables_;
};
