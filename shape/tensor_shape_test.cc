#include <sstream>
#include <type_traits>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_elements.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/tests/support/expect.h"

namespace pluck::testing {
namespace {

using S = TensorShape;
constexpr int64_t k2To32 = int64_t{1} << 32;

template <typename T, typename = void>
constexpr bool kCanBorrow = false;
template <typename T>
constexpr bool kCanBorrow<
    T, std::void_t<decltype(S::FromExistingBuffer(std::declval<T>()))>> = true;
static_assert(kCanBorrow<Dims&> && kCanBorrow<absl::Span<const int64_t>>);
static_assert(!kCanBorrow<Dims> && !kCanBorrow<const Dims>);

TEST(TensorShape, Constructors) {
  const Dims dims = {2, 3, 4};
  EXPECT_EQ(S().NumDimensions(), 0U);
  EXPECT_EQ(S(absl::MakeConstSpan(dims)).GetDims(), dims);
  EXPECT_EQ(S(dims.data(), 2), S({2, 3}));
  EXPECT_EQ(S(dims, 1, 3), S({3, 4}));
  EXPECT_EQ(S(dims, 2, 99), S({4}));
  EXPECT_EQ(S(dims, 3, 1), S());
}

TEST(TensorShape, CopiesAndMovesAtEveryRank) {
  for (const size_t rank : {0, 1, 6, 7, 100}) {
    const Dims dims(rank, 5);
    S original(dims);
    const S copy = original;
    S moved = std::move(original);
    S assigned = {1, 2, 3, 4, 5, 6, 7, 8};
    assigned = copy;
    EXPECT_EQ(assigned.GetDims(), dims);
    assigned = std::move(moved);
    EXPECT_EQ(assigned.GetDims(), dims);
    const auto offset = reinterpret_cast<uintptr_t>(copy.GetDims().data()) -
                        reinterpret_cast<uintptr_t>(&copy);
    EXPECT_EQ(offset < sizeof(copy), rank <= 6) << "no heap up to rank 6";
  }
}

TEST(TensorShape, BorrowsUntilCopiedOrChanged) {
  Dims dims = {2, 3};
  S borrowed = S::FromExistingBuffer(dims);
  const S copy = borrowed;
  dims[0] = 7;
  EXPECT_EQ(std::as_const(borrowed)[0], 7);
  EXPECT_EQ(copy[0], 2);
  borrowed[1] = 9;
  dims[0] = 8;
  EXPECT_EQ(borrowed, S({7, 9}));
  EXPECT_EQ(dims[1], 3);
}

TEST(TensorShape, Sizes) {
  EXPECT_EQ(S().Size(), 1);
  EXPECT_EQ(S({5, 0, 2}).Size(), 0);
  EXPECT_EQ(S({k2To32, k2To32, 0}).Size(), 0);
  for (const S& none :
       {S({-1, 6}), S({-2, -3}), S({0, -1}), S({k2To32, k2To32})})
    EXPECT_EQ(none.Size(), -1) << none;
  const S shape = {2, 3, 4};
  EXPECT_EQ(shape.SizeToDimension(2), 6);
  EXPECT_EQ(shape.SizeFromDimension(1), 12);
  EXPECT_EQ(shape.SizeFromDimension(3), 1);
  EXPECT_EQ(shape.SizeHelper(1, 2), 3);
  EXPECT_EQ(shape.SizeHelper(2, 1), -1);
  EXPECT_EQ(shape.SizeToDimension(4), -1);
  EXPECT_EQ(*shape.CheckedSize(), 24);
  EXPECT_TRUE(Fails(shape.CheckedSize(2, 9), kInvalid, {"[2, 9)"}));
  EXPECT_TRUE(
      Fails(S({3, -1}).CheckedSize(), kInvalid, {"dimension 1", "unknown"}));
  EXPECT_TRUE(
      Fails(S({k2To32, k2To32}).CheckedSize(), kInvalid, {"overflows"}));
}

TEST(TensorShape, RangesAreClamped) {
  const S shape = {2, 3, 4};
  EXPECT_EQ(shape.Slice(1), S({3, 4}));
  EXPECT_EQ(shape.Slice(0, 2), S({2, 3}));
  EXPECT_EQ(shape.Slice(2, 9), S({4}));
  EXPECT_EQ(shape.Slice(9), S());
  Dims out(5, -7);
  shape.CopyDims(out.data(), 5);
  EXPECT_EQ(out, Dims({2, 3, 4, -7, -7}));
  shape.CopyDims(out.data(), 2, SIZE_MAX);
  shape.CopyDims(out.data(), 9, 1);
  EXPECT_EQ(out, Dims({4, 3, 4, -7, -7}));
}

TEST(TensorShape, PrintsComparesAndHashes) {
  EXPECT_EQ(S({2, 3, 4}).ToString(), "{2,3,4}");
  EXPECT_EQ(absl::StrCat(S()), "{}");
  EXPECT_EQ((std::ostringstream() << S({1})).str(), "{1}");
  EXPECT_TRUE(S().IsScalar() && S({1}).IsScalar() && !S({1, 1}).IsScalar());
  const Dims dims = {2, 3};
  EXPECT_EQ(absl::HashOf(S::FromExistingBuffer(dims)), absl::HashOf(S({2, 3})));
  EXPECT_NE(absl::HashOf(S({3, 2})), absl::HashOf(S({2, 3})));
  EXPECT_NE(S({3, 2}), S({2, 3}));
}

TEST(Inference, CarriesUnknownDimensions) {
  EXPECT_EQ(*InferGatherShape({-1, 9, 4}, {2, -1}, 1), S({-1, 2, -1, 4}));
  EXPECT_EQ(*InferGatherShape({-5, 9}, {2, 3}, 1, {1}), S({2, 3}));
  EXPECT_EQ(*InferNonZeroShape({-1, 3, -1}), S({3, -1}));
  EXPECT_EQ(*InferNonZeroShape({4, 3},
                               {Layout::kCountByRank, ElementType::kInt64, 7}),
            S({7, 2}));
  EXPECT_EQ(*InferCompressShape({4, 5}, S({-1}), 1), S({4, -1}));
  EXPECT_EQ(*InferGatherElementsShape({-1, 3}, {8, -1}, 1), S({8, -1}));
  EXPECT_EQ(*InferGatherNDShape({5, 6, 7}, {-1, 1}), S({-1, 6, 7}));
  EXPECT_TRUE(Fails(InferGatherNDShape({5, 6, 7}, {2, -1}), kInvalid,
                    {"rank cannot be known"}));
}

TEST(Inference, RankHasALimit) {
  EXPECT_TRUE(InferGatherShape(Dims(64, 1), {1}).ok());
  EXPECT_TRUE(Fails(InferGatherShape(Dims(64, 1), {1, 1}), kInvalid,
                    {"rank 65", "64"}));
  EXPECT_TRUE(
      Fails(InferNonZeroShape(Dims(65, 1)), kInvalid, {"rank 65", "64"}));
}

}  // namespace
}  // namespace pluck::testing
