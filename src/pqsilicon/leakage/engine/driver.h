// Runs jobs through the job interface in all traces at once: reset, the jobs, and then a wipe.
#pragma once

#include <span>
#include <string>

#include "judge.h"

// A stream of words. A core that lacks it, or its second share, has no nets there.
struct Channel {
  explicit Channel(Words& w) : valid(w.list()), ready(w.list()), data(w.list()), share(w.list()) {}

  Nets valid, ready, data, share;
};

// The first input and the first output are the job interface's, and the others the private port's.
struct Pins {
  explicit Pins(Words& w)
      : rst_n(w.word()), zeroize(w.word()), cmd_valid(w.word()), in_last(w.word()),
        status_ready(w.word()), cmd_ready(w.word()), out_last(w.word()), status_valid(w.word()),
        command(w.list()), in_keep(w.list()), out_keep(w.list()), status(w.list()), masks(w.list()),
        high(w.list()), inputs{Channel(w), Channel(w), Channel(w)}, outputs{Channel(w), Channel(w)} {}

  Net rst_n, zeroize, cmd_valid, in_last, status_ready, cmd_ready, out_last, status_valid;
  Nets command, in_keep, out_keep, status, masks, high;
  std::array<Channel, 3> inputs;
  std::array<Channel, 2> outputs;
};

// A word for each bit. Bit 1 of a word of `inputs` marks a secret.
struct Job {
  explicit Job(Words& w) : command(w.list()), keep(w.list()), inputs{w.list(), w.list(), w.list()} {}

  Nets command, keep;
  std::array<Nets, 3> inputs;
  std::array<Nets, 2> outputs;
  Nets status, out_keep, out_last;
};

class Driver {
 public:
  enum Phase : uint32_t { kReset, kCommand, kRunning, kZeroize, kWiping, kDone };
  enum Masks : uint32_t { kZero, kAlike, kFresh };

  Driver(Words& w, uint64_t seed, Masks masks)
      : pins_(w), jobs(several<Job>(w)), stall_(w.word()), zeroize_at_(w.word()), masks_(masks),
        stalls_(seed + 1), sources_{Random(seed + 2), Random(seed + 3)} {
    for (size_t n = 0; n < feeds_.size(); ++n) {
      feeds_[n].secrets.exceptions(std::ios::failbit | std::ios::badbit);
      feeds_[n].secrets.open("secrets" + std::to_string(n) + ".bin", std::ios::binary);
    }
  }

  Phase phase = kReset;

  // Decides the inputs of the next cycle.
  void plan() {
    const bool pause = stalls();
    for (size_t n = 0; n < feeds_.size(); ++n) {
      Feed& feed = feeds_[n];
      const bool was_offering = feed.offering;
      feed.offering = phase == kRunning && left(n) && ((feed.offering && !feed.taken) || !pause);
      feed.changes = feed.taken || feed.offering != was_offering;
      feed.taken = false;
    }
    accepting_ = !stalls();
  }

  // The two groups may do this at the same time.
  void drive(Group& group, bool random) {
    group.set(pins_.rst_n, phase != kReset);
    group.set(pins_.zeroize, phase == kZeroize);
    group.set(pins_.cmd_valid, phase == kCommand);
    for (const Channel& output : pins_.outputs) for (Net net : output.ready) group.set(net, accepting_);
    group.set(pins_.status_ready, true);
    const Feed& bus = feeds_[0];
    group.set(pins_.in_last, bus.offering && left(0) == 1);
    for (Net net : pins_.high) group.set(net, true);
    for (Net net : pins_.masks) group.set(net, mask(random));
    const Job& job = jobs[job_];
    for (size_t bit = 0; bit < pins_.command.size(); ++bit) {
      group.set(pins_.command[bit], phase == kCommand && job.command[bit]);
    }
    const size_t lanes = pins_.in_keep.size();
    for (size_t lane = 0; lane < lanes; ++lane) {
      group.set(pins_.in_keep[lane], bus.offering && job.keep[bus.beat * lanes + lane]);
    }
    for (size_t n = 0; n < feeds_.size(); ++n) offer(group, random, pins_.inputs[n], feeds_[n], job.inputs[n]);
  }

  // Follows the handshakes. False if the traces no longer agree on them.
  bool observe(std::span<const Group> groups, Judge& judge) {
    const Group& fixed = groups[0];
    Nets handshakes{pins_.cmd_ready, pins_.out_last, pins_.status_valid};
    const auto add = [&](const Nets& nets) { handshakes.insert(handshakes.end(), nets.begin(), nets.end()); };
    for (const Channel& input : pins_.inputs) add(input.ready);
    for (const Channel& output : pins_.outputs) add(output.valid);
    add(pins_.out_keep);
    add(pins_.status);
    for (Net net : handshakes) {
      if (!fixed.mixed(net) && fixed.high(net) == groups.back().high(net)) continue;
      judge.note(kDiverged, net, fixed.high(net), groups.back().high(net));
      return false;
    }
    if (phase == kReset) {
      phase = kCommand;
    } else if (phase == kCommand) {
      if (fixed.first(pins_.cmd_ready)) phase = kRunning, age_ = 0;
      for (Feed& feed : feeds_) feed.beat = 0;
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
  // `secrets` holds a row for each secret bit of the random group, in the order of the beats.
  struct Feed {
    std::ifstream secrets;
    size_t beat = 0;
    bool offering = false, taken = false, changes = false;
  };

  void offer(Group& group, bool random, const Channel& channel, Feed& feed, const Nets& bits) {
    for (Net net : channel.valid) group.set(net, feed.offering);
    for (size_t bit = 0; feed.changes && bit < channel.data.size(); ++bit) {
      const uint32_t entry = feed.offering ? bits[feed.beat * channel.data.size() + bit] : 0;
      Row value = kLevels[entry & 1];
      if (random && entry >> 1) feed.secrets.read(reinterpret_cast<char*>(&value), sizeof value);
      if (!channel.share.empty()) {
        const Row share = entry >> 1 ? mask(random) : kLevels[0];
        group.set(channel.share[bit], share);
        value = value ^ share;
      }
      group.set(channel.data[bit], value);
    }
  }

  void follow_job(const Group& fixed, Judge& judge) {
    Job& job = jobs[job_];
    for (size_t n = 0; n < feeds_.size(); ++n) {
      feeds_[n].taken = feeds_[n].offering && fixed.first(pins_.inputs[n].ready[0]);
      feeds_[n].beat += feeds_[n].taken;
    }
    for (size_t n = 0; n < job.outputs.size(); ++n) {
      const Channel& output = pins_.outputs[n];
      if (!accepting_ || output.valid.empty() || !fixed.first(output.valid[0])) continue;
      for (size_t bit = 0; bit < output.data.size(); ++bit) {
        const Row value = fixed.row(output.data[bit]) ^ fixed.row(output.share.empty() ? 0 : output.share[bit]);
        job.outputs[n].push_back(value.word[0] & 1);
        if (!(value ^ kLevels[value.word[0] & 1]).empty()) judge.note(kOtherResult, output.data[bit]);
      }
      if (n) continue;
      for (Net net : pins_.out_keep) job.out_keep.push_back(fixed.first(net));
      job.out_last.push_back(fixed.first(pins_.out_last));
    }
    if (fixed.first(pins_.status_valid)) {
      for (Net net : pins_.status) job.status.push_back(fixed.first(net));
      phase = job_ + 1 < jobs.size() ? kCommand : kZeroize;
      job_ += phase == kCommand;
    }
  }

  // The beats that an input has still to take.
  size_t left(size_t n) const {
    const size_t bits = jobs[job_].inputs[n].size();
    return bits ? bits / pins_.inputs[n].data.size() - feeds_[n].beat : 0;
  }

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
  std::array<Feed, 3> feeds_;
  size_t job_ = 0, age_ = 0;
  bool accepting_ = false;
};
