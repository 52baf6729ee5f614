// Counts each net's toggles and high cycles during one job, from the settled values alone.
#pragma once

#include <algorithm>

#include "netlist.h"
#include "wire.h"

class Activity {
 public:
  explicit Activity(size_t nets) : value_(nets), since_(nets), high_(nets) {}

  void start() {
    cycles_ = 0, window_ = 1;
    windows_.clear();
    std::ranges::fill(since_, 0);
    std::ranges::fill(high_, 0);
  }

  // Once a cycle, with the nets settled. Cycles outside a job only keep the values up to date.
  void sample(Netlist& nets, bool in_job) {
    if (in_job && cycles_ == window_ * windows_.size()) open_window();
    nets.drain([&](Net net) {
      if (value_[net] == nets.get(net)) return;
      if (in_job) ++windows_.back()[net], close_level(net);
      value_[net] ^= 1;
    });
    cycles_ += in_job;
  }

  void finish() {
    for (Net net = 0; net < value_.size(); ++net) close_level(net);
  }

  // The cycles, the cycles in a window, the high cycles, and the toggles in each window.
  void send(Wire& wire) const {
    wire.put(cycles_);
    wire.put(window_);
    wire.put(high_.data(), high_.size() * sizeof(uint32_t));
    wire.put(windows_.size());
    for (const auto& toggles : windows_) wire.put(toggles.data(), toggles.size() * sizeof(uint32_t));
  }

 private:
  static constexpr size_t kMostWindows = 128;

  void close_level(Net net) {
    if (value_[net]) high_[net] += cycles_ - since_[net];
    since_[net] = cycles_;
  }

  // A job's length is not known ahead, so the windows double in length when they run out.
  void open_window() {
    if (windows_.size() == kMostWindows) {
      for (size_t at = 0; at < kMostWindows / 2; ++at) {
        std::ranges::transform(windows_[2 * at], windows_[2 * at + 1], windows_[at].begin(),
                               std::plus{});
      }
      windows_.resize(kMostWindows / 2);
      window_ *= 2;
    }
    windows_.emplace_back(value_.size());
  }

  std::vector<uint8_t> value_;
  std::vector<uint32_t> since_, high_;
  std::vector<std::vector<uint32_t>> windows_;
  uint32_t cycles_ = 0, window_ = 1;
};
