// A tensor in the simplest form, for the reference and for expectations.

#ifndef PLUCK_TESTS_SUPPORT_ARRAY_H_
#define PLUCK_TESTS_SUPPORT_ARRAY_H_

#include <cstdint>
#include <cstring>
#include <ostream>
#include <string>
#include <vector>

#include "pluck/types/tensor_view.h"

namespace pluck::testing {

using Dims = std::vector<int64_t>;

int64_t Product(const Dims& dims, size_t begin = 0, size_t end = SIZE_MAX);

// Row-major. A packed element has a byte to itself, and a string is a byte that
// StringFor spells out.
struct Array {
  Array() = default;
  Array(MLDataType element, Dims shape);

  template <typename T>
  static Array Of(const Dims& dims, const std::vector<T>& values,
                  MLDataType type = DataType::GetType<T>()) {
    Array array(type, dims);
    const auto* begin = reinterpret_cast<const uint8_t*>(values.data());
    array.bytes.assign(begin, begin + values.size() * sizeof(T));
    return array;
  }

  static Array Read(const TensorView& view);

  int64_t size() const { return Product(dims); }
  const uint8_t* at(int64_t i) const { return bytes.data() + i * width; }
  uint8_t* at(int64_t i) { return bytes.data() + i * width; }

  // Only for types that are neither packed nor strings.
  TensorView view() const { return {type, bytes.data(), dims}; }

  MLDataType type = nullptr;
  Dims dims;
  int64_t width = 0;
  std::vector<uint8_t> bytes;
};

bool operator==(const Array& a, const Array& b);
std::ostream& operator<<(std::ostream& out, const Array& array);

// Empty for 0. Long enough to need the heap for most others.
std::string StringFor(uint8_t id);

MLDataType TypeOf(ElementType type);

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_ARRAY_H_
