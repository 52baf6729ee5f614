// A two-state, zero-delay netlist that evaluates only the gates whose inputs changed.
// It reads the words that flows/asic/gatesim.py writes, in the order of its constructor.
#pragma once

#include <bit>
#include <cstdint>
#include <fstream>
#include <random>
#include <vector>

using Net = uint32_t;
using Nets = std::vector<Net>;

// 32-bit words; a list starts with its length.
class Words {
 public:
  explicit Words(const char* path) : file_(path, std::ios::binary) {
    file_.exceptions(std::ios::failbit | std::ios::badbit);
  }

  uint32_t word() {
    uint32_t value;
    file_.read(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  Nets list() {
    Nets values(word());
    for (Net& value : values) value = word();
    return values;
  }

 private:
  std::ifstream file_;
};

class Netlist {
 public:
  // Flip-flops and RAM words start from `seed`.
  Netlist(Words& words, uint32_t seed) : value_(words.word()), noted_(value_.size()) {
    read_gates(words);
    std::mt19937 random(seed);
    set(1, true);
    flop_next_ = words.list();
    flop_state_ = words.list();
    for (Net state : flop_state_) set(state, random() & 1);
    for (uint32_t count = words.word(); count; --count) rams_.emplace_back(words, random);
  }

  size_t size() const { return value_.size(); }
  bool get(Net net) const { return value_[net]; }

  void set(Net net, bool value) {
    if (value_[net] != value) flip(net);
  }

  // Gates are in an order in which each comes after those that drive it.
  void settle() {
    for (size_t block = 0; block < stale_.size(); ++block) {
      while (const uint64_t bits = stale_[block]) {
        stale_[block] = bits & (bits - 1);
        const Gate& gate = gates_[block * 64 + static_cast<size_t>(std::countr_zero(bits))];
        set(gate.output, gate.table >> gate.inputs & 1);
      }
    }
  }

  // The rising edge: everything samples first, and then everything changes.
  void clock() {
    flips_.clear();
    for (size_t flop = 0; flop < flop_state_.size(); ++flop) {
      if (get(flop_next_[flop]) != get(flop_state_[flop])) flips_.push_back(flop_state_[flop]);
    }
    for (Ram& ram : rams_) ram.clock(*this, flips_);
    for (Net net : flips_) flip(net);
  }

  // Sets a RAM's content from little-endian words that are `step` bytes apart.
  void load_ram(size_t index, const uint8_t* words, size_t step) {
    Ram& ram = rams_[index];
    uint8_t* to = ram.bits.data();
    for (size_t row = 0; row < ram.depth; ++row, words += step) {
      for (size_t bit = 0; bit < ram.data.size(); ++bit) *to++ = words[bit / 8] >> bit % 8 & 1;
    }
  }

  // Calls `visit` once for each net that has flipped since the last call, perhaps back again.
  template <typename Visit>
  void drain(Visit visit) {
    for (Net net : touched_) noted_[net] = false, visit(net);
    touched_.clear();
  }

 private:
  struct Gate {
    uint64_t table;
    Net output;
    uint32_t inputs = 0;  // their values, as an index into the table
  };

  struct ReadPort {
    explicit ReadPort(Words& w)
        : enable(w.word()), reset(w.word()), transparent(w.word()), access(w.word()),
          address(w.list()), data(w.list()), reset_value(w.list()) {}

    Net enable, reset, transparent, access;
    Nets address, data, reset_value;
  };

  // One write port, with an enable for each bit.
  struct Ram {
    Ram(Words& w, std::mt19937& random)
        : depth(w.word()), offset(w.word()), reset_needs_enable(w.word()), access(w.word()),
          address(w.list()), data(w.list()), enable(w.list()), bits(size_t{depth} * data.size()) {
      for (uint32_t count = w.word(); count; --count) ports.emplace_back(w);
      for (uint8_t& bit : bits) bit = random() & 1;
    }

    void clock(const Netlist& nets, Nets& flips) {
      for (size_t port = 0; port < ports.size(); ++port) read(nets, port, false, flips);
      bool written = false;
      if (uint8_t* word = find(nets, address)) {
        for (size_t bit = 0; bit < data.size(); ++bit) {
          if (nets.get(enable[bit])) word[bit] = nets.get(data[bit]), written = true;
        }
      }
      if (written) flips.push_back(access);
      for (size_t port = 0; port < ports.size(); ++port) read(nets, port, true, flips);
    }

    void read(const Netlist& nets, size_t index, bool after_write, Nets& flips) {
      const ReadPort& port = ports[index];
      if (nets.get(port.transparent) != after_write) return;
      const bool enabled = nets.get(port.enable);
      const bool reset = nets.get(port.reset) && (enabled || !(reset_needs_enable >> index & 1));
      const uint8_t* word = enabled ? find(nets, port.address) : nullptr;
      if (enabled) flips.push_back(port.access);
      for (size_t bit = 0; (word || reset) && bit < port.data.size(); ++bit) {
        const bool value = reset ? nets.get(port.reset_value[bit]) : word[bit];
        if (port.data[bit] > 1 && value != nets.get(port.data[bit])) flips.push_back(port.data[bit]);
      }
    }

    uint8_t* find(const Netlist& nets, const Nets& lines) {
      uint32_t row = 0;
      for (size_t bit = 0; bit < lines.size() && bit < 32; ++bit) {
        row |= uint32_t{nets.get(lines[bit])} << bit;
      }
      row -= offset;
      return row < depth ? &bits[row * data.size()] : nullptr;
    }

    uint32_t depth, offset, reset_needs_enable;
    Net access;
    Nets address, data, enable;
    std::vector<uint8_t> bits;
    std::vector<ReadPort> ports;
  };

  void read_gates(Words& words) {
    const Nets outputs = words.list(), low = words.list(), high = words.list();
    for (size_t gate = 0; gate < outputs.size(); ++gate) {
      gates_.push_back({uint64_t{high[gate]} << 32 | low[gate], outputs[gate]});
    }
    first_reader_ = words.list();
    readers_ = words.list();
    stale_.resize((gates_.size() + 63) / 64);
    for (size_t gate = 0; gate < gates_.size(); ++gate) mark(gate);
  }

  void mark(size_t gate) { stale_[gate / 64] |= uint64_t{1} << gate % 64; }

  void flip(Net net) {
    value_[net] ^= 1;
    if (!noted_[net]) noted_[net] = true, touched_.push_back(net);
    for (uint32_t at = first_reader_[net]; at < first_reader_[net + 1]; ++at) {
      gates_[readers_[at] / 8].inputs ^= 1u << readers_[at] % 8;
      mark(readers_[at] / 8);
    }
  }

  std::vector<uint8_t> value_, noted_;
  std::vector<Gate> gates_;
  std::vector<uint32_t> first_reader_, readers_;  // a reader is 8 * its gate + its input
  std::vector<uint64_t> stale_;
  Nets flop_next_, flop_state_, flips_, touched_;
  std::vector<Ram> rams_;
};
