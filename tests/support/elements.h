// Reads elements, indices and shapes for the references. A reference is a plain
// loop that shares no code with the library. Its shapes and axes must be valid.
// If it returns an error, the library's message must contain the reference's.

#ifndef PLUCK_TESTS_SUPPORT_ELEMENTS_H_
#define PLUCK_TESTS_SUPPORT_ELEMENTS_H_

#include <complex>
#include <cstdint>
#include <cstring>
#include <optional>

#include "absl/numeric/int128.h"
#include "absl/status/statusor.h"
#include "pluck/kernels/options.h"
#include "pluck/tests/support/array.h"

namespace pluck::testing::reference {

template <typename T>
T Load(const Array& x, int64_t i) {
  T value;
  std::memcpy(&value, x.bytes.data() + i * sizeof(T), sizeof(T));
  return value;
}

// Element i, if it is an integer.
std::optional<absl::int128> ToInteger(const Array& x, int64_t i);

// Element i of a real type, rounded to a double.
double ToDouble(const Array& x, int64_t i);

// Element i, converted to T if the array's type is narrower.
template <typename T>
T Element(const Array& x, int64_t i) {
  return x.width == sizeof(T) ? Load<T>(x, i) : static_cast<T>(ToDouble(x, i));
}

template <typename T, typename Visit>
void VisitNonZero(const Array& x, const Visit& visit) {
  const int64_t size = x.size();
  for (int64_t i = 0; i < size; ++i) visit(i, Load<T>(x, i) != T{0});
}

// Calls visit(i, is not zero) for every element.
template <typename Visit>
void VisitElements(const Array& x, const Visit& visit) {
  using E = ElementType;
  switch (x.type->element_type()) {
    case E::kBool:
    case E::kUInt8:
      return VisitNonZero<uint8_t>(x, visit);
    case E::kInt32:
      return VisitNonZero<int32_t>(x, visit);
    case E::kFloat:
      return VisitNonZero<float>(x, visit);
    case E::kComplex64:
      return VisitNonZero<std::complex<float>>(x, visit);
    case E::kComplex128:
      return VisitNonZero<std::complex<double>>(x, visit);
    default:
      for (int64_t i = 0, size = x.size(); i < size; ++i)
        visit(i, ToDouble(x, i) != 0);
  }
}

// The bool mask of the elements that are not zero.
Array MaskOf(const Array& x);

// Gives each index as a number in [0, size), or as -1 if it picks the fill
// value. Index i is on the axis of size sizes[i % sizes.size()]. If one index
// of a tuple is the padding, the whole tuple becomes -1.
absl::StatusOr<Dims> Resolve(const Array& indices, const Dims& sizes,
                             IndexMode mode = IndexMode::kError,
                             std::optional<int64_t> padding = std::nullopt);

// The dimensions from `begin` up to `end`.
Dims Part(const Dims& dims, size_t begin, size_t end = SIZE_MAX);

// Concatenates two shapes.
Dims operator+(Dims a, const Dims& b);

// Converts among float32, float16 and bfloat16. An array that already has
// `type` is returned as it is.
Array Converted(const Array& floats, MLDataType type);

}  // namespace pluck::testing::reference

#endif  // PLUCK_TESTS_SUPPORT_ELEMENTS_H_
