// The rules of docs/job-interface.md, checked in every cycle from the pins alone.
#pragma once

#include <array>

#include "private.h"

struct Beat {
  std::array<uint8_t, kLanes> data{};
  std::array<uint8_t, (kLanes + 7) / 8> keep{};
  bool last = false;

  bool keeps(size_t lane) const { return keep[lane / 8] >> (lane % 8) & 1; }
  bool operator==(const Beat&) const = default;
};

inline Beat output_beat(Vtop& pins) {
  Beat beat;
  std::memcpy(beat.data.data(), bytes_of(pins.m_axis_tdata), beat.data.size());
  std::memcpy(beat.keep.data(), bytes_of(pins.m_axis_tkeep), beat.keep.size());
  beat.last = pins.m_axis_tlast;
  return beat;
}

class Monitor {
 public:
  // Call with the pins as they stand just before the rising edge.
  void check(Vtop& pins) {
    if (!pins.rst_ni) {
      *this = Monitor();
      return;
    }
    const Beat beat = output_beat(pins);
    if (pins.cmd_valid_i && pins.cmd_ready_o) busy_ = true, just_taken_ = true;
    check_output(pins, beat);
    check_status(pins);
    require(secret_port_is_silent(pins), "private_secret_data_o is not zero with no word on offer");
    const bool status_taken = pins.status_valid_o && pins.status_ready_i;
    require(!pins.cmd_ready_o || !busy_ || just_taken_ || status_taken,
            "cmd_ready_o is high while a job is in flight");

    just_taken_ = false;
    if (pins.s_axis_tvalid && pins.s_axis_tready && pins.s_axis_tlast) input_ended_ = true;
    if (pins.m_axis_tvalid && pins.m_axis_tready) output_ = beat.last ? kEnded : kOpen;
    beat_waits_ = pins.m_axis_tvalid && !pins.m_axis_tready && !pins.zeroize_i;
    waiting_beat_ = beat;
    status_waits_ = pins.status_valid_o && !pins.status_ready_i;
    waiting_status_ = pins.status_code_o;
    if (pins.zeroize_i && busy_ && !pins.status_valid_o) zeroized_ = true;
    if (status_taken) *this = Monitor();
  }

 private:
  static constexpr uint16_t kReject = 0x0001, kZeroized = 0x0007;

  static void require(bool holds, const char* otherwise) {
    if (!holds) throw Fault{Fault::kProtocol, otherwise};
  }

  void check_output(Vtop& pins, const Beat& beat) const {
    if (beat_waits_) {
      require(pins.m_axis_tvalid, "m_axis_tvalid fell before its beat was taken");
      require(beat == waiting_beat_, "the output beat changed before it was taken");
    }
    if (!pins.m_axis_tvalid) {
      require(beat.data == Beat().data, "m_axis_tdata is not zero while m_axis_tvalid is low");
      return;
    }
    require(busy_, "output is offered with no job in flight");
    require(!zeroized_, "output is offered after zeroize_i");
    require(output_ != kEnded, "output is offered after tlast");
    for (size_t lane = 0; lane < kLanes; ++lane) {
      require(beat.keeps(lane) || !beat.data[lane], "an output byte with tkeep low is not zero");
    }
  }

  void check_status(Vtop& pins) const {
    if (status_waits_) {
      require(pins.status_valid_o, "status_valid_o fell before the status was taken");
      require(pins.status_code_o == waiting_status_, "the status changed before it was taken");
    }
    if (!pins.status_valid_o) {
      require(pins.status_code_o == kReject,
              "status_code_o is not REJECT while status_valid_o is low");
      return;
    }
    require(busy_, "a status is offered with no job in flight");
    if (zeroized_) {
      require(pins.status_code_o == kZeroized, "the status after zeroize_i is not ZEROIZED");
      return;
    }
    require(pins.status_code_o != kZeroized, "the status is ZEROIZED with no zeroize_i");
    require(input_ended_, "the status came before the input's tlast was taken");
    require(!pins.m_axis_tvalid && output_ != kOpen,
            "the status came before the output's tlast was taken");
  }

  bool busy_ = false, just_taken_ = false, input_ended_ = false, zeroized_ = false;
  enum { kNotBegun, kOpen, kEnded } output_ = kNotBegun;
  bool beat_waits_ = false, status_waits_ = false;
  Beat waiting_beat_;
  uint16_t waiting_status_ = 0;
};
