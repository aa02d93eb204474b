#include "pluck/tests/support/expect.h"

#include <algorithm>
#include <random>

#include "pluck/dispatch/context.h"
#include "pluck/tests/support/seed.h"

namespace pluck::testing {

::testing::AssertionResult Fails(
    const absl::Status& status, absl::StatusCode code,
    std::initializer_list<absl::string_view> parts) {
  bool matches = status.code() == code;
  for (const absl::string_view part : parts)
    matches &= absl::StrContains(status.message(), part);
  return ::testing::AssertionResult(matches) << status.ToString();
}

::testing::AssertionResult Gives(const absl::StatusOr<Tensor>& result,
                                 const Array& expected) {
  if (!result.ok())
    return ::testing::AssertionFailure() << result.status().ToString();
  const Array got = Array::Read(*result);
  return ::testing::AssertionResult(got == expected)
         << got << ", not " << expected;
}

Array Ints(const Dims& dims, const Dims& values) {
  return Array::Of(dims, values);
}

Array Ints(const Dims& values) {
  return Ints({static_cast<int64_t>(values.size())}, values);
}

Array Bools(const std::vector<uint8_t>& values) {
  return List(values, TypeOf(ElementType::kBool));
}

Array Floats(const Dims& dims, const std::vector<float>& values) {
  return Array::Of(dims, values);
}

Array Bytes(const Dims& dims, const std::vector<uint8_t>& values) {
  return Array::Of(dims, values);
}

Array RandomIndices(int64_t count, int64_t bound) {
  std::minstd_rand random(Seed());
  Dims values(count);
  for (int64_t& value : values) value = static_cast<int64_t>(random()) % bound;
  return Ints(values);
}

Tensor ToTensor(const Array& array) {
  Tensor tensor = AllocateTensor(Context(), array.type, array.dims).value();
  std::copy(array.bytes.begin(), array.bytes.end(),
            static_cast<uint8_t*>(tensor.data()));
  return tensor;
}

}  // namespace pluck::testing
