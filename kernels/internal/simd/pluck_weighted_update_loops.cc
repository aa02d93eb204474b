// Adds weighted rows to rows, and turns totals into means.

#define PLUCK_SKIPPED_TARGETS (PLUCK_BYTE_SHUFFLE_TARGETS | HWY_SSE4)
#include "pluck/dispatch/compiled_targets.h"

#include "pluck/kernels/internal/simd/weighted_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_weighted_update_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_numbers-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

template <typename T>
struct Weighted {
  using Work = std::conditional_t<kIsShortFloat<T>, float, T>;
  static constexpr size_t kWidth = sizeof(LaneOf<T>);

  static HWY_INLINE Work LoadWeight(const uint8_t* from) {
    if constexpr (kIsShortFloat<T>) {
      return LoadFloat<T>(from);
    } else {
      return LoadScalar<T>(from);
    }
  }

  template <size_t kBytes>
  static HWY_INLINE void Add(uint8_t* to, const uint8_t* from, Work weight) {
    const hn::CappedTag<Work,
                        HWY_MIN(kBytes / kWidth, kVectorBytes / sizeof(Work))>
        d;
    HWY_UNROLL(4)
    for (size_t i = 0; i < kBytes; i += hn::Lanes(d) * kWidth) {
      auto product = hn::Mul(LoadWidened<T>(d, from + i), hn::Set(d, weight));
      if constexpr (kIsShortFloat<T>)
        product = T::Widen(
            d, T::Narrow(hn::Rebind<uint16_t, decltype(d)>(), product));
      StoreNarrowed<T>(hn::Add(LoadWidened<T>(d, to + i), product), d, to + i);
    }
  }

  // Adds the `bytes % (2 * kPiece)` at the end of a row.
  template <size_t kPiece>
  static HWY_INLINE void AddPieces(uint8_t* to, const uint8_t* from,
                                   size_t bytes, Work weight) {
    if constexpr (kPiece >= kWidth) {
      const size_t at = bytes & ~(2 * kPiece - 1);
      if ((bytes & kPiece) != 0) Add<kPiece>(to + at, from + at, weight);
      AddPieces<kPiece / 2>(to, from, bytes, weight);
    }
  }

  // kSize is the middle index of WeightedLoops::add.
  template <int kSize, typename Index>
  static HWY_FLATTEN size_t AddRows(const WeightedRows& given) {
    const WeightedRows r = given;  // No store below can alias this.
    // Volatile, so that the index that is checked is the index that is used.
    const auto* const to_indices =
        static_cast<const volatile Index*>(r.to.indices);
    const auto* const from_indices =
        static_cast<const volatile Index*>(r.from.indices);
    const uint8_t* weights = r.weights;
    const auto take = [&](auto prefetch, size_t i) HWY_ATTR {
      const uint64_t a = to_indices[i];
      const uint64_t b = from_indices[i];
      if (HWY_UNLIKELY(a > r.to.last || b > r.from.last)) return false;
      auto* const to = const_cast<uint8_t*>(r.to.start) +
                       static_cast<int64_t>(a) * r.to.stride;
      const uint8_t* const from =
          r.from.start + static_cast<int64_t>(b) * r.from.stride;
      // The indices ahead are not checked, so these sums may wrap.
      const uintptr_t next_to =
          prefetch ? Address(r.to.start) +
                         uint64_t{to_indices[i + r.lookahead]} * r.to.stride
                   : 0;
      const uintptr_t next_from =
          prefetch ? Address(r.from.start) +
                         uint64_t{from_indices[i + r.lookahead]} * r.from.stride
                   : 0;
      const auto prefetch_at = [&](size_t byte) HWY_ATTR {
        if (prefetch) PrefetchAt(next_to + byte);
        if (prefetch) PrefetchAt(next_from + byte);
      };
      const Work weight = LoadWeight(weights);
      weights += r.weight_stride;
      if constexpr (kSize != 2) prefetch_at(0);
      if constexpr (kSize == 0) {
        Add<kWidth>(to, from, weight);
        return true;
      }
      for (size_t at = 0; kSize == 2 && at + kLine <= r.row_bytes;
           at += kLine) {
        prefetch_at(at);
        Add<kLine>(to + at, from + at, weight);
      }
      prefetch_at(r.row_bytes - 1);
      if (kSize == 1 || r.row_bytes % kLine != 0)
        AddPieces<kLine / 2>(to, from, r.row_bytes, weight);
      return true;
    };
    size_t i = 0;
    for (; r.lookahead != 0 && i + r.lookahead < r.count; ++i) {
      if (!take(std::true_type(), i)) return i;
    }
    while (i < r.count && take(std::false_type(), i)) ++i;
    return i;
  }
};

template <typename T>
void Divide(uint8_t* totals, size_t count, int64_t divisor) {
  size_t i = 0;
  const auto divide = [&](auto d) HWY_ATTR {
    for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
      uint8_t* const at = totals + i * sizeof(T);
      StoreBytes(hn::Div(LoadBytes(d, at), hn::Set(d, static_cast<T>(divisor))),
                 d, at);
    }
  };
  divide(LineTag<T>());
  divide(hn::CappedTag<T, 1>());
}

template <typename T, typename Index = uint64_t>
constexpr void AddType(WeightedLoops& table, Lane lane) {
  auto& loops = table.add[static_cast<int>(lane)];
  loops[0][sizeof(Index) == 8] = Weighted<T>::template AddRows<0, Index>;
  loops[1][sizeof(Index) == 8] = Weighted<T>::template AddRows<1, Index>;
  loops[2][sizeof(Index) == 8] = Weighted<T>::template AddRows<2, Index>;
}

constexpr WeightedLoops MakeLoops() {
  WeightedLoops table = {{}, {Divide<float>, Divide<double>}};
  AddType<uint8_t>(table, Lane::kUInt8);
  AddType<uint16_t>(table, Lane::kUInt16);
  AddType<uint32_t>(table, Lane::kUInt32);
  AddType<uint64_t>(table, Lane::kUInt64);
  AddType<Half>(table, Lane::kFloat16);
  AddType<Brain>(table, Lane::kBFloat16);
  AddType<float>(table, Lane::kFloat32);
  AddType<float, uint32_t>(table, Lane::kFloat32);
  AddType<double>(table, Lane::kFloat64);
  return table;
}

constexpr WeightedLoops kLoops = MakeLoops();

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_GETTER(WeightedLoops)
}  // namespace pluck::internal
#endif
