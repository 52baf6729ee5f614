// Drives one job, or idle cycles, through the job interface.
#pragma once

#include <algorithm>

#include "monitor.h"

constexpr uint64_t kNever = ~uint64_t{0};

// `keep` has a byte for each byte of `data`, and `last` a byte for each beat.
struct Packet {
  Bytes data, keep, last;
};

// The fields of Stimulus in sim/stimulus.py, in its order.
struct Stimulus {
  uint64_t input_stall, output_stall, status_stall, seed, garbage, early_input;
  uint64_t input_bubble, output_bubble, bubble_cycles;
  uint64_t zeroize_at, zeroize_cycles, reset_at, cycle_limit;
};

struct Trace {
  uint64_t status = kNever, cycles = 0, waited = 0, beats_taken = 0, interrupted = 0;
  uint64_t timing = 0xCBF29CE484222325;  // FNV-1a over the core's handshake signals
  std::array<uint64_t, kProbes> busy{};
  Packet output;
  PrivateTrace aside;
};

// SplitMix64: the same sequence with every compiler.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
  }

  bool chance(uint64_t percent) { return percent && next() % 100 < percent; }

  void fill(uint8_t* bytes, size_t size) {
    for (size_t at = 0; at < size; at += 8) {
      const uint64_t word = next();
      std::memcpy(bytes + at, &word, std::min<size_t>(8, size - at));
    }
  }

 private:
  uint64_t state_;
};

class Driver {
 public:
  explicit Driver(Model& model) : model_(model), pins_(model.pins()) {}

  // One cycle of reset from any state, in which the RTL's assertions mean nothing.
  void recover() {
    model_.enable_assertions(false);
    idle(1, false, true);
    model_.enable_assertions(true);
  }

  void idle(uint64_t cycles, bool zeroize, bool reset) {
    quiet();
    pins_.zeroize_i = zeroize;
    pins_.rst_ni = !reset;
    for (uint64_t cycle = 0; cycle < cycles; ++cycle) {
      model_.settle();
      finish_cycle();
    }
    quiet();
    model_.settle();
  }

  // The idle cycles that pass before cmd_ready_o is high.
  uint64_t wait_ready(uint64_t limit) {
    idle(0, false, false);
    uint64_t cycles = 0;
    for (; !pins_.cmd_ready_o; ++cycles) {
      if (cycles == limit) throw Fault{Fault::kHung, "cmd_ready_o stayed low"};
      idle(1, false, false);
    }
    return cycles;
  }

  // Cycle 0 is that of the command's handshake. On a fault, `trace` holds what came before it.
  void run(const Bytes& command, const Packet& input, const PrivateInput& aside,
           const Stimulus& plan, Trace& trace) {
    Source source(input, plan);
    Random stalls(plan.seed), noise(~plan.seed);
    uint64_t output_gap = plan.bubble_cycles;
    bool started = false;
    quiet();
    for (uint64_t cycle = 0;;) {
      const bool offer = !started && trace.waited >= plan.early_input;
      pins_.cmd_valid_i = offer;
      if (offer) {
        std::memcpy(bytes_of(pins_.cmd_data_i), command.data(), 16);
        model_.settle();
        started = pins_.cmd_ready_o;
      } else if (plan.garbage) {
        noise.fill(bytes_of(pins_.cmd_data_i), 16);
      } else {
        std::memset(bytes_of(pins_.cmd_data_i), 0, 16);
      }
      const bool resetting = started && cycle == plan.reset_at;
      pins_.rst_ni = !resetting;
      pins_.zeroize_i =
          started && cycle >= plan.zeroize_at && cycle - plan.zeroize_at < plan.zeroize_cycles;
      source.drive(pins_, (started || plan.early_input) && !trace.interrupted, stalls, noise);
      const bool bubble = trace.output.last.size() == plan.output_bubble && output_gap;
      pins_.m_axis_tready = !stalls.chance(plan.output_stall) && !bubble;
      pins_.status_ready_i = !stalls.chance(plan.status_stall);
      if (aside.present) {
        const unsigned pauses = stalls.chance(plan.input_stall) * 3u | stalls.chance(plan.output_stall) * 4u;
        drive_private_port(pins_, aside, trace.aside, pauses, plan.garbage ? noise.next() : 0);
      }
      model_.settle();

      observe_private_port(pins_, trace.aside);
      trace.beats_taken = source.observe(pins_);
      if (bubble && pins_.m_axis_tvalid) --output_gap;
      if (pins_.m_axis_tvalid && pins_.m_axis_tready) append(trace.output, output_beat(pins_));
      if (pins_.zeroize_i || resetting) trace.interrupted = true;
      if (started && trace.status == kNever) record(trace, cycle);
      const bool done = pins_.status_valid_o && pins_.status_ready_i;
      if (resetting && !done) trace.status = kNever;
      finish_cycle();
      if (done || resetting) break;

      if (++(started ? cycle : trace.waited) > plan.cycle_limit) {
        throw Fault{Fault::kHung, started ? "no status came" : "the command was not taken"};
      }
    }
  }

 private:
  // The input stream. A beat on offer stays on offer until it is taken.
  class Source {
   public:
    Source(const Packet& packet, const Stimulus& plan)
        : packet_(packet), plan_(plan), gap_(plan.bubble_cycles) {}

    void drive(Vtop& pins, bool enabled, Random& stalls, Random& noise) {
      const bool pause = stalls.chance(plan_.input_stall) || in_bubble();
      if (enabled && offering_) return;
      offering_ = enabled && !pause && next_ < packet_.last.size();

      Beat beat;
      if (plan_.garbage) noise.fill(beat.data.data(), kLanes);
      const uint64_t junk = plan_.garbage ? noise.next() : 0;
      for (size_t lane = 0; lane < kLanes; ++lane) {
        const size_t at = next_ * kLanes + lane;
        const bool kept = offering_ ? packet_.keep[at] : junk >> lane % 63 & 1;
        if (offering_ && (kept || !plan_.garbage)) beat.data[lane] = packet_.data[at];
        beat.keep[lane / 8] |= static_cast<uint8_t>(kept << lane % 8);
      }
      pins.s_axis_tvalid = offering_;
      std::memcpy(bytes_of(pins.s_axis_tdata), beat.data.data(), beat.data.size());
      std::memcpy(bytes_of(pins.s_axis_tkeep), beat.keep.data(), beat.keep.size());
      pins.s_axis_tlast = offering_ ? packet_.last[next_] != 0 : junk >> 63;
    }

    // Returns the beats taken so far.
    uint64_t observe(Vtop& pins) {
      // A bubble counts only in cycles in which the core would have taken the beat. A core may
      // also wait for valid before it is ready, so the source's patience has an end.
      if (in_bubble() && (pins.s_axis_tready || ++waited_ > kPatience)) --gap_;
      if (offering_ && pins.s_axis_tready) offering_ = false, ++next_;
      return next_;
    }

   private:
    static constexpr uint64_t kPatience = 20000;

    bool in_bubble() const { return next_ == plan_.input_bubble && gap_; }

    const Packet& packet_;
    const Stimulus& plan_;
    uint64_t gap_, waited_ = 0, next_ = 0;
    bool offering_ = false;
  };

  static void append(Packet& packet, const Beat& beat) {
    packet.data.insert(packet.data.end(), beat.data.begin(), beat.data.end());
    for (size_t lane = 0; lane < kLanes; ++lane) packet.keep.push_back(beat.keeps(lane));
    packet.last.push_back(beat.last);
  }

  void record(Trace& trace, uint64_t cycle) {
    const auto signals = static_cast<uint64_t>(pins_.s_axis_tready | pins_.m_axis_tvalid << 1 |
                                               pins_.status_valid_o << 2);
    trace.timing = (trace.timing ^ signals) * 0x100000001B3;
    trace.cycles = cycle;
    if (pins_.status_valid_o) {
      trace.status = pins_.status_code_o;
      return;
    }
    const uint8_t* probes = bytes_of(pins_.probes_o);
    size_t index = 0;
    for (uint64_t& count : trace.busy) {
      count += probes[index / 8] >> index % 8 & 1;
      ++index;
    }
  }

  void quiet() {
    pins_.rst_ni = 1;
    tie_off_private_port(pins_);
    pins_.zeroize_i = pins_.cmd_valid_i = pins_.s_axis_tvalid = pins_.s_axis_tlast = 0;
    pins_.m_axis_tready = pins_.status_ready_i = 0;
    std::memset(bytes_of(pins_.cmd_data_i), 0, sizeof pins_.cmd_data_i);
    std::memset(bytes_of(pins_.s_axis_tdata), 0, sizeof pins_.s_axis_tdata);
    std::memset(bytes_of(pins_.s_axis_tkeep), 0, sizeof pins_.s_axis_tkeep);
  }

  // The edge comes even after a broken rule, so that a waveform shows the cycle at fault.
  void finish_cycle() {
    try {
      monitor_.check(pins_);
    } catch (const Fault&) {
      model_.rising_edge();
      throw;
    }
    model_.rising_edge();
  }

  Model& model_;
  Vtop& pins_;
  Monitor monitor_;
};
