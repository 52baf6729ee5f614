// The circuit as leakage/lockstep.py writes it. Members are read in the order of their declarations.
#pragma once

#include <algorithm>
#include <array>

#include "netlist.h"  // of flows/asic, for Words

// A net's role. From kPublic on, it is the true value of that public signal, less kPublic.
enum Role : uint32_t { kTested, kHidden, kPublic };

struct Gate {
  explicit Gate(Words& w) : table(w.word()) {
    table |= uint64_t{w.word()} << 32;
    output = w.word();
    pinned = w.word();
    const Nets given = w.list();
    count = static_cast<uint8_t>(given.size());
    std::ranges::copy(given, inputs.begin());
  }

  uint64_t table;
  Net output;
  bool pinned;  // every trace gets the input's value in the first trace
  uint8_t count;
  std::array<Net, 6> inputs{};
};

template <typename Item>
std::vector<Item> several(Words& w) {
  std::vector<Item> items;
  for (uint32_t count = w.word(); count; --count) items.emplace_back(w);
  return items;
}

struct ReadPort {
  explicit ReadPort(Words& w)
      : enable(w.word()), reset(w.word()), reset_waits(w.word()), transparent(w.word()),
        address(w.list()), data(w.list()), reset_value(w.list()) {}

  Net enable, reset, reset_waits, transparent;
  Nets address, data, reset_value;
};

// Each stored bit is a net, from `first` on.
struct Ram {
  explicit Ram(Words& w)
      : depth(w.word()), offset(w.word()), first(w.word()), address(w.list()), data(w.list()),
        enable(w.list()), ports(several<ReadPort>(w)) {}

  uint32_t depth, offset;
  Net first;
  Nets address, data, enable;
  std::vector<ReadPort> ports;
};

// Gates come after those that drive them. Only gates and constants drive flip-flops and RAMs.
struct Circuit {
  explicit Circuit(Words& w)
      : roles(w.list()), gates(several<Gate>(w)), nexts(w.list()), states(w.list()),
        rams(several<Ram>(w)) {}

  Nets roles;
  std::vector<Gate> gates;
  Nets nexts, states;
  std::vector<Ram> rams;
};
