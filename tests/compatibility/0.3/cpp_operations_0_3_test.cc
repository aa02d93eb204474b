// A program that follows the docs of the operations in release 0.3.

#include <cstdint>

#include "gtest/gtest.h"
#include "pluck/eval/operations.h"
#include "pluck/kernels/gather.h"

namespace {

TEST(Operations, Rank) {
  const pluck::Context context;
  const float scores[] = {1, 9, 3};
  const int64_t all[] = {0, 1, 2};
  const pluck::Registers inputs = pluck::Registers().With(
      "x", *pluck::Gather(context, {scores, {3}}, {all, {3}}));
  const auto out = pluck::ApplyAll(
      context,
      {pluck::TopKOp{"x", "best", "at", 2}, pluck::ArgMinOp{"best", "worse"},
       pluck::ArgMaxOp{"x", "top"}},
      inputs);
  ASSERT_TRUE(out.ok());
  for (const char* name : {"at", "worse", "top"})
    EXPECT_EQ(*static_cast<const int64_t*>((*out->GetTensor(name))->data()), 1);
}

}  // namespace
