// What an operator is given where it takes a mask.

#ifndef PLUCK_PYTHON_NATIVE_HITS_H_
#define PLUCK_PYTHON_NATIVE_HITS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "pluck/kernels/comparison.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/python/native/arrays.h"

namespace pluck::python {

// A scan, or elements that are yet to be tested.
struct Hits {
  // A pluck.Scan, or any input, whose hits are what is not zero.
  explicit Hits(nb::handle mask);

  // Without a comparison, likewise.
  Hits(nb::object array, MLDataType type, const std::optional<Comparison>& test)
      : x(std::in_place, std::move(array), type), comparison(test) {}

  // Null for a scan.
  const TensorView* view() const { return x ? &x->view : nullptr; }

  size_t rank() const {
    return x ? x->view.shape().NumDimensions() : scan->shape().NumDimensions();
  }

  // What an operator will read.
  int64_t bytes() const { return x ? x->bytes() : scan->shape().Size() / 8; }

  internal::Mask mask() const {
    return x ? internal::Mask(x->view, comparison ? &*comparison : nullptr)
             : internal::MaskOf(*scan);
  }

  std::optional<Input> x;
  std::optional<Comparison> comparison;
  // The array that the caller gave, if `x` may be a mask or a copy of it.
  nb::object values;
  // If some elements are null, which are not: an array of bools, or the capsule
  // of a scan. Otherwise None, or an invalid object.
  nb::object valid;

  const NonZeroScan* scan = nullptr;  // If there is no `x`.
  nb::object capsule;                 // Which keeps it alive.
};

// A capsule that owns the scan, and the way back.
nb::object CapsuleOf(NonZeroScan scan);
const NonZeroScan& ScanIn(nb::handle capsule);

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_HITS_H_
