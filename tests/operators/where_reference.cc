#include "pluck/tests/operators/where_reference.h"

#include "pluck/tests/support/elements.h"

namespace pluck::testing::reference {

Array Compare(const Array& x, CompareOp op, const Array& value) {
  const auto compare = [op](auto a, auto b) {
    const bool results[] = {a == b, a != b, a<b, a <= b, a> b, a >= b};
    return results[static_cast<int>(op)];
  };
  Array mask(DataType::GetType<bool>(), x.dims);
  const auto b = ToInteger(value, 0);
  for (int64_t i = 0, size = x.size(); i < size; ++i) {
    const auto a = ToInteger(x, i);
    mask.bytes[i] =
        a && b ? compare(*a, *b) : compare(ToDouble(x, i), ToDouble(value, 0));
  }
  return mask;
}

}  // namespace pluck::testing::reference
