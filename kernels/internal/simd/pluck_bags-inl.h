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

  HWY_INLINE PlainRow(const uint8_t* start, int64_t /*scale_offset*/)
      : strip(start) {}

  template <size_t kLanes, class D>
  HWY_INLINE hn::Vec<D> Load(D d, size_t first) const {
    return LoadWidened<T>(d, strip + first * sizeof(LaneOf<T>));
  }

  const uint8_t* strip;
};

// A row of int32 whose totals are int64.
struct WideRow : PlainRow<int32_t> {
  using Total = int64_t;

  HWY_INLINE WideRow(const uint8_t* start, int64_t scale_offset)
      : PlainRow(start, scale_offset) {}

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
#define PLUCK_FOR_FOUR_TOTALS(a, b, c, d, statement) \
  PLUCK_FOR_TOTAL(a, statement)                      \
  PLUCK_FOR_TOTAL(b, statement)                      \
  PLUCK_FOR_TOTAL(c, statement) PLUCK_FOR_TOTAL(d, statement)
#define PLUCK_FOR_EACH_TOTAL(statement)          \
  PLUCK_FOR_FOUR_TOTALS(0, 1, 2, 3, statement)   \
  PLUCK_FOR_FOUR_TOTALS(4, 5, 6, 7, statement)   \
  PLUCK_FOR_FOUR_TOTALS(8, 9, 10, 11, statement) \
  PLUCK_FOR_FOUR_TOTALS(12, 13, 14, 15, statement)

// Declares the totals, all with this value.
#define PLUCK_TOTALS(value)                                                   \
  auto total0 = value;                                                        \
  [[maybe_unused]] auto total1 = total0, total2 = total0, total3 = total0,    \
                        total4 = total0, total5 = total0, total6 = total0,    \
                        total7 = total0, total8 = total0, total9 = total0,    \
                        total10 = total0, total11 = total0, total12 = total0, \
                        total13 = total0, total14 = total0, total15 = total0

// Prefetches to L1, unlike PrefetchAt, because no stores compete for L1 here.
HWY_INLINE void PrefetchNear(uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  hwy::Prefetch(reinterpret_cast<const uint8_t*>(address));
}

// A strip of kVectors vectors of kLanes columns. The later half of the vectors
// are moved back so that the last ends with the strip, which may then have any
// width down to half. Columns that two vectors share get the same total in
// both.
template <class Row, size_t kLanes, size_t kVectors>
class Strip {
 public:
  using T = typename Row::Total;
  static constexpr size_t kColumns = kLanes * kVectors;

  explicit Strip(size_t row_columns)
      : shift_(kVectors == 1 ? 0
                             : ptrdiff_t(HWY_MIN(row_columns, kColumns)) -
                                   ptrdiff_t{kColumns}) {}

  size_t columns() const { return kColumns + shift_; }

  // Vector k of the strip that starts at `row`.
  template <class D>
  HWY_INLINE hn::Vec<D> Load(D d, const Row& row, size_t k) const {
    Row moved = row;
    if (2 * k >= kVectors) moved.strip += shift_ * int{Row::kBits} >> 3;
    return moved.template Load<kLanes>(d, k * kLanes);
  }

  // Where vector k is among the strip's totals.
  template <typename Byte>
  HWY_INLINE Byte* TotalAt(Byte* totals, size_t k) const {
    if (2 * k >= kVectors) totals += shift_ * int{sizeof(T)};
    return totals + k * kLanes * sizeof(T);
  }

  static constexpr size_t kBytes = (kColumns * Row::kBits + 7) / 8;

  // A fused row's scale follows the codes of its last strip, or starts the row.
  template <bool kHasStrips>
  HWY_INLINE void Prefetch(uintptr_t strip, int64_t scale_offset) const {
    HWY_UNROLL(16)
    for (size_t i = 0; i < kBytes; i += kLine) PrefetchNear(strip + i);
    if (Row::kHasScale ? kHasStrips || kBytes % kLine == 0 || scale_offset < 0
                       : kBytes > 16)
      PrefetchNear(strip + columns() * Row::kBits / 8 - 1);
    if (Row::kHasScale) PrefetchNear(strip + scale_offset + 3);
  }

 private:
  const ptrdiff_t shift_;  // In columns, and 0 or less.
};

// Like a volatile read, but leaves the compiler free to choose the addressing.
// It cannot read the number again after the number has been checked.
template <typename T>
HWY_INLINE uint64_t ReadOnce(const T* from) {
  uint64_t value = LoadScalar<T>(reinterpret_cast<const uint8_t*>(from));
  asm("" : "+r"(value));
  return value;
}

template <BagCombine kCombine, typename Weight>
HWY_INLINE Weight WeightOf(const uint8_t* weights, int64_t pick) {
  return kCombine == BagCombine::kWeightedSum
             ? LoadScalar<Weight>(weights + pick * sizeof(Weight))
             : Weight{1};
}

// Only a loop with kHasStrips takes rows that are wider than its strip. The
// last strip then ends at the last column.
template <class Row, BagCombine kCombine, typename Index, size_t kLanes,
          size_t kVectors, bool kHasStrips>
HWY_FLATTEN size_t ReduceBags(const BagWork& work) {
  using T = typename Row::Total;
  constexpr bool kIsWide = std::is_same_v<Row, WideRow>;
  constexpr bool kOrders =
      kCombine == BagCombine::kMin || kCombine == BagCombine::kMax;
  const hn::CappedTag<T, kLanes> d;
  // What each row needs is copied, so that it stays in registers.
  const Strip<Row, kLanes, kVectors> strip(work.columns);
  const int64_t stride = work.stride;
  const uint64_t limit = work.limit;
  const uint8_t* const weights = work.weights;
  const auto* const indices = static_cast<const Index*>(work.indices);
  const auto* ends = static_cast<const uint8_t*>(work.ends);
  const size_t last_strip = kHasStrips ? work.columns - strip.columns() : 0;
  const size_t skipped = work.first_column * Row::kBits / 8;
  const uint8_t* table = work.table + skipped;
  int64_t scale_offset = work.scale_offset - skipped;

  PLUCK_TOTALS(hn::Set(d, (Identity<kCombine, T>())));
  [[maybe_unused]] auto overflow = hn::Zero(d);
  const auto take_carried = [&](size_t column) HWY_ATTR {
    PLUCK_FOR_EACH_TOTAL(
        total =
            LoadBytes(d, strip.TotalAt(work.carried + column * sizeof(T), k)))
    // Checking the carried total against 2^62 is enough: one block of int32
    // cannot take an unweighted sum from 2^62 to 2^63.
    if constexpr (kIsWide && kCombine == BagCombine::kSum) {
      PLUCK_FOR_EACH_TOTAL(
          overflow = hn::Or(overflow, hn::Xor(total, hn::ShiftLeft<1>(total))))
    }
  };
  const auto add_row = [&](int64_t i) HWY_ATTR {
    const uint64_t index = ReadOnce(indices + i);
    if (HWY_UNLIKELY(index >= limit)) return false;
    const Row row(table + static_cast<int64_t>(index) * stride, scale_offset);
    const auto weight = WeightOf<kCombine, typename Row::Weight>(weights, i);
    if constexpr (kIsWide && kCombine == BagCombine::kWeightedSum) {
      PLUCK_FOR_EACH_TOTAL(
          total =
              AddWideProduct(d, total, strip.Load(d, row, k), weight, overflow))
    } else {
      PLUCK_FOR_EACH_TOTAL(
          total = Combined<kCombine>(d, total, strip.Load(d, row, k), weight))
    }
    return true;
  };
  // These indices are not checked, so the sums may wrap.
  const int64_t prefetching_picks = work.prefetching_picks;
  const Index* const near_indices = indices + work.near_rows;
  const auto prefetch = [&](int64_t i) HWY_ATTR {
    if constexpr (kHasStrips || strip.kBytes > kLine)
      PrefetchAt(Address(table) +
                 uint64_t{indices[i + work.lookahead]} * stride);
    strip.template Prefetch<kHasStrips>(
        Address(table) + uint64_t{near_indices[i]} * stride, scale_offset);
  };

  if (!kHasStrips && work.carried_rows != 0) take_carried(0);
  size_t overflowed = work.bags;
  uint8_t* out = work.out;
  auto last_end = static_cast<uint32_t>(work.start);
  int64_t begin = 0;
  for (size_t bag = 0; bag < work.bags; ++bag) {
    const auto next_end = static_cast<uint32_t>(
        ReadOnce(reinterpret_cast<const uint32_t*>(ends)));
    const int64_t end = begin + work.length + (next_end - last_end);
    if (HWY_UNLIKELY(end > work.picks)) return bag;
    for (size_t column = 0;;) {
      if constexpr (kHasStrips) {
        table = work.table + skipped + column * Row::kBits / 8;
        scale_offset = work.scale_offset - (table - work.table);
        if (HWY_UNLIKELY(work.carried_rows != 0) && bag == 0)
          take_carried(column);
      }
      for (int64_t i = begin; i < end; ++i) {
        if (i < prefetching_picks) prefetch(i);
        if (!add_row(i)) return bag;
      }
      if constexpr (kIsWide) {
        if (!hn::AllFalse(d, hn::IsNegative(overflow)))
          overflowed = std::min(overflowed, bag);
        overflow = hn::Zero(d);
      }
      const auto rows = [&] {
        return end - begin + (bag == 0 ? work.carried_rows : 0);
      };
      if constexpr (kOrders) {
        if (rows() == 0) {
          PLUCK_FOR_EACH_TOTAL(total = hn::Zero(d))
        }
      } else if constexpr (kCombine == BagCombine::kSum &&
                           std::is_floating_point_v<T>) {
        if (HWY_UNLIKELY(work.divides) && rows() != 0) {
          const auto divisor = hn::Set(d, static_cast<T>(rows()));
          PLUCK_FOR_EACH_TOTAL(total = hn::Div(total, divisor))
        }
      }
      PLUCK_FOR_EACH_TOTAL(
          StoreBytes(total, d, strip.TotalAt(out + column * sizeof(T), k)))
      PLUCK_FOR_EACH_TOTAL(total = hn::Set(d, Identity<kCombine, T>()))
      if (column == last_strip) break;
      column = std::min(column + strip.kColumns, last_strip);
    }
    begin = end;
    last_end = next_end;
    ends += work.end_step;
    out += work.out_stride;
  }
  return overflowed;
}

// Sums bags that have ends, and does nothing else. A bag may be one narrow row,
// so every instruction for a bag counts.
template <class Row, BagCombine kCombine, typename Index, size_t kLanes,
          size_t kVectors>
size_t ReduceUnevenBags(const BagWork& work) {
  using T = typename Row::Total;
  const hn::CappedTag<T, kLanes> d;
  const BagWork w = work;  // No store below can alias this.
  PLUCK_PRECONDITION(w.first_column == 0 && w.end_step != 0 && !w.divides);
  const Strip<Row, kLanes, kVectors> strip(w.columns);
  const auto* const indices = static_cast<const Index*>(w.indices);
  const auto* const first_end = static_cast<const uint8_t*>(w.ends);
  const uint8_t* const last_end = first_end + w.bags * w.end_step;
  const uint8_t* ends = first_end;
  uint8_t* out = w.out;
  const auto bags_done = [&] { return (ends - first_end) / w.end_step; };
  for (uint64_t i = 0; ends != last_end;
       ends += w.end_step, out += w.out_stride) {
    // An end before the start wraps to a huge number.
    const uint64_t end =
        ReadOnce(reinterpret_cast<const uint32_t*>(ends)) - w.start;
    if (HWY_UNLIKELY(end > static_cast<uint64_t>(w.picks))) return bags_done();
    PLUCK_TOTALS(hn::Zero(d));
    if (HWY_LIKELY(i < end)) {
      do {
        const uint64_t index = ReadOnce(indices + i);
        if (HWY_UNLIKELY(index >= w.limit)) return bags_done();
        const Row row(w.table + static_cast<int64_t>(index) * w.stride,
                      w.scale_offset);
        const T weight = WeightOf<kCombine, T>(w.weights, i);
        PLUCK_FOR_EACH_TOTAL(
            total = Combined<kCombine>(d, total, strip.Load(d, row, k), weight))
      } while (++i != end);
    } else if (i != end) {
      return bags_done();
    }
    PLUCK_FOR_EACH_TOTAL(StoreBytes(total, d, strip.TotalAt(out, k)))
  }
  return w.bags;
}

// Sums a few equal bags at a time, with total k in bag k / kStripVectors. Their
// additions do not wait for each other, and they share the loop's own cost. It
// stops where too few bags are left.
template <class Row, BagCombine kCombine, typename Index, size_t kLanes,
          size_t kStripVectors>
size_t ReduceEqualBags(const BagWork& work) {
  using T = typename Row::Total;
  constexpr size_t kBags = kStripVectors <= 2 ? 4 : 2;
  constexpr size_t kVectors = kBags * kStripVectors;
  const hn::CappedTag<T, kLanes> d;
  const BagWork w = work;  // No store below can alias this.
  const Strip<Row, kLanes, kStripVectors> strip(w.columns);
  const uint8_t* const table = w.table;
  PLUCK_PRECONDITION(w.first_column == 0);
  const auto* indices = static_cast<const Index*>(w.indices);
  const uint8_t* weights = w.weights;
  const int64_t length = w.length;
  const size_t whole = w.bags - w.bags % kBags;
  uint8_t* out = w.out;
  for (size_t bag = 0; bag < whole; bag += kBags, out += kBags * w.out_stride) {
    PLUCK_TOTALS(hn::Zero(d));
    const Index* const end = indices + length;
    do {
      const uint8_t* rows[kBags];
      HWY_UNROLL(4)
      for (size_t b = 0; b < kBags; ++b) {
        const uint64_t index = ReadOnce(indices + b * length);
        if (HWY_UNLIKELY(index >= w.limit)) return bag;
        rows[b] = table + static_cast<int64_t>(index) * w.stride;
      }
      PLUCK_FOR_EACH_TOTAL(
          total = Combined<kCombine>(
              d, total,
              strip.Load(d, Row(rows[k / kStripVectors], w.scale_offset),
                         k % kStripVectors),
              WeightOf<kCombine, T>(weights, k / kStripVectors * length)))
      if (kCombine == BagCombine::kWeightedSum) weights += sizeof(T);
    } while (++indices != end);
    indices += (kBags - 1) * length;
    if (kCombine == BagCombine::kWeightedSum)
      weights += (kBags - 1) * length * sizeof(T);
    if (kCombine == BagCombine::kSum && HWY_UNLIKELY(w.divides)) {
      const auto divisor = hn::Set(d, static_cast<T>(length));
      PLUCK_FOR_EACH_TOTAL(total = hn::Div(total, divisor))
    }
    PLUCK_FOR_EACH_TOTAL(
        StoreBytes(total, d,
                   strip.TotalAt(out + k / kStripVectors * w.out_stride,
                                 k % kStripVectors)))
  }
  return whole;
}

#undef PLUCK_FOR_EACH_TOTAL
#undef PLUCK_FOR_FOUR_TOTALS
#undef PLUCK_FOR_TOTAL
#undef PLUCK_TOTALS

// Adds the loops for a strip of kVectors vectors of kLanes, if it has any.
//
// Any width can be covered by 1 column, by 2 vectors of each size, and by 4
// whole vectors. Sums also get 8, which min and max lack the registers for. The
// commonest tables get more sizes, so that few vectors are wasted. Sums of
// float32 need no register besides their totals, and so go up to 16.
template <class Row, BagCombine kCombine, size_t kLanes, size_t kVectors>
constexpr void AddStrip(StripLoops& table) {
  constexpr size_t kWholeLanes = kVectorBytes / sizeof(typename Row::Total);
  constexpr bool kSums =
      kCombine == BagCombine::kSum || kCombine == BagCombine::kWeightedSum;
  constexpr bool kIsFloat32 = kSums && std::is_same_v<Row, PlainRow<float>>;
  constexpr bool kIsCommon =
      kIsFloat32 || (kSums && std::is_same_v<Row, FusedRow<8, float>>);
  constexpr size_t kMostVectors =
      kIsFloat32 && kCombine == BagCombine::kSum && kVectorBytes == 32 ? 16
      : kSums                                                          ? 8
                                                                       : 4;
  constexpr bool kIsWanted =
      kLanes == 1     ? kVectors == 1
      : kVectors <= 2 ? kVectors == 2 || kIsCommon
                      : kLanes == kWholeLanes && kVectors <= kMostVectors &&
                            (kVectors % 4 == 0 || kIsCommon);
  // Each vector of packed codes must start a byte.
  constexpr bool kIsPossible =
      kLanes <= kWholeLanes && kLanes * Row::kBits % 8 == 0;
  if constexpr (kIsWanted && kIsPossible) {
    constexpr bool kHasStrips = 2 * kVectors > kMostVectors;
    StripLoops::Loop& loop = table.loops[table.count++];
    loop.columns = kLanes * kVectors;
    const auto add = [&](auto index) {
      using Index = decltype(index);
      constexpr bool kIsWide = sizeof(Index) == 8;
      loop.any_bags[kIsWide] =
          ReduceBags<Row, kCombine, Index, kLanes, kVectors, kHasStrips>;
      if constexpr (kIsCommon && kVectors <= 4) {
        loop.uneven_bags[kIsWide] =
            ReduceUnevenBags<Row, kCombine, Index, kLanes, kVectors>;
        loop.equal_bags[kIsWide] =
            ReduceEqualBags<Row, kCombine, Index, kLanes, kVectors>;
      }
    };
    add(uint64_t{0});
    if constexpr (kIsFloat32) add(uint32_t{0});
  }
}

template <class Row, BagCombine kCombine, size_t... kVectors>
constexpr void AddStrips(StripLoops (&tables)[kBagCombines],
                         std::index_sequence<kVectors...> /*counts*/) {
  constexpr size_t kWholeLanes = kVectorBytes / sizeof(typename Row::Total);
  StripLoops& table = tables[static_cast<int>(kCombine)];
  AddStrip<Row, kCombine, 1, 1>(table);
  // A row that fills one vector exactly is better served by it than by two of
  // half the size, so those stop one column short.
  const auto add_pair = [&](auto lanes) {
    if constexpr (lanes <= kWholeLanes) {
      const int before = table.count;
      AddStrip<Row, kCombine, lanes, 1>(table);
      if (table.count > before && lanes > 2) --table.loops[before - 1].columns;
      AddStrip<Row, kCombine, lanes, 2>(table);
    }
  };
  add_pair(std::integral_constant<size_t, 2>());
  add_pair(std::integral_constant<size_t, 4>());
  add_pair(std::integral_constant<size_t, 8>());
  add_pair(std::integral_constant<size_t, 16>());
  (AddStrip<Row, kCombine, kWholeLanes, kVectors>(table), ...);
}

template <class Row>
constexpr void AddLoops(BagLoops& table, BagElement element) {
  auto& tables = table.reduce[static_cast<int>(element)];
  constexpr std::index_sequence<3, 4, 5, 6, 7, 8, 10, 12, 14, 16> kCounts;
  if constexpr (!std::is_same_v<typename Row::Total, int32_t>) {
    AddStrips<Row, BagCombine::kSum>(tables, kCounts);
    AddStrips<Row, BagCombine::kWeightedSum>(tables, kCounts);
  }
  if constexpr (!Row::kHasScale) {
    AddStrips<Row, BagCombine::kMin>(tables, kCounts);
    AddStrips<Row, BagCombine::kMax>(tables, kCounts);
  }
}

}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_BAGS_INL_H_
