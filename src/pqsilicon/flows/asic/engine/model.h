// Stands in for sim/harness/model.h, so that the same driver and monitor run a mapped netlist.
#pragma once

#include <cstring>
#include <string>

#include "activity.h"
#include "config.h"  // generated: kLanes, kProbes, and Vtop, with the ports in the file's order

struct Fault {
  enum Kind : uint64_t { kNone, kHung, kProtocol } kind = kNone;
  std::string text;
};

template <typename Port>
uint8_t* bytes_of(Port& port) {
  return reinterpret_cast<uint8_t*>(&port);
}

class Model {
 public:
  Model(int seed, const std::string& /* wave_path */)
      : words_("netlist.bin"), nets_(words_, static_cast<uint32_t>(seed)), activity_(nets_.size()) {
    for (uint8_t* port : pins_.inputs()) inputs_.push_back({port, words_.list()});
    for (uint8_t* port : pins_.outputs()) outputs_.push_back({port, words_.list()});
  }

  Vtop& pins() { return pins_; }

  void settle() {
    for (const auto& [bytes, bits] : inputs_) {
      for (size_t bit = 0; bit < bits.size(); ++bit) {
        nets_.set(bits[bit], bytes[bit / 8] >> bit % 8 & 1);
      }
    }
    nets_.settle();
    for (const auto& [bytes, bits] : outputs_) {
      std::memset(bytes, 0, (bits.size() + 7) / 8);
      for (size_t bit = 0; bit < bits.size(); ++bit) {
        bytes[bit / 8] |= static_cast<uint8_t>(nets_.get(bits[bit]) << bit % 8);
      }
    }
  }

  // A job's cycles run from the command's handshake up to the first with a status.
  void rising_edge() {
    if (pins_.cmd_valid_i && pins_.cmd_ready_o) activity_.start(), in_job_ = true;
    if (in_job_ && pins_.status_valid_o) activity_.finish(), in_job_ = false;
    activity_.sample(nets_, in_job_);
    nets_.clock();
  }

  void enable_assertions(bool) {}

  // The activity of the last job.
  void dump(Wire& wire) { activity_.send(wire); }

 private:
  struct Port {
    uint8_t* bytes;
    Nets bits;
  };

  Words words_;
  Netlist nets_;
  Activity activity_;
  Vtop pins_{};
  std::vector<Port> inputs_, outputs_;
  bool in_job_ = false;
};
