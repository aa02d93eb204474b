// How a scatter combines elements and rows with their updates. Highway includes
// it once for each target.

#if defined(PLUCK_KERNELS_INTERNAL_SIMD_UPDATES_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef PLUCK_KERNELS_INTERNAL_SIMD_UPDATES_INL_H_
#undef PLUCK_KERNELS_INTERNAL_SIMD_UPDATES_INL_H_
#else
#define PLUCK_KERNELS_INTERNAL_SIMD_UPDATES_INL_H_
#endif

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "kernels/internal/simd/pluck_arithmetic-inl.h"
#include "kernels/internal/simd/pluck_picks-inl.h"
#include "pluck/kernels/internal/simd/update_loops.h"

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {

// One way to combine elements of type T.
template <Combine kCombine, typename T>
struct Operation {
  using Lane = LaneOf<T>;
  static constexpr bool kOrders =
      kCombine == Combine::kMin || kCombine == Combine::kMax;
  static constexpr size_t kBytes = sizeof(Lane);
  // The bytes that a lane takes while it is worked on.
  static constexpr size_t kWorkBytes =
      kIsShortFloat<T> && !kOrders ? sizeof(float) : kBytes;

  template <class D>
  static HWY_INLINE hn::Vec<D> OnVectors(D d, const uint8_t* to,
                                         const uint8_t* from) {
    const auto b = LoadBytes(d, from);
    if constexpr (kCombine == Combine::kAssign) {
      return b;
    } else if constexpr (kOrders) {
      return Extreme<T, kCombine == Combine::kMax>(d, LoadBytes(d, to), b);
    } else if constexpr (kIsShortFloat<T>) {
      const hn::Rebind<float, D> df;
      return T::Narrow(
          d, AddOrMul(T::Widen(df, LoadBytes(d, to)), T::Widen(df, b)));
    } else {
      return AddOrMul(LoadBytes(d, to), b);
    }
  }

  // Integers are quicker in general registers.
  static HWY_INLINE void OnElement(uint8_t* to, const uint8_t* from) {
    if constexpr (std::is_same_v<T, bool>) {
      *to = kCombine == Combine::kMax ? (*to | *from) != 0
                                      : std::min(*to, *from) != 0;
    } else if constexpr (std::is_integral_v<T>) {
      T a, b;
      std::memcpy(&a, to, kBytes);
      std::memcpy(&b, from, kBytes);
      if constexpr (kCombine == Combine::kAdd)
        b = static_cast<T>(uint64_t{a} + b);
      if constexpr (kCombine == Combine::kMul)
        b = static_cast<T>(uint64_t{a} * b);
      if constexpr (kOrders)
        b = kCombine == Combine::kMax ? std::max(a, b) : std::min(a, b);
      std::memcpy(to, &b, kBytes);
    } else {
      const hn::CappedTag<Lane, 1> d;
      if constexpr (kOrders && std::is_floating_point_v<T>) {
        // With no NaN, targets differ only on which of -0 and 0 they return.
        // Combining both operand orders gives the right sign.
        const auto a = LoadBytes(d, to), b = LoadBytes(d, from);
        if (HWY_LIKELY(
                !__builtin_isunordered(hn::GetLane(a), hn::GetLane(b)))) {
          return StoreBytes(kCombine == Combine::kMax
                                ? hn::And(hn::Max(a, b), hn::Max(b, a))
                                : hn::Or(hn::Min(a, b), hn::Min(b, a)),
                            d, to);
        }
      }
      StoreBytes(OnVectors(d, to, from), d, to);
    }
  }

  template <class V>
  static HWY_INLINE V AddOrMul(V a, V b) {
    if constexpr (kCombine == Combine::kAdd) return hn::Add(a, b);
    return hn::Mul(a, b);
  }
};

// NumPy's datetime64 and timedelta64.
template <Combine kCombine>
struct TimeOperation {
  using Lane = int64_t;
  static constexpr size_t kBytes = sizeof(Lane);
  static constexpr size_t kWorkBytes = kBytes;

  template <class D>
  static HWY_INLINE hn::Vec<D> OnVectors(D d, const uint8_t* to,
                                         const uint8_t* from) {
    const auto nat = hn::Set(d, INT64_MIN);
    const auto least = hn::Min(LoadBytes(d, to), LoadBytes(d, from));
    return hn::IfThenElse(hn::Eq(least, nat), nat,
                          Operation<kCombine, Lane>::OnVectors(d, to, from));
  }

  static HWY_INLINE void OnElement(uint8_t* to, const uint8_t* from) {
    Lane a, b;
    std::memcpy(&a, to, kBytes);
    std::memcpy(&b, from, kBytes);
    if (b == INT64_MIN) {
      std::memcpy(to, &b, kBytes);
    } else if (a != INT64_MIN) {
      using Plain =
          std::conditional_t<kCombine == Combine::kMax, Lane, uint64_t>;
      Operation<kCombine, Plain>::OnElement(to, from);
    }
  }
};

// By the plain formula, with no FMA.
template <typename Part>
struct ComplexProduct {
  static constexpr size_t kBytes = 2 * sizeof(Part);

  static HWY_INLINE void OnElement(uint8_t* to, const uint8_t* from) {
    const hn::CappedTag<Part, 1> d;
    const auto a = LoadBytes(d, to), ai = LoadBytes(d, to + sizeof(Part));
    const auto b = LoadBytes(d, from), bi = LoadBytes(d, from + sizeof(Part));
    StoreBytes(hn::Sub(hn::Mul(a, b), hn::Mul(ai, bi)), d, to);
    StoreBytes(hn::Add(hn::Mul(a, bi), hn::Mul(ai, b)), d, to + sizeof(Part));
  }
};

// The last vector overlaps the previous one. It is computed before anything is
// stored, so the overlapping elements are updated only once.
template <class Op, size_t kVectorBytes, class Prefetch>
HWY_INLINE void UpdateByVectors(uint8_t* to, const uint8_t* from, size_t bytes,
                                const Prefetch& prefetch) {
  constexpr size_t kMostLanes =
      HWY_MIN(kVectorBytes, HWY_MAX_BYTES) / Op::kWorkBytes;
  const hn::Rebind<
      typename Op::Lane,
      hn::CappedTag<hwy::UnsignedFromSize<Op::kWorkBytes>, kMostLanes>>
      d;
  const size_t last = bytes - hn::Lanes(d) * Op::kBytes;
  const auto tail = Op::OnVectors(d, to + last, from + last);
  for (size_t i = 0; i < last; i += hn::Lanes(d) * Op::kBytes) {
    prefetch(i);
    StoreBytes(Op::OnVectors(d, to + i, from + i), d, to + i);
  }
  StoreBytes(tail, d, to + last);
}

// Also prefetches the row `ahead`, if kPrefetch.
template <class Op, UpdateLoop kLoop, bool kPrefetch>
HWY_INLINE void UpdateRow(const RowPairs& u, size_t i, size_t ahead = 0) {
  uint8_t* const to = u.to + u.to_offsets[i];
  const uint8_t* const from = u.from + u.from_offsets[i];
  const uintptr_t next_to = kPrefetch ? Address(u.to) + u.to_offsets[ahead] : 0;
  const uintptr_t next_from =
      kPrefetch ? Address(u.from) + u.from_offsets[ahead] : 0;
  const auto prefetch = [&](size_t byte) HWY_ATTR {
    if (kPrefetch) PrefetchAt(next_to + byte);
    if (kPrefetch) PrefetchAt(next_from + byte);
  };
  if (kLoop != UpdateLoop::kOneElement) prefetch(u.row_bytes - 1);
  if (kLoop != UpdateLoop::kWholeVectors) prefetch(0);
  if constexpr (kLoop == UpdateLoop::kOneElement) {
    Op::OnElement(to, from);
  } else if constexpr (kLoop == UpdateLoop::kElementByElement) {
    for (size_t j = 0; j < u.row_bytes; j += Op::kBytes)
      Op::OnElement(to + j, from + j);
  } else if constexpr (kLoop == UpdateLoop::kShortVectors) {
    UpdateByVectors<Op, kShortVectorBytes>(to, from, u.row_bytes,
                                           [](size_t) {});
  } else {
    if (u.row_bytes == kLine) prefetch(0);
    UpdateByVectors<Op, kCacheLine>(to, from, u.row_bytes, prefetch);
  }
}

template <class Op, UpdateLoop kLoop>
void UpdateRows(const RowPairs& update) {
  const RowPairs u = update;  // No store below can alias this.
  PLUCK_PRECONDITION(kLoop == UpdateLoop::kOneElement ||
                     u.row_bytes % Op::kBytes == 0);
  size_t i = 0;
  if (u.lookahead != 0) {
    for (size_t j = 0; j < std::min(u.lookahead, u.count); ++j) {
      PrefetchAt(Address(u.to) + u.to_offsets[j]);
      PrefetchAt(Address(u.from) + u.from_offsets[j]);
    }
    for (; i + u.lookahead < u.count; ++i)
      UpdateRow<Op, kLoop, true>(u, i, i + u.lookahead);
  }
  if constexpr (kLoop == UpdateLoop::kOneElement) {
    // Updates mostly lie in order, but the hardware prefetcher stops at the end
    // of each page.
    constexpr size_t kLookahead = 2048;
    for (; i + 4 <= u.count; i += 4) {
      PrefetchAt(Address(u.from) + u.from_offsets[i] + kLookahead);
      HWY_UNROLL(4)
      for (size_t j = 0; j < 4; ++j) UpdateRow<Op, kLoop, false>(u, i + j);
    }
  }
  for (; i < u.count; ++i) UpdateRow<Op, kLoop, false>(u, i);
}

// The `Rows` of ForEachPick, for rows of one element.
template <class Op>
struct ElementUpdate {
  static constexpr size_t kBytes = Op::kBytes;
  static constexpr size_t kUnroll = 4;
  static constexpr bool kTakesGaps = false;

  template <bool kPrefetch>
  static HWY_INLINE void Take(uint8_t* row, uint8_t* value, size_t /*bytes*/,
                              uintptr_t ahead) {
    if (kPrefetch) PrefetchAt(ahead);
    Op::OnElement(row, value);
  }
};

// The next functions call Loops::Add<Op>(table, combine, lane) for each
// operation that has loops.

template <class Loops, typename T>
constexpr void AddType(UpdateLoops& table, Lane lane) {
  constexpr bool kIsUnsigned =
      std::is_unsigned_v<T> && !std::is_same_v<T, bool>;
  if constexpr (kIsUnsigned)
    Loops::template Add<Operation<Combine::kAssign, T>>(table, Combine::kAssign,
                                                        lane);
  if constexpr (kIsUnsigned || !std::is_integral_v<T>) {
    Loops::template Add<Operation<Combine::kAdd, T>>(table, Combine::kAdd,
                                                     lane);
    Loops::template Add<Operation<Combine::kMul, T>>(table, Combine::kMul,
                                                     lane);
  }
  Loops::template Add<Operation<Combine::kMin, T>>(table, Combine::kMin, lane);
  Loops::template Add<Operation<Combine::kMax, T>>(table, Combine::kMax, lane);
}

template <class Loops>
constexpr void AddIntegers(UpdateLoops& table) {
  AddType<Loops, uint8_t>(table, Lane::kUInt8);
  AddType<Loops, uint16_t>(table, Lane::kUInt16);
  AddType<Loops, uint32_t>(table, Lane::kUInt32);
  AddType<Loops, uint64_t>(table, Lane::kUInt64);
  AddType<Loops, int8_t>(table, Lane::kInt8);
  AddType<Loops, int16_t>(table, Lane::kInt16);
  AddType<Loops, int32_t>(table, Lane::kInt32);
  AddType<Loops, int64_t>(table, Lane::kInt64);
  AddType<Loops, bool>(table, Lane::kBool);
  Loops::template Add<TimeOperation<Combine::kAdd>>(table, Combine::kAdd,
                                                    Lane::kTime);
  Loops::template Add<TimeOperation<Combine::kMul>>(table, Combine::kMul,
                                                    Lane::kTime);
  Loops::template Add<TimeOperation<Combine::kMax>>(table, Combine::kMax,
                                                    Lane::kTime);
}

template <class Loops>
constexpr void AddFloats(UpdateLoops& table) {
  AddType<Loops, Half>(table, Lane::kFloat16);
  AddType<Loops, Brain>(table, Lane::kBFloat16);
  AddType<Loops, float>(table, Lane::kFloat32);
  AddType<Loops, double>(table, Lane::kFloat64);
}

// The loops that take one element at a time.
struct ElementLoops {
  template <class Op>
  static constexpr void Add(UpdateLoops& table, Combine combine, Lane lane) {
    auto& rows =
        table.update[static_cast<int>(combine)][static_cast<int>(lane)];
    rows[0] = UpdateRows<Op, UpdateLoop::kOneElement>;
    rows[1] = UpdateRows<Op, UpdateLoop::kElementByElement>;
    auto& direct =
        table.direct[static_cast<int>(combine)][static_cast<int>(lane)];
    direct[0] = ForEachPick<uint32_t, ElementUpdate<Op>, Op::kBytes>;
    direct[1] = ForEachPick<uint64_t, ElementUpdate<Op>, Op::kBytes>;
  }
};

}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_UPDATES_INL_H_
