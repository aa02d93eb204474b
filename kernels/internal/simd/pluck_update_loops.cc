// Writes rows at given offsets, or combines them with what is there.

#include "pluck/dispatch/compiled_targets.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "pluck/kernels/internal/simd/update_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_update_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_arithmetic-inl.h"
#include "kernels/internal/simd/pluck_common-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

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
        // With no NaN, the targets differ only on which zero they give. Both
        // orders together give the right one.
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
    const hn::CappedTag<Lane, 1> d;
    StoreBytes(OnVectors(d, to, from), d, to);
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

// The last vector overlaps the one before. It is worked out before any is
// stored, so both write the same there.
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
HWY_INLINE void UpdateRow(const RowUpdate& u, size_t i, size_t ahead = 0) {
  uint8_t* const to = u.to + u.to_offsets[i];
  const uint8_t* const from = u.from + u.from_offsets[i];
  const uintptr_t next_to = kPrefetch ? Address(u.to) + u.to_offsets[ahead] : 0;
  const uintptr_t next_from =
      kPrefetch ? Address(u.from) + u.from_offsets[ahead] : 0;
  const auto prefetch = [&](size_t byte) HWY_ATTR {
    if (kPrefetch) PrefetchAt(next_to + byte);
    if (kPrefetch && kLoop == UpdateLoop::kWholeVectors)
      PrefetchAt(next_from + byte);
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
void UpdateRows(const RowUpdate& update) {
  const RowUpdate u = update;  // No store below can alias this.
  PLUCK_PRECONDITION(kLoop == UpdateLoop::kOneElement ||
                     u.row_bytes % Op::kBytes == 0);
  size_t i = 0;
  if (u.lookahead != 0) {
    for (size_t j = 0; j < std::min(u.lookahead, u.count); ++j)
      PrefetchAt(Address(u.to) + u.to_offsets[j]);
    for (; i + u.lookahead < u.count; ++i)
      UpdateRow<Op, kLoop, true>(u, i, i + u.lookahead);
  }
  if constexpr (kLoop == UpdateLoop::kOneElement) {
    // Updates mostly lie in order, and the hardware stops at the end of each
    // page.
    constexpr size_t kLookahead = 2048;
    for (; i + 4 <= u.count; i += 4) {
      PrefetchAt(Address(u.from) + u.from_offsets[i] + kLookahead);
      HWY_UNROLL(4)
      for (size_t j = 0; j < 4; ++j) UpdateRow<Op, kLoop, false>(u, i + j);
    }
  }
  for (; i < u.count; ++i) UpdateRow<Op, kLoop, false>(u, i);
}

template <class Op, typename Index>
int64_t UpdateDirectly(const DirectUpdate& update, int64_t& bad) {
  const DirectUpdate u = update;  // No store below can alias this.
  // Volatile, so that the value that is checked is the value that is used.
  const auto* const indices = static_cast<const volatile Index*>(u.indices);
  const auto update_one = [&](int64_t i) HWY_ATTR {
    const int64_t given = indices[i];
    const uint64_t index = given < 0 ? given + u.size : given;
    if (HWY_UNLIKELY(index >= static_cast<uint64_t>(u.size))) {
      bad = given;
      return false;
    }
    Op::OnElement(u.to + index * Op::kBytes, u.from + i * Op::kBytes);
    return true;
  };
  constexpr int64_t kStep = 8;
  // The hardware stops at the end of each page.
  constexpr size_t kStreamLookahead = 2048;
  int64_t i = 0;
  for (; i + kStep + u.lookahead <= u.count; i += kStep) {
    PrefetchAt(Address(u.indices) + i * sizeof(Index) + kStreamLookahead);
    PrefetchAt(Address(u.from) + i * Op::kBytes + kStreamLookahead);
    if (u.lookahead != 0) {
      HWY_UNROLL(8)
      for (int64_t j = 0; j < kStep; ++j) {
        const auto ahead = static_cast<uint64_t>(indices[i + u.lookahead + j]);
        PrefetchAt(Address(u.to) + ahead * Op::kBytes);
      }
    }
    HWY_UNROLL(8)
    for (int64_t j = 0; j < kStep; ++j) {
      if (!update_one(i + j)) return i + j;
    }
  }
  while (i < u.count && update_one(i)) ++i;
  return i;
}

void AssignByMemcpy(const RowUpdate& update) {
  const RowUpdate u = update;  // No store below can alias this.
  for (size_t i = 0; i < u.count; ++i) {
    std::memcpy(u.to + u.to_offsets[i], u.from + u.from_offsets[i],
                u.row_bytes);
  }
}

using D64 = LineTag<int64_t>;

// HashOfStripe, in the low half of each lane.
HWY_INLINE hn::Vec<hn::RebindToUnsigned<D64>> HashesOf(hn::Vec<D64> offsets,
                                                       int shift) {
  const hn::Repartition<uint32_t, D64> d32;
  const auto stripes = hn::ShiftRightSame(
      hn::BitCast(hn::RebindToUnsigned<D64>(), offsets), shift);
  return hn::MulEven(hn::BitCast(d32, stripes),
                     hn::Set(d32, kStripeMultiplier));
}

size_t KeepHalf(const OffsetPairs& given, int shift, int half, int64_t* to,
                int64_t* from) {
  const OffsetPairs pairs = given;  // No store below can alias this.
  const D64 d;
  const hn::RebindToUnsigned<D64> du;
  const auto top_bit = hn::Set(du, uint64_t{1} << 31);
  const auto wanted = hn::Set(du, static_cast<uint64_t>(half) << 31);
  size_t kept = 0;
  size_t i = 0;
  for (; i + hn::Lanes(d) <= pairs.count; i += hn::Lanes(d)) {
    const auto targets =
        hn::Add(hn::LoadU(d, pairs.to + i), hn::Set(d, pairs.to_base));
    const auto sources =
        hn::Add(hn::LoadU(d, pairs.from + i), hn::Set(d, pairs.from_base));
    const auto is_own = hn::RebindMask(
        d, hn::Eq(hn::And(HashesOf(targets, shift), top_bit), wanted));
    hn::StoreU(hn::Compress(targets, is_own), d, to + kept);
    hn::StoreU(hn::Compress(sources, is_own), d, from + kept);
    kept += hn::CountTrue(d, is_own);
  }
  for (; i < pairs.count; ++i) {
    to[kept] = pairs.to_base + pairs.to[i];
    from[kept] = pairs.from_base + pairs.from[i];
    kept +=
        static_cast<int>(HashOfStripe(to[kept], shift) >> 31) == half ? 1 : 0;
  }
  return kept;
}

void OwnersOf(const int64_t* offsets, size_t count, int shift, size_t owners,
              uint8_t* out) {
  const D64 d;
  const hn::Repartition<uint32_t, D64> d32;
  const hn::Rebind<uint8_t, D64> d8;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto hashes =
        hn::BitCast(d32, HashesOf(hn::LoadU(d, offsets + i), shift));
    const auto scaled =
        hn::MulEven(hashes, hn::Set(d32, static_cast<uint32_t>(owners)));
    hn::StoreU(hn::TruncateTo(d8, hn::ShiftRight<32>(scaled)), d8, out + i);
  }
}

using Loops = UpdateLoops::Update[kUpdateLoops];

template <class Op>
constexpr void AddDirect(UpdateLoops& table, Combine combine, Lane lane) {
  auto& loops = table.direct[static_cast<int>(combine)][static_cast<int>(lane)];
  loops[0] = UpdateDirectly<Op, int32_t>;
  loops[1] = UpdateDirectly<Op, int64_t>;
}

template <Combine kCombine, typename T, class Op = Operation<kCombine, T>>
constexpr void AddLoops(UpdateLoops& table, Lane lane) {
  Loops& loops =
      table.update[static_cast<int>(kCombine)][static_cast<int>(lane)];
  loops[0] = UpdateRows<Op, UpdateLoop::kOneElement>;
  loops[1] = UpdateRows<Op, UpdateLoop::kElementByElement>;
  // Vectors assign the same bytes whatever their lanes.
  using VectorOp = std::conditional_t<kCombine == Combine::kAssign,
                                      Operation<kCombine, uint8_t>, Op>;
  loops[2] = UpdateRows<VectorOp, UpdateLoop::kShortVectors>;
  loops[3] = UpdateRows<VectorOp, UpdateLoop::kWholeVectors>;
  if (kCombine == Combine::kAssign) loops[4] = AssignByMemcpy;
  AddDirect<Op>(table, kCombine, lane);
}

template <typename T>
constexpr void AddType(UpdateLoops& table, Lane lane) {
  constexpr bool kIsUnsigned =
      std::is_unsigned_v<T> && !std::is_same_v<T, bool>;
  if constexpr (kIsUnsigned) AddLoops<Combine::kAssign, T>(table, lane);
  if constexpr (kIsUnsigned || !std::is_integral_v<T>) {
    AddLoops<Combine::kAdd, T>(table, lane);
    AddLoops<Combine::kMul, T>(table, lane);
  }
  AddLoops<Combine::kMin, T>(table, lane);
  AddLoops<Combine::kMax, T>(table, lane);
}

template <Combine kCombine>
constexpr void AddTime(UpdateLoops& table) {
  AddLoops<kCombine, int64_t, TimeOperation<kCombine>>(table, Lane::kTime);
}

template <typename Part>
constexpr void AddComplex(UpdateLoops& table, Lane lane) {
  Loops& loops =
      table.update[static_cast<int>(Combine::kMul)][static_cast<int>(lane)];
  loops[0] = UpdateRows<ComplexProduct<Part>, UpdateLoop::kOneElement>;
  loops[1] = UpdateRows<ComplexProduct<Part>, UpdateLoop::kElementByElement>;
  AddDirect<ComplexProduct<Part>>(table, Combine::kMul, lane);
}

constexpr UpdateLoops MakeLoops() {
  UpdateLoops table = {{}, {}, KeepHalf, OwnersOf};
  AddType<uint8_t>(table, Lane::kUInt8);
  AddType<uint16_t>(table, Lane::kUInt16);
  AddType<uint32_t>(table, Lane::kUInt32);
  AddType<uint64_t>(table, Lane::kUInt64);
  AddType<int8_t>(table, Lane::kInt8);
  AddType<int16_t>(table, Lane::kInt16);
  AddType<int32_t>(table, Lane::kInt32);
  AddType<int64_t>(table, Lane::kInt64);
  AddType<bool>(table, Lane::kBool);
  AddType<Half>(table, Lane::kFloat16);
  AddType<Brain>(table, Lane::kBFloat16);
  AddType<float>(table, Lane::kFloat32);
  AddType<double>(table, Lane::kFloat64);
  AddTime<Combine::kAdd>(table);
  AddTime<Combine::kMul>(table);
  AddTime<Combine::kMax>(table);
  AddComplex<float>(table, Lane::kComplex64);
  AddComplex<double>(table, Lane::kComplex128);
  return table;
}

constexpr UpdateLoops kLoops = MakeLoops();

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(UpdateLoops)
}  // namespace pluck::internal
#endif
