// The messages between sim/simulator.py and the harness: little-endian 64-bit words, and byte
// strings that start with their length. The two ends ship together, so there is no version.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

using Bytes = std::vector<uint8_t>;

class Wire {
 public:
  Wire(int in_fd, int out_fd) : in_(fdopen(in_fd, "rb")), out_(fdopen(out_fd, "wb")) {
    if (!in_ || !out_) std::exit(EXIT_FAILURE);
  }

  // False when Python has closed its end.
  bool next(uint64_t& request) { return std::fread(&request, sizeof request, 1, in_) == 1; }

  uint64_t word() {
    uint64_t value;
    read(&value, sizeof value);
    return value;
  }

  Bytes bytes() {
    Bytes value(word());
    read(value.data(), value.size());
    return value;
  }

  void put(uint64_t value) { std::fwrite(&value, sizeof value, 1, out_); }
  void put(const Bytes& value) { put(value.data(), value.size()); }
  void put(const std::string& value) { put(value.data(), value.size()); }
  void put(const void* data, size_t size) {
    put(size);
    if (size) std::fwrite(data, 1, size, out_);
  }

  void flush() {
    if (std::fflush(out_)) std::exit(EXIT_FAILURE);
  }

 private:
  void read(void* data, size_t size) {
    if (size && std::fread(data, size, 1, in_) != 1) std::exit(EXIT_FAILURE);
  }

  FILE* in_;
  FILE* out_;
};
