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

// The error has this code, and its message has each of these parts.
inline ::testing::AssertionResult Fails(
    const absl::Status& status, absl::StatusCode code,
    std::initializer_list<absl::string_view> parts) {
  bool matches = status.code() == code;
  for (const absl::string_view part : parts)
    matches &= absl::StrContains(status.message(), part);
  return ::testing::AssertionResult(matches) << status.ToString();
}

template <typename T>
::testing::AssertionResult Fails(
    const absl::StatusOr<T>& result, absl::StatusCode code,
    std::initializer_list<absl::string_view> parts) {
  return Fails(result.status(), code, parts);
}

inline ::testing::AssertionResult Gives(const absl::StatusOr<Tensor>& result,
                                        const Array& expected) {
  if (!result.ok())
    return ::testing::AssertionFailure() << result.status().ToString();
  const Array got = Array::Read(*result);
  return ::testing::AssertionResult(got == expected)
         << got << ", not " << expected;
}

template <typename T>
Array List(const std::vector<T>& values,
           MLDataType type = DataType::GetType<T>()) {
  return Array::Of({static_cast<int64_t>(values.size())}, values, type);
}

inline Array Ints(const Dims& dims, const Dims& values) {
  return Array::Of(dims, values);
}
inline Array Ints(const Dims& values) {
  return Ints({static_cast<int64_t>(values.size())}, values);
}

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_EXPECT_H_
