// Turns a string of bytes into test inputs. RapidCheck, libFuzzer and a seeded
// loop all supply the bytes; fewer and smaller bytes give a simpler case.

#ifndef PLUCK_TESTS_SUPPORT_DRAW_H_
#define PLUCK_TESTS_SUPPORT_DRAW_H_

#include <cstdint>
#include <initializer_list>
#include <random>

#include "absl/types/span.h"
#include "pluck/dispatch/tuning.h"
#include "pluck/tests/support/array.h"
#include "pluck/tests/support/placed.h"

namespace pluck::testing {

class Draw {
 public:
  explicit Draw(absl::Span<const uint8_t> bytes)
      : bytes_(bytes), bulk_(1 + Below(65536)) {}

  int64_t Below(int64_t bound);
  int64_t Between(int64_t least, int64_t most) {
    return least + Below(most - least + 1);
  }
  bool OneIn(int64_t n) { return Below(n) == n - 1; }

  template <typename T>
  T OneOf(std::initializer_list<T> options) {
    return options.begin()[Below(static_cast<int64_t>(options.size()))];
  }

  internal::Tuning Tuning();

  // Any of the 26, or with `opaque` also bytes(n).
  MLDataType Type(bool opaque);

  // One of each size that can be the lane of a vector.
  MLDataType LaneType();

  // A number of elements: usually small, sometimes past the 16-bit limits.
  int64_t Budget();
  Dims Shape(int64_t rank, int64_t budget);

  // Arbitrary bits.
  Array Data(MLDataType type, const Dims& dims);
  // Zeros of both signs, single bits and the ends of ranges, at some density.
  Array Mask(MLDataType type, const Dims& dims);
  // For reductions. Arbitrary bits soon reduce to zero, infinity or NaN, which
  // hide the order. So most integers are odd, and most floats are near 1 or 0.
  Array Numbers(MLDataType type, const Dims& dims);
  // Index i is for an axis of size sizes[i % sizes.size()]. A few may be bad.
  Array Indices(const Dims& dims, const Dims& sizes, bool often_bad = false);

  // Contiguous, at any alignment.
  Placement Contiguous();
  // Also sliced, transposed, reversed or broadcast, which changes `array`.
  Placement Any(Array& array);

 private:
  uint64_t Bulk(uint64_t bound) { return bulk_() % bound; }

  absl::Span<const uint8_t> bytes_;
  std::minstd_rand bulk_;  // For elements, which are too many to choose singly.
};

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_DRAW_H_
