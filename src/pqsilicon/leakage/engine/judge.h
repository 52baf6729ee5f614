// Compares the two groups after each cycle, and keeps the first event of each kind on each net.
#pragma once

#include <cmath>

#include "group.h"

// The numbers are those of leakage/lockstep.py.
enum Kind : uint32_t { kValue, kTransition, kUnsteady, kTooMuch, kStale, kDiverged, kOtherResult };

class Judge {
 public:
  explicit Judge(Words& w, const Circuit& circuit)
      : roles_(circuit.roles), limits_(w.list()), allowed_(w.list()), masks_(w.list()),
        seen_(roles_.size()), varied(roles_.size()), revealed(allowed_.size()) {}

  void note(Kind kind, Net net, uint32_t a = 0, uint32_t b = 0) {
    if (seen_[net] >> kind & 1) return;
    seen_[net] |= static_cast<uint8_t>(1 << kind);
    events.insert(events.end(), {kind, net, cycle, a, b});
  }

  // A net that stands still in both groups has been tested with that value already.
  void compare(const Group& fixed, const Group& random, bool in_job) {
    for (Net net : random.changed()) test(net, fixed, random);
    for (Net net : fixed.changed()) if (!random.changed(net)) test(net, fixed, random);
    if (!in_job) return;
    for (Net net : masks_) {
      const uint32_t flips = fixed.flips(net);
      if (std::abs(flips - kTraces / 2.0) > 5 * std::sqrt(kTraces)) note(kStale, net, flips);
    }
  }

 private:
  void test(Net net, const Group& fixed, const Group& random) {
    const uint32_t a = fixed.high(net), b = random.high(net);
    varied[net] |= a != b || fixed.mixed(net);
    if (roles_[net] == kTested) {
      if (differ(a, b)) note(kValue, net, a, b);
      const uint32_t c = fixed.flips(net), d = random.flips(net);
      if (differ(c, d)) note(kTransition, net, c, d);
    } else if (roles_[net] >= kPublic) {
      const uint32_t signal = roles_[net] - kPublic;
      if (fixed.mixed(net)) note(kUnsteady, net, a);
      const bool news = random.changed(net) && random.mixed(net);
      if (news && revealed[signal]++ == allowed_[signal]) note(kTooMuch, net);
    }
  }

  bool differ(uint32_t a, uint32_t b) const { return (a > b ? a - b : b - a) >= limits_[a + b]; }

  const Nets& roles_;
  Nets limits_;  // by the sum of two counts, the least difference that is a leak
  Nets allowed_, masks_;
  std::vector<uint8_t> seen_;

 public:
  uint32_t cycle = 0;
  Nets events, varied, revealed;
};
