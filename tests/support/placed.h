// Tensors between guard pages, so that a step outside them faults.

#ifndef PLUCK_TESTS_SUPPORT_PLACED_H_
#define PLUCK_TESTS_SUPPORT_PLACED_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pluck/tests/support/array.h"

namespace pluck::testing {

// Zeroed pages that cost nothing until touched, with a guard page on each side.
class Pages {
 public:
  explicit Pages(size_t bytes);
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  uint8_t* begin() const { return begin_; }
  uint8_t* end() const { return begin_ + bytes_; }

 private:
  size_t bytes_;
  uint8_t* begin_;
};

struct Placement {
  bool at_end = true;  // Against the guard page after it, or the one before.
  size_t gap = 0;      // Bytes between the two.
  Dims strides = {};   // In elements. None means row-major.
};

// A copy of an array as the library stores it, surrounded by a pattern.
class Placed {
 public:
  explicit Placed(const Array& array, const Placement& placement = {});

  const TensorView& view() const { return *view_; }
  MutableTensorView mutable_view() const {
    return {view_->type(), const_cast<void*>(view_->data()), view_->shape(),
            view_->byte_strides()};
  }

  // Whether the bytes on both sides, and between the elements, are as they
  // were.
  bool SurroundingsIntact() const;

 private:
  std::optional<Pages> pages_;
  std::vector<std::string> strings_;
  uint8_t* begin_ = nullptr;
  uint8_t* end_ = nullptr;
  // If strided: for each element's worth of the extent, whether it is unused.
  std::vector<bool> gaps_;
  std::optional<TensorView> view_;
};

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_PLACED_H_
