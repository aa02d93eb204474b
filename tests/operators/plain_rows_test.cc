// The loops that read their indices directly, and the tiny calls. They have a
// loop for each of many sizes, and need plain arguments that drawn cases seldom
// have all at once. So these tests go through the sizes, between guard pages.

#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "pluck/dispatch/access.h"
#include "pluck/kernels/boolean_mask.h"
#include "pluck/kernels/count_along.h"
#include "pluck/kernels/gather.h"
#include "pluck/kernels/gather_reduce.h"
#include "pluck/kernels/masked_scatter.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/scatter.h"
#include "pluck/tests/operators/gather_reduce_reference.h"
#include "pluck/tests/operators/gather_reference.h"
#include "pluck/tests/operators/nonzero_reference.h"
#include "pluck/tests/operators/scatter_reference.h"
#include "pluck/tests/support/elements.h"
#include "pluck/tests/support/expect.h"
#include "pluck/tests/support/hosts.h"
#include "pluck/tests/support/placed.h"

namespace pluck::testing {
namespace {

using E = ElementType;
using internal::Tuning;

constexpr int64_t kRows = 7;

Context Retuned(const Context& context,
                const std::function<void(Tuning&)>& change) {
  Tuning tuning = internal::TuningOf(context);
  change(tuning);
  return internal::Access::WithTuning(context, tuning);
}

// For each target: the defaults; a tiny call that always prefetches; a planned
// call that times its prefetching and streams; and one that is cut into tasks.
const std::vector<Context>& Ways() {
  static const std::vector<Context> ways = [] {
    std::vector<Context> all;
    for (const Target target : Target::Supported()) {
      const Context plain = Context().WithTarget(target);
      const Context prefetching = Retuned(plain, [](Tuning& t) {
        t.prefetch_min_bytes = t.scatter_prefetch_bytes = 0;
        t.bag_prefetch_bytes = t.prefetch_slow_ns = 0;
        t.prefetch_rows = 5;
        t.bag_near_bytes = 100;
      });
      const Context planned = Retuned(prefetching, [](Tuning& t) {
        t.tiny_bytes = t.stream_min_bytes = t.staged_stream_min_bytes = 0;
        t.prefetch_slow_ns = t.lookup_min_picks = 1;
        t.block_rows = 8;
      });
      all.insert(all.end(),
                 {plain, prefetching, planned,
                  Retuned(Eager(plain.WithExecutor(BackwardsExecutor())),
                          [](Tuning& t) { t.lookup_min_picks = 1; })});
    }
    return all;
  }();
  return ways;
}

// Small whole numbers of any type, so that no sum overflows.
Array Numbers(E type, const Dims& dims) {
  Array array(TypeOf(type), dims);
  for (int64_t i = 0; i < array.size(); ++i) {
    const int64_t whole = (i * 7 + i / 5) % 23;
    const auto single = static_cast<float>(whole) / 3;
    const auto twice = static_cast<double>(whole) / 3;
    const int64_t half = 0x3C00 + 17 * whole;
    std::memcpy(array.at(i),
                type == E::kFloat    ? static_cast<const void*>(&single)
                : type == E::kDouble ? static_cast<const void*>(&twice)
                : array.width == 2   ? &half
                                     : &whole,
                array.width);
  }
  return array;
}

Array Integers(E type, const Dims& dims, const Dims& values) {
  Array array(TypeOf(type), dims);
  for (int64_t i = 0; i < array.size(); ++i)
    std::memcpy(array.at(i), &values[i], array.width);
  return array;
}

// Indices into kRows rows, with `odd` at position `at` if that exists.
Array Picks(E type, const Dims& dims, int64_t at = -1, int64_t odd = 0) {
  Dims values(Product(dims));
  for (int64_t i = 0; i < Product(dims); ++i)
    values[i] = i == at ? odd : (i * 3 + i / 4) % kRows;
  return Integers(type, dims, values);
}

// `call` writes to a tensor that holds `before`. After an error, it must hold
// that still if `is_all_or_nothing`.
void ExpectEveryWay(
    const absl::StatusOr<Array>& expected, const Array& before,
    bool is_all_or_nothing,
    const std::function<absl::Status(const Context&, const MutableTensorView&)>&
        call) {
  // Each way gets a contiguous output, and every other one a slice of rows too.
  const int64_t width = Product(before.dims, 1);
  const bool is_matrix = before.dims.size() == 2;
  for (size_t turn = 0; turn < Ways().size() * (is_matrix ? 3 : 2) / 2;
       ++turn) {
    Placement placement;
    size_t way = turn;
    if (turn >= Ways().size()) {
      way = (turn - Ways().size()) * 2 + width % 2;
      placement.strides = {width + (width % 3 == 0 ? 1 : 16), 1};
    }
    const Placed out(before, placement);
    const absl::Status status = call(Ways()[way], out.mutable_view());
    ASSERT_EQ(status.code(), expected.status().code()) << status << turn;
    ASSERT_TRUE(
        absl::StrContains(status.message(), expected.status().message()))
        << status << expected.status();
    if (expected.ok() || is_all_or_nothing) {
      ASSERT_TRUE(Array::Read(out.view()).bytes ==
                  (expected.ok() ? *expected : before).bytes)
          << "turn " << turn << " for " << TensorShape(before.dims);
    }
    ASSERT_TRUE(out.SurroundingsIntact());
  }
}

void ExpectGather(const Array& data, const Array& indices,
                  IndexMode mode = IndexMode::kError) {
  const Placed d(data), i(indices);
  ExpectEveryWay(reference::Gather(data, indices, 0, 0, mode),
                 Array(data.type, {indices.size(), data.dims[1]}), false,
                 [&](const Context& c, const MutableTensorView& out) {
                   return GatherInto(c, d.view(), i.view(), 0, out, {0, mode});
                 });
}

void ExpectScatter(E type, int64_t width, const Array& indices,
                   Reduction reduction) {
  const Array data = Numbers(type, {kRows, width});
  const Array updates = Numbers(type, {indices.size(), width});
  const Placed i(indices), u(updates);
  const auto expected =
      reference::Scatter(data, indices, updates, 0, {reduction});
  ExpectEveryWay(
      expected.ok() ? absl::StatusOr<Array>(expected->array)
                    : expected.status(),
      data, true, [&](const Context& c, const MutableTensorView& out) {
        return ScatterInPlace(c, out, i.view(), u.view(), 0, {reduction});
      });
}

void ExpectBags(const Array& data, const reference::Bags& bags) {
  const Placed d(data), i(*bags.indices);
  std::optional<Placed> offsets, weights;
  GatherReduceOptions options = {bags.reduction};
  if (bags.offsets) offsets.emplace(*bags.offsets);
  if (bags.weights) options.weights = weights.emplace(*bags.weights).view();
  const int64_t count =
      offsets ? bags.offsets->size() - 1 : bags.indices->dims[0];
  ExpectEveryWay(reference::GatherReduce(data, bags, data.type),
                 Array(data.type, {count, data.dims[1]}), false,
                 [&](const Context& c, const MutableTensorView& out) {
                   return GatherReduceInto(
                       c, d.view(), i.view(),
                       offsets ? std::optional(offsets->view()) : std::nullopt,
                       out, options);
                 });
}

E IndexType(int64_t number) { return number % 2 == 0 ? E::kInt64 : E::kInt32; }

TEST(PlainRows, EverySizeOfRowIsGatheredAndAssigned) {
  for (int64_t bytes = 1; bytes <= 330; ++bytes) {
    for (const E index : {E::kInt32, E::kInt64}) {
      ExpectGather(Numbers(E::kUInt8, {kRows, bytes}), Picks(index, {23}));
      ExpectScatter(E::kUInt8, bytes, Picks(index, {23}), Reduction::kNone);
    }
  }
}

TEST(PlainRows, EveryWidthOfRowIsConverted) {
  const std::pair<E, E> conversions[] = {{E::kFloat, E::kFloat16},
                                         {E::kFloat, E::kBFloat16},
                                         {E::kFloat16, E::kFloat},
                                         {E::kBFloat16, E::kFloat}};
  for (const auto& [from, to] : conversions) {
    for (int64_t width = 1; width <= 50; ++width) {
      // A negative index sends the later picks down another path.
      const Array picks = Picks(IndexType(width / 2), {40}, 29, -1);
      const Array table = Numbers(from, {kRows, width});
      const Array updates = Numbers(from, {40, width});
      const Placed t(table), i(picks), u(updates);
      GatherOptions options;
      options.result_type = TypeOf(to);
      ExpectEveryWay(
          reference::Gather(reference::Converted(table, TypeOf(to)), picks, 0),
          Array(TypeOf(to), {40, width}), false,
          [&](const Context& c, const MutableTensorView& out) {
            return GatherInto(c, t.view(), i.view(), 0, out, options);
          });
      const Array data(TypeOf(to), {kRows, width});
      ExpectEveryWay(reference::Scatter(data, picks, updates, 0, {})->array,
                     data, true,
                     [&](const Context& c, const MutableTensorView& out) {
                       return ScatterInPlace(c, out, i.view(), u.view());
                     });
    }
  }
}

TEST(PlainRows, EverySizeOfRowIsAdded) {
  for (const E type : {E::kFloat, E::kDouble, E::kInt32, E::kInt64}) {
    for (int64_t width = 1; width <= (type == E::kFloat ? 50 : 20); ++width) {
      for (const E index : {E::kInt32, E::kInt64})
        ExpectScatter(type, width, Picks(index, {23}), Reduction::kAdd);
    }
  }
}

TEST(PlainRows, EveryWidthOfBagIsReduced) {
  for (int64_t width = 1; width <= 1100; width += width < 140 ? 1 : 61) {
    for (const E index : {E::kInt32, E::kInt64}) {
      const Array data = Numbers(E::kFloat, {kRows, width});
      const Array equal = Picks(index, {7, 2}), flat = Picks(index, {9});
      const Array offsets = Integers(IndexType(width), {5}, {0, 2, 2, 8, 9});
      ExpectBags(data, {equal});
      ExpectBags(data, {equal, std::nullopt, Numbers(E::kFloat, {7, 2})});
      ExpectBags(data, {flat, offsets, std::nullopt, BagReduction::kMean});
      ExpectBags(data, {flat, offsets, Numbers(E::kFloat, {9})});
    }
    const E types[] = {E::kFloat16, E::kBFloat16, E::kDouble, E::kInt64,
                       E::kInt32};
    for (const auto reduction : {BagReduction::kSum, BagReduction::kMax}) {
      ExpectBags(Numbers(types[width % 5], {kRows, width}),
                 {Picks(E::kInt64, {9}), Ints({0, 2, 2, 8, 9}), std::nullopt,
                  reduction});
    }
  }
}

TEST(PlainRows, TotalsWiderThanTheirBufferAreNarrowed) {
  ExpectBags(Numbers(E::kBFloat16, {kRows, 2049}), {Picks(E::kInt64, {3, 2})});
  ExpectBags(Numbers(E::kFloat16, {kRows, 100}), {Picks(E::kInt64, {45, 2})});
}

// The positions are in a sample, in a prefetched stretch, and at the ends.
TEST(PlainRows, ANegativeOrBadIndexMayStandAnywhere) {
  constexpr int64_t kPicks = 2400;
  int64_t turn = 0;
  for (const int64_t at : {0, 1, 127, 128, 131, 2200, 2397, 2399}) {
    for (const int64_t odd : Dims{-1, kRows, -kRows - 1, int64_t{1} << 32}) {
      for (const int64_t width : {1, 3}) {
        const E index = odd > kRows ? E::kInt64 : IndexType(turn++ / 3);
        const Array data = Numbers(E::kFloat, {kRows, width});
        const Array picks = Picks(index, {kPicks}, at, odd);
        ExpectGather(data, picks);
        ExpectScatter(E::kFloat, width, picks, Reduction::kAdd);
        ExpectBags(data, {Picks(index, {kPicks / 2, 2}, at, odd)});
      }
    }
  }
}

TEST(PlainRows, EveryModeTreatsManyIndicesOutsideTheAxis) {
  for (const int64_t reach : {kRows, 2 * kRows, 5 * kRows}) {
    Dims values(700);
    for (int64_t i = 0; i < 700; ++i)
      values[i] = (i * 11 + i / 9) % (kRows + reach) - kRows;
    for (const int64_t last : Dims{0, INT32_MIN, INT64_MIN, INT64_MAX}) {
      values.back() = last;
      for (const int64_t bytes : {1, 2, 3, 4, 8}) {
        for (int way = 0; way < 8; ++way) {
          ExpectGather(Numbers(E::kUInt8, {kRows, bytes}),
                       Integers(IndexType(way), {700}, values),
                       static_cast<IndexMode>(way / 2));
        }
      }
    }
  }
}

TEST(PlainRows, OffsetsThatAreAllButEvenAreNotEqualBags) {
  const Array data = Numbers(E::kFloat, {kRows, 4});
  for (int64_t moved = 0; moved < 21; ++moved) {
    Dims offsets(22);
    for (int64_t i = 1; i <= 21; ++i) offsets[i] = 2 * i + (i == moved ? 1 : 0);
    for (const E type : {E::kInt32, E::kInt64})
      ExpectBags(data, {Picks(type, {42}), Integers(type, {22}, offsets)});
  }
}

TEST(PlainRows, BadOffsetsAreRefusedWhateverTheirLowHalves) {
  const Array data = Numbers(E::kFloat, {kRows, 4});
  const Array picks = Picks(E::kInt64, {6});
  for (const int64_t bad :
       Dims{(int64_t{1} << 32) + 4, -(int64_t{1} << 32) + 4, -1, 1, 7}) {
    for (const Context& context : Ways()) {
      EXPECT_TRUE(Fails(GatherReduce(context, data.view(), picks.view(),
                                     Ints({0, 2, bad, 6}).view()),
                        kInvalid, {"at position 2"}));
    }
  }
}

TEST(PlainRows, EveryLengthOfTinyMask) {
  for (int64_t size = 1; size <= 520; size += size < 200 ? 1 : 29) {
    Array mask(TypeOf(size % 2 == 0 ? E::kBool : E::kInt16), {size});
    for (int64_t i = 0; i < size; ++i) *mask.at(i) = (i * 7 + size) % 5 < 2;
    const Array hits = reference::NonZero(mask, {Layout::kFlat});
    const Array data = Numbers(E::kUInt8, {size, size % 9 + 1});
    const Array kept = *reference::Gather(data, hits, 0);
    const Array values = Numbers(E::kUInt8, kept.dims);
    const Placed m(mask), d(data), v(values);
    ExpectEveryWay(
        hits, Array(hits.type, hits.dims), false,
        [&](const Context& c, const MutableTensorView& out) {
          return NonZeroInto(c, m.view(), out, {Layout::kFlat}).status();
        });
    ExpectEveryWay(Ints({}, {hits.size()}), Ints({}, {-1}), false,
                   [&](const Context& c, const MutableTensorView& out) {
                     return CountNonZeroAlongInto(c, m.view(), {0}, out);
                   });
    ExpectEveryWay(kept, Array(kept.type, kept.dims), false,
                   [&](const Context& c, const MutableTensorView& out) {
                     return BooleanMaskInto(c, d.view(), m.view(), out);
                   });
    ExpectEveryWay(reference::Scatter(data, hits, values, 0)->array, data, true,
                   [&](const Context& c, const MutableTensorView& out) {
                     return MaskedScatterInPlace(c, out, m.view(), v.view());
                   });
  }
}

// A tiny call that stops leaves its output to the planned path.
TEST(PlainRows, ACallThatStartsAgainAllocatesOnce) {
  const Array data = Numbers(E::kFloat, {kRows, 4});
  const Array picks = Picks(E::kInt64, {300, 2}, 599, -1);
  CountingAllocator for_gather(1), for_bags(1);
  EXPECT_TRUE(Gives(
      Gather(Context().WithAllocator(&for_gather), data.view(), picks.view()),
      *reference::Gather(data, picks, 0)));
  EXPECT_TRUE(Gives(GatherReduce(Context().WithAllocator(&for_bags),
                                 data.view(), picks.view()),
                    *reference::GatherReduce(data, {picks}, data.type)));
}

}  // namespace
}  // namespace pluck::testing
