// `x op value` as NumPy means it.

#ifndef PLUCK_PYTHON_NATIVE_COMPARISONS_H_
#define PLUCK_PYTHON_NATIVE_COMPARISONS_H_

#include <optional>
#include <string_view>

#include "pluck/kernels/comparison.h"
#include "pluck/python/native/arrays.h"

namespace pluck::python {

// Without a comparison, the hits are the elements of `x` that are not zero.
struct Test {
  const Comparison* comparison_or_null() const {
    return comparison ? &*comparison : nullptr;
  }

  Input x;
  std::optional<Comparison> comparison = std::nullopt;
  // The array that the caller gave, if `x` may be a mask or a copy of it.
  nb::object values = {};
};

// `op` is "==", "!=", "<", "<=", ">" or ">=".
Test MakeTest(nb::handle x, std::string_view op, nb::handle value);

}  // namespace pluck::python

#endif  // PLUCK_PYTHON_NATIVE_COMPARISONS_H_
