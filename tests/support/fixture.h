// The fixture that runs an operator's rows of docs/semantics.md on every target
// and executor.

#ifndef PLUCK_TESTS_SUPPORT_FIXTURE_H_
#define PLUCK_TESTS_SUPPORT_FIXTURE_H_

#include <cstddef>

#include "gtest/gtest.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/tests/support/expect.h"

namespace pluck::testing {

class OperatorTest : public ::testing::TestWithParam<size_t> {
 public:
  static size_t ContextCount();

 protected:
  OperatorTest();

  NonZeroScan Scan(const Array& x) const;

  // The elements of an int64 result.
  static Dims Flat(const absl::StatusOr<Tensor>& result);

  // The flat positions of a scan's hits.
  static Dims HitsOf(const absl::StatusOr<NonZeroScan>& scan);

  // If it has an executor, it cuts even the smallest work into tasks.
  const Context c_;

  // The tensors of the examples in docs/semantics.md.
  const Array v_ = Ints({7, 8, 9});
  const Array d_ = Ints({2, 3}, {11, 12, 13, 21, 22, 23});
  const Array x_ = Ints({2, 3}, {0, 4, 0, 5, 0, 6});

  const Array one_two_ = Ints({1, 2});

  // A view whose size overflows int64.
  const TensorView too_large_;
};

// Runs each TEST_P of a class that derives from OperatorTest with every
// context.
#define PLUCK_TEST_ON_EVERY_CONTEXT(Suite) \
  INSTANTIATE_TEST_SUITE_P(                \
      EveryContext, Suite,                 \
      ::testing::Range<size_t>(0, OperatorTest::ContextCount()))

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_FIXTURE_H_
