// Reads the offsets, weights or indices of bags a block at a time, from any
// layout and alignment.

#ifndef PLUCK_KERNELS_INTERNAL_BAGS_NUMBER_READER_H_
#define PLUCK_KERNELS_INTERNAL_BAGS_NUMBER_READER_H_

#include <cstdint>

#include "absl/numeric/int128.h"
#include "pluck/kernels/internal/layout/strided_layout.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

class NumberReader {
 public:
  // The view is valid.
  explicit NumberReader(const TensorView& view);

  MLDataType type() const { return type_; }

  // Reads integers as int64. A uint64 above the largest int64 comes out
  // negative.
  void ReadIntegers(int64_t first, int64_t count, int64_t* out) const;
  // Returns the true value of a number that ReadIntegers gave.
  absl::int128 ValueOf(int64_t read) const {
    return type_->element_type() == ElementType::kUInt64
               ? absl::int128(static_cast<uint64_t>(read))
               : read;
  }

  // Reads elements of 2, 4 or 8 bytes. Returns a pointer into the view if they
  // are contiguous, and otherwise copies them to `room`.
  const uint8_t* Read(int64_t first, int64_t count, uint8_t* room) const;

 private:
  template <typename From, typename To>
  void ReadAs(int64_t first, int64_t count, void* out) const;

  MLDataType type_;
  const uint8_t* data_;
  StridedLayout layout_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_BAGS_NUMBER_READER_H_
