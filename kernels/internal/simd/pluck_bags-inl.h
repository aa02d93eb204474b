// Reduces bags of rows in registers. Highway includes it once for each target.

#if defined(PLUCK_KERNELS_INTERNAL_SIMD_BAGS_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef PLUCK_KERNELS_INTERNAL_SIMD_BAGS_INL_H_
#undef PLUCK_KERNELS_INTERNAL_SIMD_BAGS_INL_H_
#else
#define PLUCK_KERNELS_INTERNAL_SIMD_BAGS_INL_H_
#endif

#include <algorithm>
#include <limits>
#include <type_traits>
#include <utility>

#include "kernels/internal/simd/pluck_numbers-inl.h"
#include "pluck/kernels/internal/simd/bag_loops.h"

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {

// A row of elements that are the totals' type, or are widened to it. It has the
// same members as FusedRow.
template <typename T>
struct PlainRow {
  using Total = std::conditional_t<kIsShortFloat<T>, float, T>;
  using Weight = Total;
  static constexpr size_t kBits = 8 * sizeof(LaneOf<T>);
  static constexpr bool kHasScale = false;

  HWY_INLINE PlainRow(const uint8_t* row, int64_t /*scale_offset*/,
                      size_t column)
      : strip(row + column * sizeof(LaneOf<T>)) {}

  template <size_t kLanes, class D>
  HWY_INLINE hn::Vec<D> Load(D d, size_t first) const {
    return LoadWidened<T>(d, strip + first * sizeof(LaneOf<T>));
  }

  const uint8_t* const strip;
};

// A row of int32 whose totals are int64.
struct WideRow : PlainRow<int32_t> {
  using Total = int64_t;

  HWY_INLINE WideRow(const uint8_t* row, int64_t scale_offset, size_t column)
      : PlainRow(row, scale_offset, column) {}

  template <size_t kLanes, class D>
  HWY_INLINE hn::Vec<D> Load(D d, size_t first) const {
    return hn::PromoteTo(d, LoadBytes(hn::Rebind<int32_t, D>(),
                                      strip + first * sizeof(int32_t)));
  }
};

// total + next * weight, where the factors fit in int32. Sets the sign bit of
// `overflow` if the sum does not fit in int64.
template <class D, class V = hn::Vec<D>>
HWY_INLINE V AddWideProduct(D /*d*/, V total, V next, int32_t weight,
                            V& overflow) {
  const hn::Repartition<int32_t, D> d32;
  const V product = hn::MulEven(hn::BitCast(d32, next), hn::Set(d32, weight));
  const V sum = hn::Add(total, product);
  overflow = hn::OrAnd(overflow, hn::Xor(total, sum), hn::Xor(product, sum));
  return sum;
}

// The total of no rows, which any row then replaces or adds to.
template <BagCombine kCombine, typename T>
constexpr T Identity() {
  using Limits = std::numeric_limits<T>;
  if (kCombine == BagCombine::kMin)
    return Limits::has_infinity ? Limits::infinity() : Limits::max();
  if (kCombine == BagCombine::kMax)
    return Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  return 0;
}

template <BagCombine kCombine, class D, class V = hn::Vec<D>>
HWY_INLINE V Combined(D d, V total, V next, hn::TFromD<D> weight) {
  constexpr bool kIsMax = kCombine == BagCombine::kMax;
  if constexpr (kCombine == BagCombine::kSum) {
    return hn::Add(total, next);
  } else if constexpr (kCombine == BagCombine::kWeightedSum) {
    return hn::Add(total, hn::Mul(next, hn::Set(d, weight)));
  } else if constexpr (std::is_integral_v<hn::TFromD<D>>) {
    return kIsMax ? hn::Max(total, next) : hn::Min(total, next);
  } else {
    // Targets differ on which of -0 and 0 Min and Max return, so both operand
    // orders are combined to get the right sign. Targets differ on NaN too, so
    // a NaN operand sets every bit of the result, which makes a NaN.
    const V extreme = kIsMax
                          ? hn::And(hn::Max(total, next), hn::Max(next, total))
                          : hn::Or(hn::Min(total, next), hn::Min(next, total));
#if HWY_ARCH_X86
    return hn::Or(extreme, hn::VecFromMask(d, hn::IsEitherNaN(total, next)));
#else
    // Equivalent to IsEitherNaN, but avoids an Or of masks, which GCC 12
    // miscompiles on SVE.
    return hn::Or3(extreme, hn::VecFromMask(d, hn::IsNaN(total)),
                   hn::VecFromMask(d, hn::IsNaN(next)));
#endif
  }
}

// Runs `statement` for each of the first kVectors totals, as `total` with the
// number `k`. SVE has no arrays of vectors.
#define PLUCK_FOR_TOTAL(number, statement)        \
  if constexpr ((number) < kVectors) {            \
    [[maybe_unused]] constexpr size_t k = number; \
    auto& total = total##number;                  \
    statement;                                    \
  }
#define PLUCK_FOR_EACH_TOTAL(statement) \
  PLUCK_FOR_TOTAL(0, statement)         \
  PLUCK_FOR_TOTAL(1, statement)         \
  PLUCK_FOR_TOTAL(2, statement)         \
  PLUCK_FOR_TOTAL(3, statement)         \
  PLUCK_FOR_TOTAL(4, statement)         \
  PLUCK_FOR_TOTAL(5, statement)         \
  PLUCK_FOR_TOTAL(6, statement) PLUCK_FOR_TOTAL(7, statement)

// Prefetches to L1, unlike PrefetchAt, because no stores compete for L1 here.
HWY_INLINE void PrefetchNear(uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  hwy::Prefetch(reinterpret_cast<const uint8_t*>(address));
}

template <class Row, size_t kColumns>
HWY_INLINE void PrefetchStrip(uintptr_t row, int64_t scale_offset,
                              size_t column) {
  constexpr size_t kBytes = (kColumns * Row::kBits + 7) / 8;
  const uintptr_t strip = row + column * Row::kBits / 8;
  HWY_UNROLL(8)
  for (size_t i = 0; i < kBytes; i += kLine) PrefetchNear(strip + i);
  if (kColumns > 1) PrefetchNear(strip + kBytes - 1);
  if (Row::kHasScale) PrefetchNear(row + scale_offset + 4);
}

template <class Row, BagCombine kCombine, size_t kColumns>
size_t ReduceBags(const BagWork& work) {
  using T = typename Row::Total;
  using Weight = typename Row::Weight;
  constexpr bool kIsWide = std::is_same_v<Row, WideRow>;
  constexpr size_t kLanes = HWY_MIN(kColumns, kVectorBytes / sizeof(T));
  constexpr size_t kVectors = kColumns / kLanes;
  constexpr size_t kBytes = kLanes * sizeof(T);
  const hn::CappedTag<T, kLanes> d;
  const BagWork w = work;  // No store below can alias this.
  size_t overflowed = w.bags;
  int64_t begin = 0;
  int64_t earlier = w.carried_rows;
  for (size_t bag = 0; bag < w.bags; ++bag) {
    const int64_t end = w.ends[bag] - w.picks.first;
    const int64_t count = earlier + end - begin;
    for (int64_t strip = 0; strip < w.strips; ++strip) {
      const size_t column = w.first_column + strip * kColumns;
      const size_t at = strip * kColumns * sizeof(T);
      auto total0 = hn::Set(d, count == 0 ? T{0} : Identity<kCombine, T>());
      [[maybe_unused]] auto total1 = total0, total2 = total0, total3 = total0,
                            total4 = total0, total5 = total0, total6 = total0,
                            total7 = total0;
      [[maybe_unused]] auto overflow = hn::Zero(d);
      if (HWY_UNLIKELY(earlier != 0)) {
        PLUCK_FOR_EACH_TOTAL(total = LoadBytes(d, w.carried + at + k * kBytes))
        // Checking the carried total against 2^62 is enough: one block of int32
        // cannot take an unweighted sum from 2^62 to 2^63.
        if constexpr (kIsWide && kCombine == BagCombine::kSum) {
          PLUCK_FOR_EACH_TOTAL(
              overflow =
                  hn::Or(overflow, hn::Xor(total, hn::ShiftLeft<1>(total))))
        }
      }
      for (int64_t i = begin; i < end; ++i) {
        if (w.lookahead != 0) {
          const auto row_ahead = [&](size_t rows) {
            return Address(w.table) + w.picks.rows[i + rows] * w.row_stride;
          };
          if (w.near_rows != w.lookahead)
            PrefetchAt(row_ahead(w.lookahead) + column * Row::kBits / 8);
          PrefetchStrip<Row, kColumns>(row_ahead(w.near_rows), w.scale_offset,
                                       column);
        }
        const Row row(w.table + w.picks.rows[i] * w.row_stride, w.scale_offset,
                      column);
        const Weight weight =
            kCombine == BagCombine::kWeightedSum
                ? LoadScalar<Weight>(w.picks.weights + i * sizeof(Weight))
                : Weight{1};
        if constexpr (kIsWide && kCombine == BagCombine::kWeightedSum) {
          PLUCK_FOR_EACH_TOTAL(
              total = AddWideProduct(d, total,
                                     row.template Load<kLanes>(d, k * kLanes),
                                     weight, overflow))
        } else {
          PLUCK_FOR_EACH_TOTAL(
              total = Combined<kCombine>(
                  d, total, row.template Load<kLanes>(d, k * kLanes), weight))
        }
      }
      if constexpr (kIsWide) {
        if (!hn::AllFalse(d, hn::IsNegative(overflow)))
          overflowed = std::min(overflowed, bag);
      }
      if constexpr (kCombine == BagCombine::kSum &&
                    std::is_floating_point_v<T>) {
        if (w.divides && count != 0) {
          const auto divisor = hn::Set(d, static_cast<T>(count));
          PLUCK_FOR_EACH_TOTAL(total = hn::Div(total, divisor))
        }
      }
      uint8_t* const out = w.out + bag * w.out_stride + at;
      PLUCK_FOR_EACH_TOTAL(StoreBytes(total, d, out + k * kBytes))
    }
    begin = end;
    earlier = 0;
  }
  return overflowed;
}

#undef PLUCK_FOR_EACH_TOTAL
#undef PLUCK_FOR_TOTAL

// Sums get a loop for every strip size from 16 bytes to eight vectors. Min and
// max need extra registers, so they stop at four vectors, and they skip some
// sizes to save build time.
template <class Row, BagCombine kCombine, size_t kLog2>
constexpr BagLoops::Reduce LoopOrNull() {
  constexpr size_t kBytes = sizeof(typename Row::Total) << kLog2;
  constexpr bool kSums =
      kCombine == BagCombine::kSum || kCombine == BagCombine::kWeightedSum;
  constexpr bool kIsWanted = kSums ? kBytes >= 16 && kBytes <= 8 * kVectorBytes
                                   : kBytes == 16 || kBytes == kVectorBytes ||
                                         kBytes == 4 * kVectorBytes;
  constexpr bool kExists =
      kSums ? !std::is_same_v<typename Row::Total, int32_t> : !Row::kHasScale;
  if constexpr (kExists && (kLog2 == 0 || kIsWanted)) {
    return ReduceBags<Row, kCombine, size_t{1} << kLog2>;
  } else {
    return nullptr;
  }
}

// Each number stands for a BagCombine and a size.
template <class Row, size_t... kNumbers>
constexpr void AddEachLoop(BagLoops& table, BagElement element,
                           std::index_sequence<kNumbers...> /*numbers*/) {
  auto& loops = table.reduce[static_cast<int>(element)];
  ((loops[kNumbers / kStripSizes][kNumbers % kStripSizes] =
        LoopOrNull<Row, static_cast<BagCombine>(kNumbers / kStripSizes),
                   kNumbers % kStripSizes>()),
   ...);
}

template <class Row>
constexpr void AddLoops(BagLoops& table, BagElement element) {
  AddEachLoop<Row>(
      table, element,
      std::make_index_sequence<size_t{kBagCombines} * kStripSizes>());
}

}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_BAGS_INL_H_
