// An element or a cluster with its memory, which serves the driver's pqs_sim.c until that hangs up.
// Options: --latency CYCLES, --stall PERCENT, --seed N, --log FILE.
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>
#include <verilated.h>

#include <cerrno>
#include <cstdio>
#include <map>

#include "memory.h"
#include "pqs_regs.h"
#include "pqs_sim_wire.h"

namespace {

// The order is that of pqs_sim_counter.
enum Counter { kCycles, kReads, kWrites, kInterrupts, kWorkCycles, kCounters };

class Board {
 public:
  Board(VerilatedContext& context, uint64_t latency, uint64_t stall, uint64_t seed)
      : context_(context), top_(&context), memory(top_, latency, stall, seed) {
    top_.zeroize = top_.aresetn = 0;
    top_.s_axil_awvalid = top_.s_axil_wvalid = top_.s_axil_arvalid = 0;
    top_.m_axi_rvalid = top_.m_axi_bvalid = 0;
    top_.s_axil_bready = top_.s_axil_rready = 1;
    top_.s_axil_wstrb = 0xF;
    top_.aclk = 0;
    top_.eval();
    top_.aclk = 1;
    top_.eval();
    top_.aresetn = 1;
    context_.assertOn(true);
  }

  ~Board() { top_.final(); }

  uint32_t read(uint64_t offset) {
    counters[kReads]++;
    top_.s_axil_araddr = offset & 0xFFF;
    top_.s_axil_arvalid = 1;
    until(top_.s_axil_arready);
    tick();
    top_.s_axil_arvalid = 0;
    until(top_.s_axil_rvalid);
    const uint32_t value = top_.s_axil_rdata;
    tick();
    return value;
  }

  void write(uint64_t offset, uint64_t value) {
    counters[kWrites]++;
    if (offset == PQS_REG_CONTROL || offset == PQS_REG_RING_TAIL) started_ = counters[kCycles];
    top_.s_axil_awaddr = offset & 0xFFF;
    top_.s_axil_wdata = static_cast<uint32_t>(value);
    top_.s_axil_awvalid = top_.s_axil_wvalid = 1;
    until(top_.s_axil_awready);
    tick();
    top_.s_axil_awvalid = top_.s_axil_wvalid = 0;
    until(top_.s_axil_bvalid);
    tick();
  }

  uint64_t wait(uint64_t most) {
    uint64_t cycles = 0;
    for (; cycles < most && !top_.irq; cycles++) tick();
    return cycles;
  }

 private:
  void until(const uint8_t& signal) {
    for (int waited = 0; !signal; waited++) {
      require(waited < 16, "a register access got no answer");
      tick();
    }
  }

  void tick() {
    const uint64_t now = counters[kCycles]++;
    const bool interrupted = top_.irq;
    memory.drive(now);
    top_.aclk = 0;
    top_.eval();
    memory.sample(now);
    top_.aclk = 1;
    top_.eval();
    require(!context_.gotError() && !context_.gotFinish(), "the RTL stopped the simulation");
    if (top_.irq && !interrupted) {
      require(memory.quiet(), "the interrupt came before the bus had finished");
      counters[kInterrupts]++;
      counters[kWorkCycles] = counters[kCycles] - started_;
    }
  }

  VerilatedContext& context_;
  Vtop top_;
  uint64_t started_ = 0;

 public:
  Memory memory;
  uint64_t counters[kCounters] = {};
};

struct HungUp {};

void transfer(void* data, size_t size, bool sending) {
  for (auto* next = static_cast<uint8_t*>(data); size;) {
    const ssize_t moved =
        sending ? send(PQS_WIRE_FD, next, size, MSG_NOSIGNAL) : recv(PQS_WIRE_FD, next, size, 0);
    if (moved < 0 && errno == EINTR) continue;
    require(moved >= 0 || (errno != EBADF && errno != ENOTSOCK), "start me through pqs_sim_open");
    if (moved <= 0) throw HungUp{};
    next += moved;
    size -= static_cast<size_t>(moved);
  }
}

void reply(uint64_t word) { transfer(&word, sizeof word, true); }

void serve(Board& board) {
  uint64_t request[3];
  transfer(request, sizeof request, false);
  const auto [kind, first, second] = request;
  switch (kind) {
    case PQS_WIRE_HELLO:
      require(first == PQS_WIRE_VERSION, "the driver is of another release");
      board.memory.allocate(second);
      return reply(kBase);
    case PQS_WIRE_READ: return reply(board.read(first));
    case PQS_WIRE_WRITE: return board.write(first, second);
    case PQS_WIRE_WAIT: return reply(board.wait(first));
    case PQS_WIRE_COUNT: return reply(first < kCounters ? board.counters[first] : 0);
    default:
      uint8_t* bytes = board.memory.at(first, second);
      require(bytes && (kind == PQS_WIRE_LOAD || kind == PQS_WIRE_STORE), "a request is malformed");
      return transfer(bytes, second, kind == PQS_WIRE_LOAD);
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    std::map<std::string, std::string> options{
        {"--latency", "10"}, {"--stall", "0"}, {"--seed", "0"}, {"--log", ""}};
    for (int i = 1; i < argc; i += 2) {
      require(options.count(argv[i]) && i + 1 < argc,
              "the options are --latency CYCLES, --stall PERCENT, --seed N and --log FILE");
      options[argv[i]] = argv[i + 1];
    }
    if (const int log = open(options["--log"].c_str(), O_WRONLY | O_APPEND); log >= 0) dup2(log, 2);
    dup2(2, 1);  // what the RTL prints must not mix with the application's output
    const uint64_t seed = std::stoull(options["--seed"]), stall = std::stoull(options["--stall"]);
    require(stall < 100, "a stall is 0 to 99 percent");

    VerilatedContext context;
    context.randReset(2);
    context.randSeed(static_cast<int>(seed % 0x7FFFFFFF) + 1);
    context.fatalOnError(false);
    context.threads(1);
    context.assertOn(false);
    Board board(context, std::stoull(options["--latency"]), stall, seed);
    for (;;) serve(board);
  } catch (const HungUp&) {
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::fprintf(stderr, "simulator: %s\n", error.what());
    return EXIT_FAILURE;
  }
}
