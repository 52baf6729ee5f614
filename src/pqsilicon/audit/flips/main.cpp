// Serves audit/flipper.py: runs a scene, which is a few jobs in a row, once as it should go, and then
// again and again with one bit flipped. The streams never stall. Arguments: as sim/harness/main.cpp.
//
// The sound run leaves a checkpoint every kStride cycles. A trial starts from the one before its
// flip, and is over as soon as it meets a later one again, or its outcome is known.
#include <unordered_set>

#include "driver.h"
#include "state.h"

namespace {

enum Request : uint64_t { kScene, kFlips };

// The numbers are those of flipper.Effect. Where several apply, the highest counts.
enum Effect : uint8_t {
  kNoRegister, kHarmless, kHung, kRefused, kDetected, kWrong, kKeyShown, kSeedShown, kForged
};

constexpr uint64_t kStride = 64, kOk = 0x0000, kAccept = 0x7BA5;
constexpr uint64_t kAfterStatus = 4;   // cycles in which an alert still counts for a job
constexpr uint64_t kAfterAlert = 32;   // cycles for which the ports are still watched
constexpr uint64_t kPatience = 50000;  // beyond four times the sound run's cycles

struct Job {
  Bytes command;
  Packet input;
  PrivateInput aside;
  // Of the sound run. The last four are cycles.
  uint64_t status = kNever, digest = 0;
  uint64_t seed_moved = kNever, last_input = kNever, first_output = kNever, ended = kNever;
};

// All that the core's surroundings remember.
struct Host {
  uint64_t cycle = 0, job = 0, started = 0, beat = 0, seed_taken = 0, random_taken = 0, digest = 0;
  bool operator==(const Host&) const = default;
};

struct Checkpoint {
  Host host;
  Bytes state;
};

template <typename Word>
Word word_at(const uint8_t* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

template <typename Pins>
uint64_t secret_port(Pins& pins) {
  if constexpr (HasPrivatePort<Pins>) {
    return pins.private_secret_data_o;
  } else {
    return 0;
  }
}

class Stage {
 public:
  explicit Stage(Model& model) : model_(model), pins_(model.pins()), state_(pins_) {
    Driver driver(model);
    driver.recover();
    driver.wait_ready(1000000);
    model.enable_assertions(false);
    ready_ = state_.save();
  }

  void list_variables(Wire& wire) const {
    wire.put(state_.variables().size());
    for (const State::Variable& each : state_.variables()) {
      wire.put(each.name);
      wire.put(each.size / each.word_size * each.word_bits);
      wire.put(each.is_memory);
    }
  }

  void rehearse(Wire& wire) {
    jobs_.resize(wire.word());
    for (Job& job : jobs_) {
      job = {wire.bytes(), {wire.bytes(), wire.bytes(), wire.bytes()},
             {wire.word(), wire.bytes(), wire.bytes()}};
    }
    const Bytes seed = wire.bytes(), key = wire.bytes();
    const uint64_t limit = wire.word();
    seed_.clear(), key_.clear(), checkpoints_.clear();
    for (size_t at = 0; at + 4 <= seed.size(); at += 4) seed_.insert(word_at<uint32_t>(&seed[at]));
    for (size_t at = 0; at + 8 <= key.size(); at += 8) key_.insert(word_at<uint64_t>(&key[at]));

    restore({{}, ready_});
    while (host_.job < jobs_.size() && host_.cycle < limit) {
      if (host_.cycle % kStride == 0) checkpoints_.push_back({host_, state_.save()});
      Job& job = jobs_[host_.job];
      const Host before = host_;
      if (job.seed_moved == kNever && host_.started && holds(seed)) job.seed_moved = host_.cycle;
      const Seen seen = step();
      if (host_.beat > before.beat) job.last_input = before.cycle;
      if (seen.output && job.first_output == kNever) job.first_output = before.cycle;
      if (seen.status != kNever) job.status = seen.status, job.digest = seen.digest, job.ended = before.cycle;
    }
    cycles_ = host_.cycle;
    wire.put(effect_);
    for (const Job& job : jobs_) {
      for (uint64_t word : {job.status, job.seed_moved, job.last_input, job.first_output, job.ended}) {
        wire.put(word);
      }
    }
  }

  // Each flip is a cycle, a variable and a bit. Flips of one cycle should come together.
  void run_flips(Wire& wire) {
    const Bytes flips = wire.bytes();
    const uint64_t before = simulated_;
    Bytes effects;
    Checkpoint start{{kNever}, {}};
    for (size_t at = 0; at + 24 <= flips.size(); at += 24) {
      const auto [cycle, variable, bit] = word_at<std::array<uint64_t, 3>>(&flips[at]);
      if (start.host.cycle == cycle) {
        restore(start);
      } else {
        restore(checkpoints_.at(cycle / kStride));
        while (host_.cycle < cycle) step();
        start = {host_, state_.save()};
      }
      effects.push_back(state_.flip(variable, bit) ? follow() : kNoRegister);
    }
    wire.put(effects);
    wire.put(simulated_ - before);
  }

 private:
  struct Seen {
    uint64_t status = kNever, digest = 0;
    bool output = false;
  };

  void restore(const Checkpoint& checkpoint) {
    host_ = checkpoint.host, effect_ = kHarmless;
    state_.restore(checkpoint.state);
  }

  void note(Effect effect) { effect_ = std::max(effect_, effect); }

  bool holds(const Bytes& seed) const {
    return seed.size() >= 8 && std::ranges::any_of(state_.variables(), [&](const auto& each) {
      return each.size == 8 && !std::memcmp(each.bytes, seed.data(), 8);
    });
  }

  Effect follow() {
    Bytes last;
    uint64_t end = 4 * cycles_ + kPatience;
    bool decided = false;
    while (host_.cycle < end) {
      if (host_.cycle % kStride == 0 && !decided) {
        const size_t index = host_.cycle / kStride;
        if (index < checkpoints_.size() && host_ == checkpoints_[index].host &&
            state_.equals(checkpoints_[index].state)) {
          return effect_;
        }
        if (index % 8 == 0) last = state_.save();
        if (index % 8 == 1 && !last.empty() && state_.equals(last)) break;
      }
      const uint64_t number = host_.job;
      const Seen seen = step();
      if (decided) continue;
      if (seen.status != kNever) {
        const Job& job = jobs_[number];
        const bool differs = seen.status != job.status || seen.digest != job.digest;
        const bool good = seen.status == kOk || seen.status == kAccept;
        if (differs) note(good ? kWrong : kRefused);
        if (seen.status == kAccept && job.status != kAccept) note(kForged);
        if (differs || host_.job == jobs_.size()) decided = true, end = host_.cycle + kAfterStatus;
      }
      if (alert_) end = std::min(end, host_.cycle + kAfterAlert);
    }
    if (!decided) note(kHung);
    return effect_;
  }

  // One cycle. After the last job the inputs rest.
  Seen step() {
    const bool live = host_.job < jobs_.size();
    const Job& job = jobs_[live ? host_.job : 0];
    const bool offers = live && host_.started && host_.beat < job.input.last.size();
    pins_.cmd_valid_i = live && !host_.started;
    std::memcpy(bytes_of(pins_.cmd_data_i), job.command.data(), 16);
    pins_.s_axis_tvalid = offers;
    const size_t beat = offers ? host_.beat : 0;
    Beat given;
    for (size_t lane = 0; offers && lane < kLanes; ++lane) {
      given.data[lane] = job.input.data[beat * kLanes + lane];
      given.keep[lane / 8] |= static_cast<uint8_t>(job.input.keep[beat * kLanes + lane] << lane % 8);
    }
    std::memcpy(bytes_of(pins_.s_axis_tdata), given.data.data(), given.data.size());
    std::memcpy(bytes_of(pins_.s_axis_tkeep), given.keep.data(), given.keep.size());
    pins_.s_axis_tlast = offers && job.input.last[beat];
    pins_.m_axis_tready = pins_.status_ready_i = 1;
    PrivateTrace aside{.seed_taken = host_.seed_taken, .random_taken = host_.random_taken, .secret = {}};
    drive_private_port(pins_, job.aside, aside, 0, 0);
    model_.settle();

    observe_private_port(pins_, aside);
    host_.seed_taken = aside.seed_taken, host_.random_taken = aside.random_taken;
    if ((alert_ = aside.alert)) note(kDetected);
    const Beat out = output_beat(pins_);
    uint64_t secret = secret_port(pins_);
    watch(out.data.data(), out.data.size());
    watch(bytes_of(secret), sizeof secret);

    Seen seen{.output = pins_.m_axis_tvalid || !aside.secret.empty()};
    if (pins_.m_axis_tvalid) digest(out.data), digest(out.keep), digest(std::array{out.last});
    digest(aside.secret);
    if (pins_.cmd_valid_i && pins_.cmd_ready_o) host_.started = 1;
    if (offers && pins_.s_axis_tready) ++host_.beat;
    if (live && pins_.status_valid_o) {
      seen.status = pins_.status_code_o, seen.digest = host_.digest;
      host_ = {.cycle = host_.cycle, .job = host_.job + 1};
    }
    model_.rising_edge();
    ++host_.cycle, ++simulated_;
    return seen;
  }

  void digest(const auto& bytes) {
    for (uint8_t byte : bytes) host_.digest = (host_.digest ^ byte) * 0x100000001B3 + 1;
  }

  // Valid or not. Half a word of the seed is enough, so that the flip itself cannot hide it.
  void watch(const uint8_t* bytes, size_t size) {
    for (size_t at = 0; at + 4 <= size; at += 4) {
      const auto half = word_at<uint32_t>(bytes + at);
      if (half && seed_.contains(half)) note(kSeedShown);
      if (half && at + 8 <= size && key_.contains(word_at<uint64_t>(bytes + at))) note(kKeyShown);
    }
  }

  Model& model_;
  Vtop& pins_;
  State state_;
  Bytes ready_;
  std::vector<Job> jobs_;
  std::unordered_set<uint32_t> seed_;
  std::unordered_set<uint64_t> key_;
  std::vector<Checkpoint> checkpoints_;
  uint64_t cycles_ = 0, simulated_ = 0;
  Host host_;
  Effect effect_ = kHarmless;
  bool alert_ = false;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5) return EXIT_FAILURE;
  Wire wire(std::atoi(argv[1]), std::atoi(argv[2]));
  Model model(std::atoi(argv[3]), argv[4]);
  try {
    Stage stage(model);
    stage.list_variables(wire);
    wire.flush();
    for (uint64_t request; wire.next(request); wire.flush()) {
      request == kScene ? stage.rehearse(wire) : stage.run_flips(wire);
    }
  } catch (const Fault& fault) {
    std::fprintf(stderr, "%%Error: %s\n", fault.text.c_str());
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
