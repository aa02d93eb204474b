// Turns a string of bytes into test inputs. RapidCheck, libFuzzer and a seeded
// loop all supply the bytes; fewer and smaller bytes give a simpler case.

#ifndef PLUCK_TESTS_SUPPORT_DRAW_H_
#define PLUCK_TESTS_SUPPORT_DRAW_H_

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <random>

#include "absl/types/span.h"
#include "pluck/dispatch/tuning.h"
#include "pluck/tests/support/array.h"
#include "pluck/tests/support/placed.h"

namespace pluck::testing {

// A string of this many bytes is enough to draw any case.
inline constexpr int kCaseBytes = 400;

enum class CaseSize {
  kSmall,  // Most cases have a drawn tuning, so that small inputs reach every
           // strategy.
  kLarge,  // The tuning is the shipped one, and the inputs have megabytes.
};

class Draw {
 public:
  explicit Draw(absl::Span<const uint8_t> bytes,
                CaseSize size = CaseSize::kSmall)
      : bytes_(bytes), size_(size), bulk_(1 + Below(65536)) {}

  int64_t Below(int64_t bound);
  int64_t Between(int64_t least, int64_t most) {
    return least + Below(most - least + 1);
  }
  bool OneIn(int64_t n) { return Below(n) == n - 1; }

  template <typename T>
  T OneOf(std::initializer_list<T> options) {
    return options.begin()[Below(static_cast<int64_t>(options.size()))];
  }

  // Returns a random tuning, or nothing if the case keeps the shipped one. It
  // takes four bytes. A key's value depends only on those bytes and the key's
  // name, so a stored input keeps its meaning when keys are added or removed.
  std::optional<internal::Tuning> Tuning();

  // Any of the 26 element types. With `opaque` it may also be bytes(n).
  MLDataType Type(bool opaque);

  // A type of 1, 2, 4 or 8 bytes, which can be the lane of a vector.
  MLDataType LaneType();

  // A limit on a number of elements. In a small case it sometimes passes 2^16.
  int64_t Budget();
  // Returns `limit`, or many times as much in a large case.
  int64_t Scaled(int64_t limit) const {
    return size_ == CaseSize::kLarge ? 40 * limit : limit;
  }
  // A shape of at most `budget` elements.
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

  // A contiguous placement, at any alignment.
  Placement Contiguous();
  // A placement that may also be sliced, transposed, reversed or broadcast.
  // Broadcasting changes `array`.
  Placement Any(Array& array);
  // A placement for an output. Its elements do not overlap, and its rows are
  // often a slice of a wider buffer.
  Placement Writable(const Array& array);

 private:
  uint64_t Bulk(uint64_t bound) { return bulk_() % bound; }

  absl::Span<const uint8_t> bytes_;
  CaseSize size_;
  // Elements are too many to take from the bytes, so they come from here.
  std::minstd_rand bulk_;
};

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_DRAW_H_
