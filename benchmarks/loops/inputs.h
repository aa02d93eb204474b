// Draws the sizes of calls, and makes their arrays.

#ifndef PLUCK_BENCHMARKS_LOOPS_INPUTS_H_
#define PLUCK_BENCHMARKS_LOOPS_INPUTS_H_

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>

#include "absl/types/span.h"
#include "pluck/types/tensor.h"

namespace pluck::benchmarks {

inline constexpr int64_t kKiB = 1 << 10;
inline constexpr int64_t kMiB = 1 << 20;

// A size is drawn so that each doubling within its range is equally likely.
struct Range {
  int64_t least;
  int64_t most;
};

struct Ranges {
  Range width = {1, 1024};
  Range table_bytes = {16 * kKiB, 512 * kMiB};
  Range picks = {16, 1'000'000};
  Range bag = {1, 100};
};

// Several sets of indices, one after another.
struct IndexSets {
  const void* Set(int64_t variant) const { return data + variant * set_bytes; }

  MLDataType type;
  const uint8_t* data;
  int64_t set_bytes;
  int64_t variants;
  std::string name;  // Such as "int32 zipf hot".
};

class Inputs {
 public:
  // The most bytes in an output, or in a scatter's updates.
  static constexpr int64_t kMostValueBytes = 128 * kMiB;

  static absl::StatusOr<Inputs> Make(const Ranges& ranges);

  // Starts a call, whose draws follow from the seed alone. The arrays of the
  // call before it are no longer valid.
  void Start(std::seed_seq& seed);

  const Ranges& ranges() const { return ranges_; }
  int64_t Below(int64_t limit);
  int64_t Within(Range range);
  int64_t OneOf(std::initializer_list<int64_t> choices) {
    return choices.begin()[Below(static_cast<int64_t>(choices.size()))];
  }

  // Room that starts at a cache line, or in half of the calls 16 bytes after
  // one, as a std::vector may.
  template <typename T>
  T* Array(int64_t count) {
    return reinterpret_cast<T*>(Take(count * static_cast<int64_t>(sizeof(T))));
  }

  // Whole numbers below 100, so that sums are exact however they are rounded.
  float* Floats(int64_t count);
  // The same, for up to Ranges::table_bytes. They are made only once, so a call
  // that changes them leaves them changed.
  float* Table() const;

  // Sets of `picks` indices below `limit`: uniform, Zipf or sorted. Between
  // them, hot sets pick about 1 MiB of rows, and cold sets up to 64 MiB.
  IndexSets Indices(int64_t picks, int64_t limit, int64_t row_bytes,
                    bool may_be_int32 = true);

 private:
  Inputs(const Ranges& ranges, Tensor table, Tensor arrays);

  uint8_t* Take(int64_t bytes);

  Ranges ranges_;
  Tensor table_;
  Tensor arrays_;
  std::mt19937_64 random_;
  int64_t used_ = 0;
  int64_t misalignment_ = 0;
};

template <typename T>
absl::Span<uint8_t> BytesOf(T* values, int64_t count) {
  return {reinterpret_cast<uint8_t*>(values), count * sizeof(T)};
}

}  // namespace pluck::benchmarks

#endif  // PLUCK_BENCHMARKS_LOOPS_INPUTS_H_
