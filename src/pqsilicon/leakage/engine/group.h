// One group of traces, simulated together a cycle at a time, with no delays.
//
// A net that is alike in all traces is one bit, and a gate whose inputs stand still costs one test.
#pragma once

#include <memory>

#include "circuit.h"
#include "rows.h"

class Group {
 public:
  // All traces power up alike, so that no leftover bit can pass for a mask.
  Group(const Circuit& circuit, uint64_t seed)
      : circuit_(circuit), flags_(circuit.roles.size()), counts_(flags_.size()),
        rows_(new Row[flags_.size()]) {
    Random random(seed);
    set(1, true);
    for (Net state : circuit.states) set(state, random.next() & 1);
    for (const Ram& ram : circuit.rams) {
      for (Net bit = 0; bit < ram.depth * ram.data.size(); ++bit) set(ram.first + bit, random.next() & 1);
    }
    for (const Gate& gate : circuit.gates) evaluate<true>(gate);
    for (size_t flop = 0; flop < circuit.nexts.size(); ++flop) flags_[circuit.nexts[flop]] |= kChanged;
    changed_.insert(changed_.end(), circuit.nexts.begin(), circuit.nexts.end());
    toggles.take();
  }

  bool first(Net net) const { return flags_[net] & kFirst; }
  bool mixed(Net net) const { return flags_[net] & kMixed; }
  bool changed(Net net) const { return flags_[net] & kChanged; }
  const Nets& changed() const { return changed_; }
  uint32_t high(Net net) const { return counts_[net].high; }
  uint32_t flips(Net net) const { return changed(net) ? counts_[net].flips : 0; }
  const Row& row(Net net) const { return mixed(net) ? rows_[net] : kLevels[first(net)]; }

  // A net is set at most once in a cycle.
  void set(Net net, bool level) {
    if (mixed(net)) return set(net, kLevels[level]);
    if (first(net) == level) return;
    note(net, level, level * kTraces, kTraces);
    if (circuit_.roles[net] == kTested) toggles.add_everywhere();
  }

  void set(Net net, const Row& next) {
    const Row flipped = next ^ row(net);
    uint64_t counts = 0;
    for (size_t at = 0; at < kWords; ++at) counts += ones(next.word[at]) | ones(flipped.word[at]) << 32;
    if (!(counts >> 32)) return;
    rows_[net] = next;
    note(net, next.word[0] & 1, static_cast<uint32_t>(counts), static_cast<uint32_t>(counts >> 32));
    if (circuit_.roles[net] == kTested) toggles.add(flipped);
  }

  // The rising edge, which begins a cycle.
  void clock() {
    moving_.clear();
    for (Net flop = 0; flop < circuit_.nexts.size(); ++flop) {
      if (changed(circuit_.nexts[flop])) moving_.push_back(flop);
    }
    for (Net net : changed_) flags_[net] &= kFirst | kMixed;
    changed_.clear();
    for (Net flop : moving_) copy(circuit_.states[flop], circuit_.nexts[flop]);
    for (const Ram& ram : circuit_.rams) {
      for (const ReadPort& port : ram.ports) if (!port.transparent) read(ram, port);
      write(ram);
      for (const ReadPort& port : ram.ports) if (port.transparent) read(ram, port);
    }
  }

  void settle() {
    for (const Gate& gate : circuit_.gates) {
      const auto& in = gate.inputs;
      const int flags = flags_[in[0]] | flags_[in[1]] | flags_[in[2]] | flags_[in[3]];
      if ((flags | flags_[in[4]] | flags_[in[5]]) & kChanged) evaluate<false>(gate);
    }
  }

  Toggles toggles;

 private:
  enum Flag : uint8_t { kFirst = 1, kMixed = 2, kChanged = 4 };
  using Operands = std::array<const uint64_t*, 6>;

  struct Counts {
    uint32_t high, flips;
  };

  void note(Net net, bool level, uint32_t high, uint32_t flips) {
    flags_[net] = static_cast<uint8_t>(level | (high && high < kTraces ? kMixed : 0) | kChanged);
    counts_[net] = {high, flips};
    changed_.push_back(net);
  }

  void copy(Net to, Net from) { mixed(from) ? set(to, rows_[from]) : set(to, first(from)); }

  // The inputs that are alike in all traces narrow the truth table, and may leave others unread.
  template <bool kAlways>
  void evaluate(const Gate& gate) {
    static constexpr uint64_t kLow[6] = {0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F,
                                         0x00FF00FF00FF00FF, 0x0000FFFF0000FFFF, 0x00000000FFFFFFFF};
    if (gate.pinned) return set(gate.output, first(gate.inputs[0]));
    uint64_t cases = ~uint64_t{0};
    unsigned base = 0, open = 0, moved = kAlways;
    for (unsigned n = 0; n < gate.count; ++n) {
      const Net net = gate.inputs[n];
      if (mixed(net)) {
        open |= 1u << n;
      } else {
        base |= unsigned{first(net)} << n;
        cases &= first(net) ? ~kLow[n] : kLow[n];
        moved |= changed(net);
      }
    }
    Operands operands;
    unsigned places[6], count = 0;
    for (; open; open &= open - 1) {
      const int n = std::countr_zero(open);
      if (!((gate.table >> (1 << n) ^ gate.table) & kLow[n] & cases)) continue;
      moved |= changed(gate.inputs[static_cast<size_t>(n)]);
      operands[count] = rows_[gate.inputs[static_cast<size_t>(n)]].word;
      places[count++] = 1u << n;
    }
    if (!moved) return;
    const uint64_t table = gate.table >> base;
    switch (count) {
      case 0: return set(gate.output, table & 1);
      case 1: return apply<1>(gate.output, table, places, operands);
      case 2: return apply<2>(gate.output, table, places, operands);
      case 3: return apply<3>(gate.output, table, places, operands);
      case 4: return apply<4>(gate.output, table, places, operands);
      case 5: return apply<5>(gate.output, table, places, operands);
      default: return apply<6>(gate.output, table, places, operands);
    }
  }

  template <size_t kCount>
  void apply(Net output, uint64_t table, const unsigned* places, const Operands& operands) {
    uint64_t leaves[1 << kCount];
    for (size_t leaf = 0; leaf < 1 << kCount; ++leaf) {
      unsigned entry = 0;
      for (size_t n = 0; n < kCount; ++n) entry |= leaf >> n & 1 ? places[n] : 0;
      leaves[leaf] = -(table >> entry & 1);
    }
    set(output, Row::of([&](size_t at) { return choose<kCount>(leaves, operands, at); }));
  }

  template <size_t kCount>
  [[gnu::always_inline]] static uint64_t choose(const uint64_t* leaves, const Operands& operands, size_t at) {
    if constexpr (kCount == 0) {
      return *leaves;
    } else {
      const uint64_t low = choose<kCount - 1>(leaves, operands, at);
      const uint64_t high = choose<kCount - 1>(leaves + (1 << (kCount - 1)), operands, at);
      return low ^ ((low ^ high) & operands[kCount - 1][at]);
    }
  }

  // Calls `visit` with the first bit of each word that any of `traces` addresses, and those traces.
  template <typename Visit>
  void decode(const Ram& ram, const Nets& lines, const Row& traces, Visit visit, size_t bit = 0,
              uint64_t address = 0) const {
    for (; bit < lines.size() && !mixed(lines[bit]); ++bit) address |= uint64_t{first(lines[bit])} << bit;
    if (traces.empty()) return;
    if (bit < lines.size()) {
      const Row high = traces & rows_[lines[bit]];
      decode(ram, lines, traces ^ high, visit, bit + 1, address);
      decode(ram, lines, high, visit, bit + 1, address | uint64_t{1} << bit);
    } else if (address - ram.offset < ram.depth) {
      visit(static_cast<Net>(ram.first + (address - ram.offset) * ram.data.size()), traces);
    }
  }

  void write(const Ram& ram) {
    decode(ram, ram.address, kLevels[1], [&](Net word, const Row& traces) {
      for (Net bit = 0; bit < ram.data.size(); ++bit) {
        if (!high(ram.enable[bit])) continue;
        Row next = row(word + bit);
        next.blend(traces & row(ram.enable[bit]), row(ram.data[bit]));
        set(word + bit, next);
      }
    });
  }

  void read(const Ram& ram, const ReadPort& port) {
    if (!high(port.enable) && !high(port.reset)) return;
    word_.clear();
    for (Net net : port.data) word_.push_back(row(net));
    decode(ram, port.address, row(port.enable), [&](Net word, const Row& traces) {
      for (Net bit = 0; bit < word_.size(); ++bit) word_[bit].blend(traces, row(word + bit));
    });
    const Row reset = row(port.reset) & (port.reset_waits ? row(port.enable) : kLevels[1]);
    for (size_t bit = 0; bit < word_.size(); ++bit) {
      word_[bit].blend(reset, kLevels[port.reset_value[bit]]);
      set(port.data[bit], word_[bit]);
    }
  }

  const Circuit& circuit_;
  std::vector<uint8_t> flags_;
  std::vector<Counts> counts_;
  std::unique_ptr<Row[]> rows_;  // only those of mixed nets count
  std::vector<Row> word_;
  Nets changed_, moving_;
};
