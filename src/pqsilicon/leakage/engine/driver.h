// Runs jobs through the job interface in all traces at once: reset, the jobs, and then a wipe.
#pragma once

#include <span>

#include "judge.h"

struct Pins {
  explicit Pins(Words& w)
      : rst_n(w.word()), zeroize(w.word()), cmd_valid(w.word()), in_valid(w.word()),
        in_last(w.word()), out_ready(w.word()), status_ready(w.word()), cmd_ready(w.word()),
        in_ready(w.word()), out_valid(w.word()), out_last(w.word()), status_valid(w.word()),
        command(w.list()), in_data(w.list()), in_share(w.list()), in_keep(w.list()),
        out_data(w.list()), out_share(w.list()), out_keep(w.list()), status(w.list()),
        masks(w.list()), high(w.list()) {}

  Net rst_n, zeroize, cmd_valid, in_valid, in_last, out_ready, status_ready;
  Net cmd_ready, in_ready, out_valid, out_last, status_valid;
  Nets command, in_data, in_share, in_keep, out_data, out_share, out_keep, status, masks, high;
};

// A word for each bit. Bit 1 of a word of `data` marks a secret.
struct Job {
  explicit Job(Words& w) : command(w.list()), data(w.list()), keep(w.list()) {}

  Nets command, data, keep;
  Nets status, out_data, out_keep, out_last;
};

class Driver {
 public:
  enum Phase : uint32_t { kReset, kCommand, kRunning, kZeroize, kWiping, kDone };
  enum Masks : uint32_t { kZero, kAlike, kFresh };

  // `secrets` holds a row for each secret bit of the random group, in the order of the beats.
  Driver(Words& w, uint64_t seed, Masks masks, const char* secrets)
      : pins_(w), jobs(several<Job>(w)), stall_(w.word()), zeroize_at_(w.word()), masks_(masks),
        stalls_(seed + 1), sources_{Random(seed + 2), Random(seed + 3)},
        secrets_(secrets, std::ios::binary) {
    secrets_.exceptions(std::ios::failbit | std::ios::badbit);
  }

  Phase phase = kReset;

  // Decides the inputs of the next cycle.
  void plan() {
    const bool was_offering = offering_, pause = stalls();
    const bool more = phase == kRunning && beat_ < beats();
    offering_ = more && ((offering_ && !taken_) || !pause);
    new_beat_ = taken_ || offering_ != was_offering;
    taken_ = false;
    accepting_ = !stalls();
  }

  // The two groups may do this at the same time.
  void drive(Group& group, bool random) {
    group.set(pins_.rst_n, phase != kReset);
    group.set(pins_.zeroize, phase == kZeroize);
    group.set(pins_.cmd_valid, phase == kCommand);
    group.set(pins_.out_ready, accepting_);
    group.set(pins_.status_ready, true);
    group.set(pins_.in_valid, offering_);
    group.set(pins_.in_last, offering_ && beat_ + 1 == beats());
    for (Net net : pins_.high) group.set(net, true);
    for (Net net : pins_.masks) group.set(net, mask(random));
    const Job& job = jobs[job_];
    for (size_t bit = 0; bit < pins_.command.size(); ++bit) {
      group.set(pins_.command[bit], phase == kCommand && job.command[bit]);
    }
    if (!new_beat_) return;
    const size_t lanes = pins_.in_keep.size();
    for (size_t lane = 0; lane < lanes; ++lane) {
      group.set(pins_.in_keep[lane], offering_ && job.keep[beat_ * lanes + lane]);
    }
    for (size_t bit = 0; bit < 8 * lanes; ++bit) {
      const uint32_t entry = offering_ ? job.data[beat_ * 8 * lanes + bit] : 0;
      Row value = kLevels[entry & 1];
      if (random && entry >> 1) secrets_.read(reinterpret_cast<char*>(&value), sizeof value);
      if (!pins_.in_share.empty()) {
        const Row share = entry >> 1 ? mask(random) : kLevels[0];
        group.set(pins_.in_share[bit], share);
        value = value ^ share;
      }
      group.set(pins_.in_data[bit], value);
    }
  }

  // Follows the handshakes. False if the traces no longer agree on them.
  bool observe(std::span<const Group> groups, Judge& judge) {
    const Group& fixed = groups[0];
    const Net handshakes[] = {pins_.cmd_ready, pins_.in_ready, pins_.out_valid, pins_.out_last,
                              pins_.status_valid};
    for (std::span<const Net> nets : {std::span<const Net>(handshakes), {pins_.out_keep}, {pins_.status}}) {
      for (Net net : nets) {
        if (!fixed.mixed(net) && fixed.high(net) == groups.back().high(net)) continue;
        judge.note(kDiverged, net, fixed.high(net), groups.back().high(net));
        return false;
      }
    }
    if (phase == kReset) {
      phase = kCommand;
    } else if (phase == kCommand) {
      if (fixed.first(pins_.cmd_ready)) phase = kRunning, beat_ = age_ = 0;
    } else if (phase == kRunning) {
      follow_job(fixed, judge);
    } else if (phase == kZeroize) {
      phase = kWiping;
    } else if (fixed.first(pins_.cmd_ready)) {
      phase = kDone;
    }
    if (phase == kRunning && ++age_ == zeroize_at_ && job_ + 1 == jobs.size()) phase = kZeroize;
    return true;
  }

 private:
  void follow_job(const Group& fixed, Judge& judge) {
    Job& job = jobs[job_];
    taken_ = offering_ && fixed.first(pins_.in_ready);
    beat_ += taken_;
    if (accepting_ && fixed.first(pins_.out_valid)) {
      for (size_t bit = 0; bit < pins_.out_data.size(); ++bit) {
        const Net net = pins_.out_data[bit];
        const Row value = fixed.row(net) ^ fixed.row(pins_.out_share.empty() ? 0 : pins_.out_share[bit]);
        job.out_data.push_back(value.word[0] & 1);
        if (!(value ^ kLevels[job.out_data.back()]).empty()) judge.note(kOtherResult, net);
      }
      for (Net net : pins_.out_keep) job.out_keep.push_back(fixed.first(net));
      job.out_last.push_back(fixed.first(pins_.out_last));
    }
    if (fixed.first(pins_.status_valid)) {
      for (Net net : pins_.status) job.status.push_back(fixed.first(net));
      phase = job_ + 1 < jobs.size() ? kCommand : kZeroize;
      job_ += phase == kCommand;
    }
  }

  size_t beats() const { return jobs[job_].keep.size() / pins_.in_keep.size(); }
  bool stalls() { return stalls_.next() % 100 < stall_; }

  Row mask(bool random) {
    Random& source = sources_[random];
    return masks_ == kFresh ? source.row() : kLevels[masks_ == kAlike && source.next() & 1];
  }

  Pins pins_;

 public:
  std::vector<Job> jobs;

 private:
  uint32_t stall_, zeroize_at_;
  Masks masks_;
  Random stalls_, sources_[2];
  std::ifstream secrets_;
  size_t job_ = 0, beat_ = 0, age_ = 0;
  bool offering_ = false, taken_ = false, new_beat_ = false, accepting_ = false;
};
