// The scatters: their table in docs/semantics.md on every target and executor,
// and what they promise to hosts.

#include "pluck/kernels/scatter.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cmath>
#include <complex>
#include <numeric>
#include <random>
#include <thread>

#include "pluck/kernels/masked_scatter.h"
#include "pluck/kernels/scatter_elements.h"
#include "pluck/kernels/scatter_nd.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/placed.h"
#include "pluck/tests/support/scatter_reference.h"

namespace pluck::testing {
namespace {

using E = ElementType;
using R = Reduction;

Array Bools(const std::vector<uint8_t>& values) {
  return List(values, TypeOf(E::kBool));
}

Array RandomIndices(int64_t count, int64_t bound) {
  std::minstd_rand random(1);
  Dims values(count);
  for (int64_t& value : values) value = static_cast<int64_t>(random()) % bound;
  return Ints(values);
}

class ScatterSemantics : public ::testing::TestWithParam<size_t> {
 protected:
  auto Put(const Array& data, const Array& indices, const Array& updates,
           const ScatterOptions& options = {}, int64_t axis = 0) const {
    return Scatter(c_, Placed(data).view(), indices.view(),
                   Placed(updates).view(), axis, options);
  }

  // Each element of `a` with that of `b`.
  auto Reduce(R reduction, const Array& a, const Array& b) const {
    Dims each(a.size());
    std::iota(each.begin(), each.end(), 0);
    return Put(a, Ints(each), b, {reduction});
  }

  auto Masked(const Array& data, const Array& mask, const Array& values) const {
    return MaskedScatter(c_, data.view(), mask.view(), values.view());
  }

  const Context c_ = Eager(EveryContext()[GetParam()]);
  const Array v_ = Ints({7, 8, 9});
  const Array d_ = Ints({2, 3}, {11, 12, 13, 21, 22, 23});
  const Array one_two_ = Ints({1, 2});
};

INSTANTIATE_TEST_SUITE_P(Contexts, ScatterSemantics,
                         ::testing::Range<size_t>(0, EveryContext().size()));

TEST_P(ScatterSemantics, AlongAnAxis) {
  EXPECT_TRUE(Gives(Put(v_, Ints({2, -3}), one_two_), Ints({2, 8, 1})));
  EXPECT_TRUE(Gives(Put(d_, Ints({2}), Ints({2, 1}, {1, 2}), {}, 1),
                    Ints({2, 3}, {11, 12, 1, 21, 22, 2})));
  EXPECT_TRUE(Gives(Put(v_, Ints({0, 2}), Ints({}, {5})), Ints({5, 8, 5})));
}

TEST_P(ScatterSemantics, Duplicates) {
  for (const auto& [reduction, middle] :
       {std::pair(R::kNone, 2), std::pair(R::kAdd, 11), std::pair(R::kMul, 16),
        std::pair(R::kMin, 1), std::pair(R::kMax, 8)}) {
    EXPECT_TRUE(Gives(Put(v_, Ints({1, 1}), one_two_, {reduction}),
                      Ints({7, middle, 9})));
  }
}

TEST_P(ScatterSemantics, ElementsAndTuples) {
  EXPECT_TRUE(Gives(ScatterElements(c_, d_.view(), Ints({2, 1}, {2, 0}).view(),
                                    Ints({2, 1}, {1, 2}).view(), 1),
                    Ints({2, 3}, {11, 12, 1, 2, 22, 23})));
  EXPECT_TRUE(Gives(ScatterND(c_, d_.view(), Ints({2, 2}, {1, -1, 0, 0}).view(),
                              one_two_.view()),
                    Ints({2, 3}, {2, 12, 13, 21, 22, 1})));
  EXPECT_TRUE(Gives(ScatterND(c_, d_.view(), Ints({1, 1}, {1}).view(),
                              Ints({1, 3}, {1, 2, 3}).view()),
                    Ints({2, 3}, {11, 12, 13, 1, 2, 3})));
}

TEST_P(ScatterSemantics, AnErrorChangesNothing) {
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
  EXPECT_TRUE(Fails(put(one_two_, one_two_, 0, {static_cast<R>(5)}), kInvalid,
                    {"reduction 5"}));
  EXPECT_TRUE(
      Fails(put(one_two_, one_two_, 0, {R::kNone, static_cast<ScatterMode>(4)}),
            kInvalid, {"mode 4"}));
  EXPECT_EQ(Array::Read(v.view()), v_);
}

TEST_P(ScatterSemantics, Modes) {
  const auto put = [&](ScatterMode mode) {
    return Put(v_, Ints({-1, 4}), one_two_, {R::kNone, mode});
  };
  EXPECT_TRUE(Gives(put(ScatterMode::kClip), Ints({1, 8, 2})));
  EXPECT_TRUE(Gives(put(ScatterMode::kWrap), Ints({7, 2, 1})));
  EXPECT_TRUE(Gives(put(ScatterMode::kDrop), Ints({7, 8, 1})));
}

TEST_P(ScatterSemantics, APaddingIndexIsLeftOut) {
  for (const ScatterMode mode : {ScatterMode::kError, ScatterMode::kClip,
                                 ScatterMode::kWrap, ScatterMode::kDrop}) {
    const ScatterOptions options = {R::kNone, mode, -1};
    EXPECT_TRUE(
        Gives(Put(v_, Ints({0, -1}), one_two_, options), Ints({1, 8, 9})));
    EXPECT_TRUE(Gives(ScatterElements(c_, v_.view(), Ints({-1, 1}).view(),
                                      one_two_.view(), 0, options),
                      Ints({7, 2, 9})));
    EXPECT_TRUE(
        Gives(ScatterND(c_, d_.view(), Ints({2, 2}, {9, -1, 1, 0}).view(),
                        one_two_.view(), options),
              Ints({2, 3}, {11, 12, 13, 2, 22, 23})));
  }
  const ScatterOptions beyond = {R::kNone, ScatterMode::kError, 99};
  EXPECT_TRUE(
      Gives(Put(v_, Ints({99, -1}), one_two_, beyond), Ints({7, 8, 2})));
  EXPECT_TRUE(Fails(Put(v_, Ints({99, 3}), one_two_, beyond), kOutOfRange,
                    {"index 3 at position [1]"}));
}

TEST_P(ScatterSemantics, ThePaddingOfNonZeroIsNoRow) {
  const Array x = Ints({0, 1, 0, 0});
  for (const E type : {E::kInt64, E::kInt32}) {
    const Array hits =
        Array::Read(*NonZero(c_, x.view(), {Layout::kFlat, type, 3}));
    EXPECT_TRUE(Gives(Put(x, hits, Ints({1}), {R::kAdd, ScatterMode::kDrop}),
                      Ints({0, 2, 0, 0})));
    EXPECT_TRUE(Fails(Put(x, hits, Ints({1})), kOutOfRange, {"position [1]"}));
  }
}

TEST_P(ScatterSemantics, NaNsAndZeros) {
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

TEST_P(ScatterSemantics, Arithmetic) {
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

TEST_P(ScatterSemantics, SomeTypesAreOnlyAssigned) {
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

TEST_P(ScatterSemantics, APackedTableMayBeLessThanAByte) {
  const auto pairs = [](const Dims& dims, const std::vector<uint8_t>& values) {
    return Array::Of(dims, values, TypeOf(E::kUInt2));
  };
  EXPECT_TRUE(
      Gives(Put(pairs({2, 2}, {0, 1, 2, 0}), Ints({1}), pairs({}, {3}), {}, 1),
            pairs({2, 2}, {0, 3, 2, 3})));
}

TEST_P(ScatterSemantics, Overlaps) {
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

TEST_P(ScatterSemantics, Masks) {
  const Array ends = Bools({1, 0, 1});
  EXPECT_TRUE(Gives(Masked(v_, ends, one_two_), Ints({1, 8, 2})));
  EXPECT_TRUE(Gives(Masked(v_, ends, Ints({}, {0})), Ints({0, 8, 0})));
  EXPECT_TRUE(
      Fails(Masked(v_, ends, Ints({1, 2, 3})), kInvalid, {"{3}", "{2}"}));
  EXPECT_TRUE(Gives(Masked(d_, Bools({0, 1}), Ints({1, 3}, {1, 2, 3})),
                    Ints({2, 3}, {11, 12, 13, 1, 2, 3})));
}

// The table is beyond the cache, so that many threads would partition.
class ScatterScratch : public ::testing::Test {
 protected:
  static constexpr int64_t kRows = 1 << 19;
  static constexpr int64_t kPicks = 100000;

  // The scratch of each operator that takes indices, at most.
  int64_t Most(const Context& context, int64_t successes = INT64_MAX) const {
    const TensorView at = indices_.view();
    const TensorView tuples(at.type(), at.data(), {kPicks, 1});
    int64_t most = 0;
    for (int op = 0; op < 3; ++op) {
      CountingAllocator allocator(successes);
      const Context c = context.WithAllocator(&allocator);
      const Placed placed(data_);
      const MutableTensorView out = placed.mutable_view();
      const absl::Status status =
          op == 0   ? ScatterInPlace(c, out, at, at, 0, {R::kAdd})
          : op == 1 ? ScatterElementsInPlace(c, out, at, at, 0, {R::kAdd})
                    : ScatterNDInPlace(c, out, tuples, at, {R::kAdd});
      EXPECT_TRUE(status.ok()) << status;
      EXPECT_EQ(Array::Read(out), expected_);
      EXPECT_EQ(allocator.live_bytes(), 0);
      most = std::max(most, allocator.total_bytes());
    }
    return most;
  }

  const Array data_ = Array(TypeOf(E::kInt64), {kRows});
  const Array indices_ = RandomIndices(kPicks, kRows);
  const Array expected_ =
      reference::Scatter(data_, indices_, indices_, 0, {R::kAdd})->array;
  const Context threads_ = Eager(Context().WithExecutor(ThreadExecutor(8)));
};

TEST_F(ScatterScratch, IsNoneWhenSerial) { EXPECT_EQ(Most(Context()), 0); }

TEST_F(ScatterScratch, IsAtMost16BytesAnIndex) {
  const int64_t most = Most(threads_);
  EXPECT_GT(most, 0) << "This input no longer tests anything.";
  EXPECT_LE(most, 16 * kPicks + 4096);
}

TEST_F(ScatterScratch, IsNotNeeded) { EXPECT_EQ(Most(threads_, 0), 0); }

TEST_F(ScatterScratch, FollowsTheIndicesThatAreStored) {
  CountingAllocator allocator;
  const Placed out(data_);
  const TensorView at(indices_.type, indices_.bytes.data(), {500, 200}, {0, 8});
  EXPECT_TRUE(ScatterInPlace(threads_.WithAllocator(&allocator),
                             out.mutable_view(), at, at, 0, {R::kAdd})
                  .ok());
  EXPECT_LE(allocator.total_bytes(), 16 * 200 + 4096);
}

TEST_F(ScatterScratch, IsOneBitForEachElementOfAMask) {
  const Array mask = RandomIndices(kRows, 2), one = Ints({1});
  const TensorView transposed(mask.type, mask.bytes.data(), {512, 1024},
                              {8, 4096});
  for (const Context& c :
       {Context(), Context().WithExecutor(ThreadExecutor(2))}) {
    for (const TensorView& hits : {mask.view(), transposed}) {
      Dims memory(kRows);
      const MutableTensorView out(memory.data(), hits.shape());
      CountingAllocator none(0), allocator;
      EXPECT_TRUE(Fails(
          MaskedScatterInPlace(c.WithAllocator(&none), out, hits, one.view()),
          kExhausted, {"cannot allocate"}));
      EXPECT_EQ(Array::Read(out).bytes, data_.bytes);
      EXPECT_TRUE(MaskedScatterInPlace(c.WithAllocator(&allocator), out, hits,
                                       one.view())
                      .ok());
      EXPECT_LE(allocator.total_bytes(), kRows / 8 + 1024);
    }
  }
}

TEST(ScatterHosts, TheFloatModeNeitherMattersNorChanges) {
  // Half are inexact in any sum, and half are denormal.
  std::vector<float> values(2050);
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = (i % 2 == 0 ? 1 : 1e-40F) * (1 + static_cast<float>(i) / 3001);
  const std::vector<float> reversed(values.rbegin(), values.rend());
  for (const Dims& dims : {Dims{2}, Dims{2048}, Dims{32, 64}}) {
    const auto take = [&](const std::vector<float>& all) {
      return Array::Of<float>(dims, {all.begin(), all.begin() + Product(dims)});
    };
    const Array data = take(values), indices = RandomIndices(dims[0], dims[0]);
    const Array updates = take({reversed.begin() + 1, reversed.end()});
    for (const R reduction : {R::kAdd, R::kMul, R::kMin, R::kMax}) {
      const Array expected =
          reference::Scatter(data, indices, updates, 0, {reduction})->array;
      const int rounding = reduction == R::kAdd ? FE_UPWARD : FE_TOWARDZERO;
      const FlushToZero flush;
      std::fesetround(rounding);
      const std::vector<bool> before = FloatBehaviour();
      for (const Context& c : EveryContext()) {
        EXPECT_TRUE(
            Gives(Scatter(dims[0] == 2 ? c : Eager(c), data.view(),
                          indices.view(), updates.view(), 0, {reduction}),
                  expected));
        EXPECT_EQ(FloatBehaviour(), before);
      }
      std::fesetround(FE_TONEAREST);
    }
  }
}

TEST(ScatterHosts, InPlaceTouchesOnlyItsRow) {
  constexpr int64_t kRows = 1 << 14, kRow = 1 << 16, kChosen = 12345;
  const Pages pages(kRows * kRow);
  uint8_t* const row = pages.begin() + kChosen * kRow;
  ASSERT_EQ(mprotect(pages.begin(), kRows * kRow, PROT_NONE), 0);
  ASSERT_EQ(mprotect(row, kRow, PROT_READ | PROT_WRITE), 0);
  const MutableTensorView data(pages.begin(), {kRows, kRow});
  const Array one = List<uint8_t>({1}), at = Ints({1, 1}, {kChosen});
  Array mask(TypeOf(E::kBool), {kRows});
  mask.bytes[kChosen] = 1;
  for (const Context& c : EveryContext()) {
    std::fill_n(row, kRow, 0);
    EXPECT_TRUE(MaskedScatterInPlace(c, data, mask.view(), one.view()).ok());
    EXPECT_TRUE(
        ScatterInPlace(c, data, at.view(), one.view(), 0, {R::kAdd}).ok());
    EXPECT_TRUE(
        ScatterNDInPlace(Eager(c), data, at.view(), one.view(), {R::kAdd})
            .ok());
    EXPECT_TRUE(ScatterElementsInPlace(c, data, at.view(), one.view()).ok());
    EXPECT_EQ(Dims({row[0], row[1], row[kRow - 1]}), Dims({1, 3, 3}));
  }
}

TEST(ScatterHosts, BroadcastIndicesAreAssignedAtOnce) {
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

TEST(ScatterHosts, InputsChangeDuringACall) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "This is a data race on purpose.";
#endif
  constexpr int64_t kSize = 20000;
  const Array numbers = RandomIndices(kSize, kSize);
  const Placed data(numbers), selector(numbers), updates(numbers);
  std::atomic<bool> done = false;
  std::thread meddler([&] {
    auto* const values =
        static_cast<volatile int64_t*>(selector.mutable_view().data());
    for (int64_t i = 0; !done; i = (i + 7919) % kSize) {
      for (const int64_t value :
           {int64_t{1} << 40, -kSize - 1, kSize, int64_t{0}, i})
        values[i] = values[0] = value;
    }
  });
  const MutableTensorView out = data.mutable_view();
  const TensorView &at = selector.view(), &from = updates.view();
  const TensorView two(at.type(), at.data(), {2});
  const TensorView tuples(at.type(), at.data(), {kSize, 1});
  const TensorView scalar(from.type(), from.data(), {});
  for (const Context& context : EveryContext()) {
    for (int i = 0; i < 4; ++i) {
      const Context c = i % 2 == 0 ? context : Eager(context);
      const ScatterOptions options = {
          R::kAdd, i < 2 ? ScatterMode::kError : ScatterMode::kDrop};
      for (const absl::Status& status :
           {ScatterInPlace(c, out, at, from, 0, options),
            ScatterInPlace(c, out, two, scalar),
            ScatterElementsInPlace(c, out, at, from, 0, options),
            ScatterNDInPlace(c, out, tuples, from, options),
            MaskedScatterInPlace(c, out, at, scalar)}) {
        EXPECT_TRUE(status.ok() || absl::IsOutOfRange(status)) << status;
      }
    }
  }
  done = true;
  meddler.join();
  EXPECT_TRUE(data.SurroundingsIntact());
}

// As one row, which vectors take, and as single elements.
TEST(ScatterShortFloats, EveryLeftOperandRoundsCorrectly) {
  std::vector<uint16_t> left(65536), near(65536), any(65536);
  std::iota(left.begin(), left.end(), 0);
  std::minstd_rand random(1);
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
