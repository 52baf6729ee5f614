// The other end of the private port (docs/vault.md). For a core that has none it does nothing.
#pragma once

#include "model.h"

// What one job is offered. The port is tied off unless `present` names a channel.
struct PrivateInput {
  uint64_t present = 0;
  Bytes seed, random;
};

struct PrivateTrace {
  uint64_t alert = 0, job = 0, seed_taken = 0, random_taken = 0;
  Bytes secret;
};

template <typename Pins>
concept HasPrivatePort = requires(Pins pins) { pins.private_present_i; };

template <typename Pins>
void tie_off_private_port(Pins& pins) {
  if constexpr (HasPrivatePort<Pins>) {
    pins.private_present_i = pins.private_seed_valid_i = pins.private_random_valid_i = 0;
    pins.private_seed_data_i = pins.private_random_data_i = 0;
    pins.private_secret_ready_i = 0;
  }
}

// `pauses` says for each channel whether it stalls in this cycle. A source shows `junk` meanwhile.
template <typename Pins>
void drive_private_port(Pins& pins, const PrivateInput& input, const PrivateTrace& trace,
                        unsigned pauses, uint64_t junk) {
  if constexpr (HasPrivatePort<Pins>) {
    const auto offer = [junk](const Bytes& bytes, uint64_t at, bool pause, auto& valid, auto& data) {
      valid = at + sizeof data <= bytes.size() && !pause;
      data = junk;
      if (valid) std::memcpy(&data, bytes.data() + at, sizeof data);
    };
    pins.private_present_i = input.present & 7;
    offer(input.seed, trace.seed_taken, pauses & 1, pins.private_seed_valid_i,
          pins.private_seed_data_i);
    offer(input.random, trace.random_taken, pauses & 2, pins.private_random_valid_i,
          pins.private_random_data_i);
    pins.private_secret_ready_i = !(pauses & 4);
  }
}

// Call with the pins as they stand just before the rising edge.
template <typename Pins>
void observe_private_port(Pins& pins, PrivateTrace& trace) {
  if constexpr (HasPrivatePort<Pins>) {
    if (pins.private_seed_valid_i && pins.private_seed_ready_o) trace.seed_taken += 8;
    if (pins.private_random_valid_i && pins.private_random_ready_o) trace.random_taken += 8;
    if (pins.private_secret_valid_o && pins.private_secret_ready_i) {
      const uint8_t* word = bytes_of(pins.private_secret_data_o);
      trace.secret.insert(trace.secret.end(), word, word + 8);
    }
    if (pins.private_seed_ready_o || pins.private_random_ready_o || pins.private_secret_valid_o) {
      trace.job = pins.private_job_o;
    }
    trace.alert = pins.alert_o;
  }
}

template <typename Pins>
bool secret_port_is_silent(Pins& pins) {
  if constexpr (HasPrivatePort<Pins>) {
    return pins.private_secret_valid_o || !pins.private_secret_data_o;
  } else {
    return true;
  }
}
