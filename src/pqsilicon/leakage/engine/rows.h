// A net's value in all the traces of one group, and the count of each trace's toggles.
//
// The loops over a row are plain C++ of a fixed length, which compilers vectorise.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

constexpr size_t kWords = PQS_WORDS;
constexpr uint32_t kTraces = 64 * kWords;

struct alignas(64) Row {
  uint64_t word[kWords];

  template <typename Make>
  static Row of(Make make) {
    Row row;
    for (size_t at = 0; at < kWords; ++at) row.word[at] = make(at);
    return row;
  }

  bool empty() const {
    uint64_t any = 0;
    for (uint64_t each : word) any |= each;
    return !any;
  }

  // Takes the traces of `where` from `other`.
  void blend(const Row& where, const Row& other) {
    *this = of([&](size_t at) { return word[at] ^ ((word[at] ^ other.word[at]) & where.word[at]); });
  }
};

inline Row operator&(const Row& a, const Row& b) {
  return Row::of([&](size_t at) { return a.word[at] & b.word[at]; });
}

inline Row operator^(const Row& a, const Row& b) {
  return Row::of([&](size_t at) { return a.word[at] ^ b.word[at]; });
}

inline const Row kLevels[2] = {{}, Row::of([](size_t) { return ~uint64_t{0}; })};

inline uint64_t ones(uint64_t word) { return static_cast<uint64_t>(std::popcount(word)); }

// SplitMix64. A linear generator's masks could cancel each other.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) { state_ = next(); }

  uint64_t next() {
    uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
  }

  Row row() {
    return Row::of([&](size_t) { return next(); });
  }

 private:
  uint64_t state_;
};

// Adds rows up for each trace, with one carry-save addition for each row on average.
class Toggles {
 public:
  void add_everywhere() { ++common_; }

  void add(Row row) {
    size_t level = 0;
    for (; rows_ >> level & 1; ++level) {
      for (size_t at = 0; at < kWords; ++at) {
        const uint64_t a = sum_[level].word[at], b = waiting_[level].word[at], c = row.word[at];
        sum_[level].word[at] = a ^ b ^ c;
        row.word[at] = (a & b) | (c & (a ^ b));
      }
    }
    waiting_[level] = row;
    ++rows_;
  }

  // For each half of the traces, the sum of the counts and of their squares. Then it starts again.
  std::array<uint64_t, 4> take() {
    const size_t levels = static_cast<size_t>(std::bit_width(rows_));
    Row carry{};
    for (size_t level = 0; level < levels; ++level) {
      const Row a = sum_[level], &b = rows_ >> level & 1 ? waiting_[level] : kLevels[0];
      sum_[level] = a ^ b ^ carry;
      carry = (a & b) ^ (carry & (a ^ b));
    }
    std::array<uint64_t, 4> sums{};
    for (size_t half = 0; half < 2; ++half) {
      uint64_t plain = 0, squares = 0;
      for (size_t i = 0; i < levels; ++i) {
        plain += both(i, i, half) << i;
        for (size_t j = 0; j < levels; ++j) squares += both(i, j, half) << (i + j);
      }
      sums[2 * half] = plain + common_ * (kTraces / 2);
      sums[2 * half + 1] = squares + 2 * common_ * plain + common_ * common_ * (kTraces / 2);
    }
    for (size_t level = 0; level < levels; ++level) sum_[level] = {};
    rows_ = common_ = 0;
    return sums;
  }

 private:
  uint64_t both(size_t i, size_t j, size_t half) const {
    uint64_t count = 0;
    for (size_t at = half * kWords / 2; at < (half + 1) * kWords / 2; ++at) {
      count += ones(sum_[i].word[at] & sum_[j].word[at]);
    }
    return count;
  }

  Row sum_[32]{}, waiting_[32]{};
  uint64_t rows_ = 0, common_ = 0;
};
