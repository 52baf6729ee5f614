// Stands in for sim/harness/model.h. The RTL runs the whole job. In one window of each stratum of
// cycles, the netlist takes the RTL's state, runs beside it, and has to end in the same state.
#pragma once

#include <algorithm>

#define Model RtlModel
#include "rtl_model.h"
#undef Model

#include "inputs.h"  // generated: inputs_of(Vtop&), in the order of the netlist's file
#include "state.h"

class Model : public RtlModel {
 public:
  Model(int seed, const std::string& wave_path)
      : RtlModel(seed, wave_path), words_("netlist.bin"), names_("names.bin"),
        nets_(words_, static_cast<uint32_t>(seed)), state_(names_, nets_), value_(nets_.size()) {
    for (uint8_t* port : inputs_of(pins())) inputs_.push_back({port, words_.list()});
  }

  void rising_edge() {
    if (pins().cmd_valid_i && pins().cmd_ready_o) {
      in_job_ = true, cycles_ = 0, stratum_ = kLeastStratum;
      windows_.clear();
      plan_window();
    }
    if (pins().status_valid_o) in_job_ = false;
    if (in_job_ && cycles_++ >= start_) follow(cycles_ - 1 - start_);
    RtlModel::rising_edge();
  }

  // As Activity::send, with each window's counts scaled to its stratum.
  void dump(Wire& wire) {
    const uint64_t strata = windows_.empty() ? 0 : (cycles_ + stratum_ - 1) / stratum_;
    const auto window = [&](uint64_t at) { return &windows_[std::min(at, windows_.size() - 1)]; };
    const auto covered = [&](uint64_t at) { return std::min(stratum_, cycles_ - at * stratum_); };
    std::vector<uint32_t> counts(value_.size());
    for (uint64_t at = 0; at < strata; ++at) {
      for (size_t net = 0; net < counts.size(); ++net) {
        counts[net] += static_cast<uint32_t>(window(at)->ending[net] * covered(at));
      }
    }
    wire.put(cycles_);
    wire.put(stratum_);
    wire.put(counts.data(), counts.size() * sizeof(uint32_t));
    wire.put(strata);
    for (uint64_t at = 0; at < strata; ++at) {
      std::ranges::transform(window(at)->toggles, counts.begin(), [&](uint8_t toggles) {
        return static_cast<uint32_t>(toggles * covered(at) / kWindow);
      });
      wire.put(counts.data(), counts.size() * sizeof(uint32_t));
    }
  }

 private:
  // The cycles of warming up give their values to the flip-flops that synthesis made up.
  static constexpr uint64_t kWarmUp = 8, kWindow = 32, kLeastStratum = 128, kMostWindows = 256;

  struct Port {
    const uint8_t* bytes;
    Nets bits;
  };

  struct Window {
    std::vector<uint8_t> toggles, ending;
  };

  // A job's length is not known ahead. When the strata run out, each pair becomes one, and keeps
  // either of its windows.
  void plan_window() {
    if (windows_.size() == kMostWindows) {
      for (size_t at = 0; at < kMostWindows / 2; ++at) windows_[at] = windows_[2 * at + random_() % 2];
      windows_.resize(kMostWindows / 2);
      stratum_ *= 2;
    }
    start_ = windows_.size() * stratum_ + random_() % (stratum_ - kWarmUp - kWindow);
  }

  void follow(uint64_t cycle) {
    for (const auto& [bytes, bits] : inputs_) {
      for (size_t bit = 0; bit < bits.size(); ++bit) {
        nets_.set(bits[bit], bytes[bit / 8] >> bit % 8 & 1);
      }
    }
    if (cycle <= kWarmUp) state_.load_registers();
    if (cycle == kWarmUp) state_.load_rams();
    nets_.settle();
    if (cycle <= kWarmUp + 1) toggles_.assign(value_.size(), 0);
    nets_.drain([&](Net net) {
      if (value_[net] != nets_.get(net)) ++toggles_[net], value_[net] ^= 1;
    });
    if (cycle < kWarmUp + kWindow) return nets_.clock();
    if (const std::string* name = state_.difference()) {
      in_job_ = false;
      throw Fault{Fault::kProtocol, "the netlist and the RTL came to differ in " + *name};
    }
    windows_.push_back({toggles_, value_});
    plan_window();
  }

  Words words_, names_;
  Netlist nets_;
  SharedState state_;
  std::vector<Port> inputs_;
  std::vector<uint8_t> value_, toggles_;
  std::vector<Window> windows_;
  std::mt19937_64 random_;
  uint64_t cycles_ = 0, stratum_ = 0, start_ = 0;
  bool in_job_ = false;
};
