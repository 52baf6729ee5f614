// Simulates a fixed and a random group of traces in lockstep, for leakage/lockstep.py.
// Arguments: the seed, the kind of masks, the groups (1 or 2), the threads, and the most cycles.
// Standard output gets a record for each cycle, one that starts with kDone, and then the results.
#include <barrier>
#include <cstdio>
#include <string>
#include <thread>

#include "driver.h"

namespace {

template <typename Items>
void put(const Items& items) {
  std::fwrite(items.data(), sizeof items[0], items.size(), stdout);
}

void put_list(const Nets& list) {
  put(std::array{static_cast<uint32_t>(list.size())});
  put(list);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 6) return 1;
  const uint64_t seed = std::stoull(argv[1]), most_cycles = std::stoull(argv[5]);
  const size_t count = std::stoul(argv[3]), threads = std::min<size_t>(count, std::stoul(argv[4]));
  Words words("circuit.bin"), rules("rules.bin");
  const Circuit circuit(words);
  Driver driver(words, seed, static_cast<Driver::Masks>(std::stoul(argv[2])));
  const Nets watched = words.list();
  Judge judge(rules, circuit);
  std::vector<Group> groups;
  groups.reserve(count);
  while (groups.size() < count) groups.emplace_back(circuit, seed);

  std::array<std::array<uint64_t, 4>, 2> sums{};
  const auto step = [&](size_t index) {
    groups[index].clock();
    driver.drive(groups[index], index);
    groups[index].settle();
    sums[index] = groups[index].toggles.take();
  };

  bool running = true;
  std::barrier<> meet(2);
  std::jthread helper;
  if (threads == 2) {
    helper = std::jthread([&] {
      while (meet.arrive_and_wait(), running) step(1), meet.arrive_and_wait();
    });
  }

  std::vector<uint8_t> levels(watched.size());
  const auto record = [&](uint64_t phase) {
    std::ranges::transform(watched, levels.begin(), [&](Net net) { return groups[0].first(net); });
    put(std::array{phase});
    put(sums);
    put(levels);
  };

  for (bool together = true; together && driver.phase != Driver::kDone && judge.cycle < most_cycles;
       ++judge.cycle) {
    driver.plan();
    if (threads == 2) {
      meet.arrive_and_wait();
      step(0);
      meet.arrive_and_wait();
    } else {
      for (size_t index = 0; index < count; ++index) step(index);
    }
    if (count == 2) judge.compare(groups[0], groups[1], driver.phase == Driver::kRunning);
    record(driver.phase);
    together = driver.observe(groups, judge);
  }
  running = false;
  if (threads == 2) meet.arrive_and_wait();

  record(Driver::kDone);
  for (const Nets& list : {Nets{driver.phase}, judge.events, judge.varied, judge.revealed}) put_list(list);
  for (const Job& job : driver.jobs) {
    for (const Nets& list : {job.status, job.outputs[0], job.outputs[1], job.out_keep, job.out_last}) put_list(list);
  }
  return std::fflush(stdout) != 0;
}
