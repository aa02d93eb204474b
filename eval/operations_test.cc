// Registers, and the operations that read and write them.

#include "pluck/eval/operations.h"

#include <sstream>

#include "absl/strings/str_cat.h"
#include "pluck/tests/support/expect.h"

namespace pluck::testing {
namespace {

TEST(Registers, ExtendingSharesAndLeavesTheOldOnes) {
  const Registers one = Registers().With("x", ToTensor(Ints({1})));
  Registers many = one;
  for (int64_t i = 0; i < 500; ++i)
    many = many.With(absl::StrCat("r", i), ToTensor(Ints({i})));
  EXPECT_EQ(*many.GetTensor("x"), *one.GetTensor("x"));
  many = many.With("x", ToTensor(Ints({2}))).With("r9", ToTensor(Ints({9})));
  EXPECT_EQ(many.size(), 501U);
  for (int64_t i = 0; i < 500; ++i)
    EXPECT_EQ(Array::Read(**many.GetTensor(absl::StrCat("r", i))), Ints({i}));
  EXPECT_EQ(Array::Read(**one.GetTensor("x")), Ints({1}));
  EXPECT_FALSE(one.Contains("r0"));
  EXPECT_TRUE(Fails(one.With("s", Value()).GetTensor("s"), kInvalid,
                    {"'s'", "not a tensor"}));
}

TEST(Operations, RunInOrder) {
  const Registers inputs = Registers()
                               .With("x", ToTensor(Ints({2, 2}, {0, 4, 5, 0})))
                               .With("i", ToTensor(Ints({1, 0})));
  const std::vector<Operation> program = {
      NonZeroOp{"x", "at"}, GatherNDOp{"x", "at", "values"},
      GatherOp{"x", "i", "swapped", 1}, GatherElementsOp{"values", "i", "back"},
      CompressOp{"x", "i", "row", 0}};
  const Registers out = *ApplyAll(Context(), program, inputs);
  EXPECT_EQ(Array::Read(**out.GetTensor("swapped")),
            Ints({2, 2}, {4, 0, 0, 5}));
  EXPECT_EQ(Array::Read(**out.GetTensor("back")), Ints({5, 4}));
  EXPECT_EQ(Array::Read(**out.GetTensor("row")), Ints({1, 2}, {0, 4}));
  EXPECT_EQ(
      (*NonZeroOp{"row", "y"}.Apply(Context(), out)->GetTensor("y"))->shape(),
      TensorShape({1, 2}));

  EXPECT_TRUE(
      Fails(ApplyAll(Context(),
                     {NonZeroOp{"x", "at"}, GatherOp{"x", "ids", "y"}}, inputs),
            kInvalid, {"operation 1", "Gather(", "'ids' is not set"}));
  EXPECT_TRUE(Fails(GatherOp{"i", "x", "y"}.Apply(Context(), inputs),
                    kOutOfRange, {"\"x\"", "index 4"}));
  EXPECT_EQ(inputs.size(), 2U);
}

TEST(Operations, RankWithOnnxDefaults) {
  const Registers inputs =
      Registers().With("x", ToTensor(Ints({2, 3}, {2, 5, 5, 7, 1, 5})));
  const Registers out = *ApplyAll(
      Context(),
      {TopKOp{"x", "best", "at", 2}, ArgMaxOp{"x", "max"},
       ArgMaxOp{"x", "last", 1, false, true}, ArgMinOp{"x", "min", 1}},
      inputs);
  const auto read = [&](const char* name) {
    return Array::Read(**out.GetTensor(name));
  };
  EXPECT_EQ(read("best"), Ints({2, 2}, {5, 5, 7, 5}));
  EXPECT_EQ(read("at"), Ints({2, 2}, {1, 2, 0, 2}));
  EXPECT_EQ(read("max"), Ints({1, 3}, {1, 0, 0}));
  EXPECT_EQ(read("last"), Ints({2, 0}));
  EXPECT_EQ(read("min"), Ints({2, 1}, {0, 1}));
  EXPECT_TRUE(Fails(TopKOp{"x", "v", "i", 4}.Apply(Context(), inputs), kInvalid,
                    {R"("v", "i" = TopK("x", k=4)"}));
  EXPECT_TRUE(Fails(TopKOp{"x", "y", "y"}.Apply(Context(), inputs), kInvalid,
                    {"one register"}));
  EXPECT_NE((ArgMaxOp{"x", "y"}), (ArgMinOp{"x", "y"}));
}

TEST(Operations, CompareAndPrint) {
  const GatherOp op = {"table", "ids", "rows"};
  EXPECT_EQ(op, (GatherOp{"table", "ids", "rows", 0}));
  EXPECT_NE(op, (GatherOp{"table", "ids", "rows", 1}));
  EXPECT_NE(op, (GatherElementsOp{"table", "ids", "rows"}));
  EXPECT_NE((CompressOp{"a", "b", "c"}), (CompressOp{"a", "b", "c", 0}));
  EXPECT_EQ(op.ToString(), R"("rows" = Gather("table", "ids", axis=0))");
  EXPECT_EQ((std::ostringstream() << NonZeroOp{"x", "y"}).str(),
            R"("y" = NonZero("x", layout=[N,rank]))");
}

}  // namespace
}  // namespace pluck::testing
