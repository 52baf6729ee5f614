// Serves the requests of sim/simulator.py until it closes the pipe.
// Arguments: the descriptors to read and to write, the power-up seed, the waveform's path.
#include "driver.h"

namespace {

enum Request : uint64_t { kJob, kIdle, kWaitReady, kDump };

// Runs `action` and answers with its fault, if any. After a fault the core is reset.
template <typename Action>
void attempt(Wire& wire, Driver& driver, Action action) {
  Fault fault;
  try {
    action();
  } catch (const Fault& caught) {
    fault = caught;
    driver.recover();
  }
  std::fflush(stdout);
  wire.put(fault.kind);
  wire.put(fault.text);
}

void serve_job(Wire& wire, Driver& driver) {
  const Bytes command = wire.bytes();
  const Packet input{wire.bytes(), wire.bytes(), wire.bytes()};
  const PrivateInput aside{wire.word(), wire.bytes(), wire.bytes()};
  const Bytes words = wire.bytes();
  Stimulus plan;
  if (command.size() != 16 || words.size() != sizeof plan) std::exit(EXIT_FAILURE);
  std::memcpy(&plan, words.data(), sizeof plan);

  Trace trace;
  attempt(wire, driver, [&] { driver.run(command, input, aside, plan, trace); });
  for (uint64_t word : {trace.status, trace.cycles, trace.waited, trace.beats_taken,
                        trace.interrupted, trace.timing}) {
    wire.put(word);
  }
  for (uint64_t count : trace.busy) wire.put(count);
  wire.put(trace.output.data);
  wire.put(trace.output.keep);
  wire.put(trace.output.last);
  const PrivateTrace& seen = trace.aside;
  for (uint64_t word : {seen.alert, seen.job, seen.seed_taken, seen.random_taken}) wire.put(word);
  wire.put(seen.secret);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5) return EXIT_FAILURE;
  Wire wire(std::atoi(argv[1]), std::atoi(argv[2]));
  Model model(std::atoi(argv[3]), argv[4]);
  Driver driver(model);
  try {
    driver.recover();
    for (uint64_t request; wire.next(request); wire.flush()) {
      if (request == kJob) {
        serve_job(wire, driver);
      } else if (request == kIdle) {
        const uint64_t cycles = wire.word(), zeroize = wire.word(), reset = wire.word();
        attempt(wire, driver, [&] { driver.idle(cycles, zeroize, reset); });
      } else if (request == kWaitReady) {
        const uint64_t limit = wire.word();
        uint64_t cycles = 0;
        attempt(wire, driver, [&] { cycles = driver.wait_ready(limit); });
        wire.put(cycles);
      } else {
        driver.idle(0, false, false);
        model.dump(wire);
      }
    }
  } catch (const Fault&) {
    return EXIT_FAILURE;  // the RTL stops even in reset, and has printed why
  }
  return EXIT_SUCCESS;
}
