// The rules of Scatter in docs/semantics.md, on every target and executor.

#include "pluck/kernels/scatter.h"

#include <cmath>
#include <complex>
#include <numeric>
#include <random>

#include "pluck/kernels/masked_scatter.h"
#include "pluck/kernels/scatter_elements.h"
#include "pluck/kernels/scatter_nd.h"
#include "pluck/tests/operators/scatter_reference.h"
#include "pluck/tests/support/fixture.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/placed.h"
#include "pluck/tests/support/seed.h"

namespace pluck::testing {
namespace {

using E = ElementType;

class ScatterTest : public OperatorTest {
 protected:
  using R = Reduction;

  auto Put(const Array& data, const Array& indices, const Array& updates,
           const ScatterOptions& options = {}, int64_t axis = 0) const {
    return Scatter(c_, Placed(data).view(), indices.view(),
                   Placed(updates).view(), axis, options);
  }

  // Reduces each element of `a` with the matching element of `b`.
  auto Reduce(R reduction, const Array& a, const Array& b) const {
    Dims each(a.size());
    std::iota(each.begin(), each.end(), 0);
    return Put(a, Ints(each), b, {reduction});
  }
};

PLUCK_TEST_ON_EVERY_CONTEXT(ScatterTest);

TEST_P(ScatterTest, TheMeanCountsTheElementUnlessItIsExcluded) {
  const Array twice = Ints({1, 1}), updates = Ints({1, 3});
  EXPECT_TRUE(Gives(Put(v_, twice, updates, {R::kMean}), Ints({7, 4, 9})));
  ScatterOptions options = {R::kMean};
  options.include_self = false;
  EXPECT_TRUE(Gives(Put(v_, twice, updates, options), Ints({7, 2, 9})));
  options.reduction = R::kMax;
  EXPECT_TRUE(Gives(Put(v_, twice, updates, options), Ints({7, 3, 9})));
}

TEST_P(ScatterTest, TheTotalOfAMeanIsWideEnough) {
  EXPECT_TRUE(
      Gives(Reduce(R::kMean, List<int8_t>({127, -2}), List<int8_t>({125, -3})),
            List<int8_t>({126, -3})));
  EXPECT_TRUE(Gives(Reduce(R::kMean, Ints({INT64_MAX, INT64_MIN}),
                           Ints({INT64_MAX - 2, INT64_MIN + 1})),
                    Ints({INT64_MAX - 1, INT64_MIN})));
  const Array largest = List<uint16_t>({0x7BFF}, TypeOf(E::kFloat16));
  EXPECT_TRUE(Gives(Reduce(R::kMean, largest, largest), largest));
  EXPECT_TRUE(Fails(Reduce(R::kMean, Bools({1}), Bools({1})), kInvalid,
                    {"bool", "mean"}));
}

TEST_P(ScatterTest, Weights) {
  const Array weights = Ints({2, 10});
  ScatterOptions options = {R::kAdd};
  options.weights = weights.view();
  EXPECT_TRUE(
      Gives(Put(v_, Ints({1, 1}), Ints({1, 3}), options), Ints({7, 40, 9})));
  EXPECT_TRUE(Fails(Put(v_, v_, v_, options), kInvalid, {"weights", "{2}"}));
  EXPECT_TRUE(Fails(ScatterElements(c_, v_.view(), one_two_.view(),
                                    one_two_.view(), 0, options),
                    kInvalid, {"only Scatter"}));
  options.reduction = R::kMax;
  EXPECT_TRUE(Fails(Put(v_, one_two_, one_two_, options), kInvalid,
                    {"weights", "add"}));
}

TEST_P(ScatterTest, UpdatesThatArePicked) {
  const Array sources = Ints({1, 1, 0}), targets = Ints({0, 0, 2});
  ScatterOptions options = {R::kAdd};
  options.update_indices = sources.view();
  EXPECT_TRUE(
      Gives(Put(v_, targets, Ints({10, 20}), options), Ints({47, 8, 19})));
  EXPECT_TRUE(Fails(Put(v_, targets, Ints({10}), options), kOutOfRange,
                    {"update_indices", "index 1 at position [0]"}));
  EXPECT_TRUE(Fails(Put(v_, one_two_, v_, options), kInvalid,
                    {"shape of the indices"}));
  EXPECT_TRUE(Fails(Put(v_, targets, d_, options), kInvalid, {"rank"}));
}

TEST_P(ScatterTest, AlongAnAxis) {
  EXPECT_TRUE(Gives(Put(v_, Ints({2, -3}), one_two_), Ints({2, 8, 1})));
  EXPECT_TRUE(Gives(Put(d_, Ints({2}), Ints({2, 1}, {1, 2}), {}, 1),
                    Ints({2, 3}, {11, 12, 1, 21, 22, 2})));
  EXPECT_TRUE(Gives(Put(v_, Ints({0, 2}), Ints({}, {5})), Ints({5, 8, 5})));
}

TEST_P(ScatterTest, Duplicates) {
  for (const auto& [reduction, middle] :
       {std::pair(R::kNone, 2), std::pair(R::kAdd, 11), std::pair(R::kMul, 16),
        std::pair(R::kMin, 1), std::pair(R::kMax, 8)}) {
    EXPECT_TRUE(Gives(Put(v_, Ints({1, 1}), one_two_, {reduction}),
                      Ints({7, middle, 9})));
  }
}

TEST_P(ScatterTest, AnErrorChangesNothing) {
  const Placed v(v_);
  const auto put = [&](const Array& indices, const Array& updates,
                       int64_t axis = 0, const ScatterOptions& options = {}) {
    return ScatterInPlace(c_, v.mutable_view(), indices.view(), updates.view(),
                          axis, options);
  };
  EXPECT_TRUE(Fails(put(Ints({0, 3}), one_two_), kOutOfRange,
                    {"Scatter", "index 3 at position [1]"}));
  Dims late(5000, 0);
  late.back() = -4;
  EXPECT_TRUE(Fails(put(Ints(late), Ints({1})), kOutOfRange,
                    {"index -4 at position [4999]"}));
  EXPECT_TRUE(Fails(put(one_two_, v_), kInvalid, {"{3}", "{2}"}));
  EXPECT_TRUE(Fails(put(one_two_, List<float>({1, 2})), kInvalid, {"updates"}));
  EXPECT_TRUE(Fails(put(List<float>({1, 2}), one_two_), kInvalid, {"indices"}));
  EXPECT_TRUE(Fails(put(one_two_, one_two_, 1), kInvalid, {"axis"}));
  EXPECT_TRUE(Fails(put(one_two_, one_two_, 0, {static_cast<R>(6)}), kInvalid,
                    {"reduction 6"}));
  EXPECT_TRUE(
      Fails(put(one_two_, one_two_, 0, {R::kNone, static_cast<ScatterMode>(4)}),
            kInvalid, {"mode 4"}));
  EXPECT_EQ(Array::Read(v.view()), v_);
}

TEST_P(ScatterTest, Modes) {
  const auto put = [&](ScatterMode mode) {
    return Put(v_, Ints({-1, 4}), one_two_, {R::kNone, mode});
  };
  EXPECT_TRUE(Gives(put(ScatterMode::kClip), Ints({1, 8, 2})));
  EXPECT_TRUE(Gives(put(ScatterMode::kWrap), Ints({7, 2, 1})));
  EXPECT_TRUE(Gives(put(ScatterMode::kDrop), Ints({7, 8, 1})));
}

TEST_P(ScatterTest, APaddingIndexIsLeftOut) {
  for (const ScatterMode mode : {ScatterMode::kError, ScatterMode::kClip,
                                 ScatterMode::kWrap, ScatterMode::kDrop}) {
    const ScatterOptions options = {R::kNone, mode, -1};
    EXPECT_TRUE(
        Gives(Put(v_, Ints({0, -1}), one_two_, options), Ints({1, 8, 9})));
  }
  const ScatterOptions beyond = {R::kNone, ScatterMode::kError, 99};
  EXPECT_TRUE(
      Gives(Put(v_, Ints({99, -1}), one_two_, beyond), Ints({7, 8, 2})));
  EXPECT_TRUE(Fails(Put(v_, Ints({99, 3}), one_two_, beyond), kOutOfRange,
                    {"index 3 at position [1]"}));
}

TEST_P(ScatterTest, ThePaddingOfNonZeroIsNoRow) {
  const Array x = Ints({0, 1, 0, 0});
  for (const E type : {E::kInt64, E::kInt32}) {
    const Array hits =
        Array::Read(*NonZero(c_, x.view(), {Layout::kFlat, type, 3}));
    EXPECT_TRUE(Gives(Put(x, hits, Ints({1}), {R::kAdd, ScatterMode::kDrop}),
                      Ints({0, 2, 0, 0})));
    EXPECT_TRUE(Fails(Put(x, hits, Ints({1})), kOutOfRange, {"position [1]"}));
  }
}

TEST_P(ScatterTest, NaNsAndZeros) {
  for (const R reduction : {R::kMin, R::kMax}) {
    const Tensor nans =
        *Reduce(reduction, List<float>({NAN, 1}), List<float>({1, NAN}));
    const auto values = *nans.As<float>();
    EXPECT_TRUE(std::isnan(values[0]) && std::isnan(values[1]));
    const float zero = reduction == R::kMin ? -0.0F : 0.0F;
    EXPECT_TRUE(Gives(
        Reduce(reduction, List<float>({-0.0F, 0}), List<float>({0, -0.0F})),
        List<float>({zero, zero})));
  }
}

TEST_P(ScatterTest, Arithmetic) {
  const Array a = Bools({0, 0, 2, 2}), b = Bools({0, 4, 0, 4});
  for (const R reduction : {R::kAdd, R::kMax})
    EXPECT_TRUE(Gives(Reduce(reduction, a, b), Bools({0, 1, 1, 1})));
  for (const R reduction : {R::kMul, R::kMin})
    EXPECT_TRUE(Gives(Reduce(reduction, a, b), Bools({0, 0, 0, 1})));
  EXPECT_TRUE(Gives(Reduce(R::kAdd, List<int8_t>({127}), List<int8_t>({1})),
                    List<int8_t>({-128})));
  const Array big = List<Float16>({{0x6800}}), one = List<Float16>({{0x3C00}});
  EXPECT_TRUE(Gives(Put(big, Ints({0, 0, 0, 0}), one, {R::kAdd}), big));

  using Complex = std::complex<float>;
  const Array x = List<Complex>({{1, 2}}), y = List<Complex>({{3, 4}});
  EXPECT_TRUE(Gives(Reduce(R::kAdd, x, y), List<Complex>({{4, 6}})));
  EXPECT_TRUE(Gives(Reduce(R::kMul, x, y), List<Complex>({{-5, 10}})));
  EXPECT_TRUE(Fails(Reduce(R::kMax, x, y), kInvalid, {"reduction", "max"}));
}

TEST_P(ScatterTest, SomeTypesAreOnlyAssigned) {
  for (const MLDataType type :
       {TypeOf(E::kString), *DataType::GetBytesType(1), TypeOf(E::kInt4),
        TypeOf(E::kUInt2), TypeOf(E::kFloat4E2M1), TypeOf(E::kFloat8E5M2)}) {
    const Array data = List<uint8_t>({0, 1, 2}, type);
    const Array three = List<uint8_t>({3}, type);
    EXPECT_TRUE(
        Gives(Put(data, Ints({1}), three), List<uint8_t>({0, 3, 2}, type)));
    for (const R reduction : {R::kAdd, R::kMul, R::kMin, R::kMax}) {
      EXPECT_TRUE(Fails(Put(data, Ints({1}), three, {reduction}), kInvalid,
                        {"reduction"}));
    }
  }
}

TEST_P(ScatterTest, APackedTableMayBeLessThanAByte) {
  const auto pairs = [](const Dims& dims, const std::vector<uint8_t>& values) {
    return Array::Of(dims, values, TypeOf(E::kUInt2));
  };
  EXPECT_TRUE(
      Gives(Put(pairs({2, 2}, {0, 1, 2, 0}), Ints({1}), pairs({}, {3}), {}, 1),
            pairs({2, 2}, {0, 3, 2, 3})));
}

TEST_P(ScatterTest, NoScatterMayOverlapItsOutput) {
  Dims memory = {0, 1, 2, 0};
  const MutableTensorView data(memory.data(), {3});
  const TensorView inside(memory.data() + 2, {2}), apart = one_two_.view();
  const TensorView shifted(memory.data() + 1, {3});
  for (const absl::Status& status :
       {ScatterInPlace(c_, data, apart, inside),
        ScatterInPlace(c_, data, inside, apart),
        ScatterInto(c_, shifted, apart, apart, 0, data),
        ScatterInto(c_, TensorView(memory.data(), {3}, {0}), apart, apart, 0,
                    data),
        ScatterElementsInPlace(c_, data, apart, inside),
        ScatterNDInPlace(c_, data, {memory.data(), {2, 1}}, apart),
        MaskedScatterInPlace(c_, data, Bools({1, 0, 1}).view(), inside),
        MaskedScatterInPlace(c_, data, shifted, apart)}) {
    EXPECT_TRUE(Fails(status, kInvalid, {"overlaps"}));
  }
  EXPECT_EQ(memory, Dims({0, 1, 2, 0}));
}

TEST(ScatterBroadcast, BroadcastIndicesAreAssignedAtOnce) {
  constexpr int64_t kMany = int64_t{1} << 40;
  const int64_t one = 1, five = 5, three = 3;
  const Array v = Ints({7, 8, 9}), expected = Ints({7, 5, 9});
  const TensorView at(&one, {kMany}, {0}), tuples(&one, {kMany, 1}, {0, 8});
  for (const Context& c : EveryContext()) {
    for (const TensorView& fives :
         {TensorView(&five, {}), TensorView(&five, {kMany}, {0})}) {
      EXPECT_TRUE(Gives(Scatter(c, v.view(), at, fives), expected));
      EXPECT_TRUE(Gives(ScatterElements(c, v.view(), at, fives), expected));
      EXPECT_TRUE(Gives(ScatterND(c, v.view(), tuples, fives), expected));
      const Placed out(v);
      EXPECT_TRUE(Fails(ScatterInPlace(c, out.mutable_view(),
                                       TensorView(&three, {kMany}, {0}), fives),
                        kOutOfRange, {"index 3 at position [0]"}));
      EXPECT_TRUE(ScatterInPlace(c, out.mutable_view(), at, fives).ok());
      EXPECT_EQ(Array::Read(out.view()), expected);
    }
  }
}

// The numbers are updated as one row, by vectors, and then as single elements.
TEST(ScatterShortFloats, EveryLeftOperandRoundsCorrectly) {
  using R = Reduction;
  std::vector<uint16_t> left(65536), near(65536), any(65536);
  std::iota(left.begin(), left.end(), 0);
  std::minstd_rand random(Seed());
  for (const uint16_t bits : left) {
    near[bits] = bits ^ (random() >> 8 & 0x8FFF);
    any[bits] = random() >> 8;
  }
  Dims each(65536);
  std::iota(each.begin(), each.end(), 0);
  const Array indices = Ints(each), zero = Ints({}, {0});
  for (const E element : {E::kFloat16, E::kBFloat16}) {
    const MLDataType type = TypeOf(element);
    const Array data = List(left, type);
    const TensorView row(type, data.bytes.data(), {1, 65536});
    // Products with 1.5 are often ties.
    const uint16_t ties = element == E::kFloat16 ? 0x3E00 : 0x3FC0;
    for (const Array& right :
         {List(near, type), List(any, type), List<uint16_t>({ties}, type)}) {
      for (const R reduction : {R::kAdd, R::kMul}) {
        const reference::Scattered expected =
            *reference::Scatter(data, indices, right, 0, {reduction});
        const auto check = [&](const absl::StatusOr<Tensor>& result) {
          Array got = Array::Read(result.value());
          got.dims = data.dims;
          EXPECT_EQ(expected.WithOurNaNs(got), expected.array);
        };
        for (const Target target : Target::Supported()) {
          SCOPED_TRACE(target.name());
          const Context c = Context().WithTarget(target);
          check(Scatter(c, row, zero.view(), right.view(), 0, {reduction}));
          check(Scatter(c, data.view(), indices.view(), right.view(), 0,
                        {reduction}));
        }
      }
    }
  }
}

}  // namespace
}  // namespace pluck::testing
