// Ties the netlist's flip-flops and RAMs to the RTL's variables of the same names.
// It reads the words that flows/asic/sampling.py writes.
#pragma once

#include <verilated.h>
#include <verilated_syms.h>

#include <map>
#include <string>

#include "netlist.h"

class SharedState {
 public:
  SharedState(Words& words, Netlist& nets) : nets_(nets) {
    for (const auto& [path, scope] : *Verilated::threadContextp()->scopeNameMap()) {
      if (!scope->varsp()) continue;
      for (const auto& [name, variable] : *scope->varsp()) {
        variables_[std::string(path) + "." + name] = &variable;
      }
    }
    for (uint32_t wires = words.word(); wires; --wires) {
      const std::string name = text(words);
      const uint32_t width = words.word();
      const Nets indices = words.list(), targets = words.list();
      for (size_t at = 0; at < indices.size(); ++at) tie(name, width, indices[at], targets[at]);
    }
    for (uint32_t rams = words.word(); rams; --rams) {
      const auto found = variables_.find(text(words));
      rams_.push_back(found == variables_.end() ? nullptr : found->second);
    }
  }

  void load_registers() {
    for (const auto& [net, bit] : bits_) nets_.set(net, *bit.byte >> bit.shift & 1);
  }

  void load_rams() {
    for (size_t ram = 0; ram < rams_.size(); ++ram) {
      if (rams_[ram]) nets_.load_ram(ram, data(*rams_[ram]), rams_[ram]->entSize());
    }
  }

  // The name of a register that differs between the two, if over 1% of the bits do. A few may:
  // synthesis is free to replace a power-up value that the RTL has not yet overwritten.
  const std::string* difference() const {
    size_t spare = bits_.size() / 100;
    for (const auto& [net, bit] : bits_) {
      if (nets_.get(net) != (*bit.byte >> bit.shift & 1) && !spare--) return bit.name;
    }
    return nullptr;
  }

 private:
  struct Bit {
    const uint8_t* byte;
    size_t shift;
    const std::string* name;
  };

  static std::string text(Words& words) {
    const Nets letters = words.list();
    return {letters.begin(), letters.end()};
  }

  static const uint8_t* data(const VerilatedVar& variable) {
    return static_cast<const uint8_t*>(variable.datap());
  }

  // A net has many names, and the first that the RTL knows counts. Yosys holds an array either as
  // one wire, with its leftmost word in the top bits, or as a wire `name[i]` for each word.
  void tie(const std::string& name, uint32_t width, size_t index, Net net) {
    const bool whole = variables_.contains(name);
    const auto found = variables_.find(whole ? name : name.substr(0, name.rfind('[')));
    if (found == variables_.end() || found->second->udims() > 1) return;
    const VerilatedVar& variable = *found->second;
    size_t word = 0;
    if (variable.udims() && whole) {
      word = index / variable.entBits(), index %= variable.entBits();
      if (variable.left(1) < variable.right(1)) word = size_t(variable.elements(1)) - 1 - word;
    } else if (variable.udims() && width == variable.entBits()) {
      word = std::stoul(name.substr(name.rfind('[') + 1)) - size_t(variable.low(1));
    } else if (!whole) {
      return;
    }
    const size_t byte = word * variable.entSize() + index / 8;
    if (byte >= variable.totalSize()) return;
    bits_.try_emplace(net, Bit{data(variable) + byte, index % 8, &found->first});
  }

  Netlist& nets_;
  std::map<std::string, const VerilatedVar*> variables_;
  std::map<Net, Bit> bits_;
  std::vector<const VerilatedVar*> rams_;
};
