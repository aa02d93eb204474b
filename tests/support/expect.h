// Assertions about statuses and results.

#ifndef PLUCK_TESTS_SUPPORT_EXPECT_H_
#define PLUCK_TESTS_SUPPORT_EXPECT_H_

#include <initializer_list>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "gtest/gtest.h"
#include "pluck/tests/support/array.h"
#include "pluck/types/tensor.h"

namespace pluck::testing {

inline constexpr auto kInvalid = absl::StatusCode::kInvalidArgument;
inline constexpr auto kOutOfRange = absl::StatusCode::kOutOfRange;
inline constexpr auto kExhausted = absl::StatusCode::kResourceExhausted;

// Passes if the error has this code, and its message has each of these parts.
::testing::AssertionResult Fails(
    const absl::Status& status, absl::StatusCode code,
    std::initializer_list<absl::string_view> parts);

template <typename T>
::testing::AssertionResult Fails(
    const absl::StatusOr<T>& result, absl::StatusCode code,
    std::initializer_list<absl::string_view> parts) {
  return Fails(result.status(), code, parts);
}

// Passes if the call succeeded with exactly this type, shape and bits.
::testing::AssertionResult Gives(const absl::StatusOr<Tensor>& result,
                                 const Array& expected);

template <typename T>
Array List(const std::vector<T>& values,
           MLDataType type = DataType::GetType<T>()) {
  return Array::Of({static_cast<int64_t>(values.size())}, values, type);
}

// These make arrays of int64, bool, float and uint8.
Array Ints(const Dims& dims, const Dims& values);
Array Ints(const Dims& values);
Array Bools(const std::vector<uint8_t>& values);
Array Floats(const Dims& dims, const std::vector<float>& values);
Array Bytes(const Dims& dims, const std::vector<uint8_t>& values);

// Indices below `bound`, which follow PLUCK_SEED.
Array RandomIndices(int64_t count, int64_t bound);

// Copies an array of a type that is neither packed nor a string.
Tensor ToTensor(const Array& array);

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_EXPECT_H_
