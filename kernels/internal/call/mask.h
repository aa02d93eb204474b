// The argument of an operator that selects by hits: a view to test, or a scan.

#ifndef PLUCK_KERNELS_INTERNAL_CALL_MASK_H_
#define PLUCK_KERNELS_INTERNAL_CALL_MASK_H_

#include "pluck/kernels/comparison.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

struct ScanState;

// What it points to must outlive the call.
struct Mask {
  // The hits are the elements of `x` that pass `test`, or with no test the
  // non-zero elements.
  // NOLINTNEXTLINE(google-explicit-constructor)
  Mask(const TensorView& x, const Comparison* test = nullptr)
      : view(&x), comparison(test) {}

  // Null stands for a NonZeroScan that was moved from, which is an error.
  explicit Mask(const ScanState* kept) : scan(kept) {}

  // Whether the scan will take so long that other errors should be checked
  // before it. Safe to call on an invalid view.
  bool is_long() const { return view != nullptr && view->size() >= 1 << 16; }

  const TensorView* view = nullptr;
  const Comparison* comparison = nullptr;
  const ScanState* scan = nullptr;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_CALL_MASK_H_
