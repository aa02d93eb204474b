// Turns elements into keys, and finds the best of them. Highway includes it
// once for each target.

#if defined(PLUCK_KERNELS_INTERNAL_SIMD_RANKS_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef PLUCK_KERNELS_INTERNAL_SIMD_RANKS_INL_H_
#undef PLUCK_KERNELS_INTERNAL_SIMD_RANKS_INL_H_
#else
#define PLUCK_KERNELS_INTERNAL_SIMD_RANKS_INL_H_
#endif

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "kernels/internal/simd/pluck_key_lists-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {

// T is the signed integer of an element's width.
template <typename T, KeyKind kKind>
struct Ranks {
  using Key = std::conditional_t<sizeof(T) == 8, int64_t, int32_t>;
  static constexpr size_t kLanes = KeyLists<Key>::kLanes;
  static constexpr size_t kOwnLanes = kVectorBytes / sizeof(T);
  using DK = hn::CappedTag<Key, kLanes>;
  using DT = hn::CappedTag<T, kOwnLanes>;

  // The keys of a vector of elements, at the elements' own width.
  template <class D>
  static HWY_INLINE hn::Vec<D> KeysOf(const KeyRule& rule, D d,
                                      hn::Vec<D> bits) {
    const auto set = [d](int64_t value)
                         HWY_ATTR { return hn::Set(d, static_cast<T>(value)); };
    if constexpr (kKind == KeyKind::kFloat) {
      const auto size = hn::And(bits, set(hwy::LimitsMax<T>()));
      const auto minus = hn::And(hn::BroadcastSignBit(bits), set(rule.sign));
      return hn::IfThenElse(
          hn::Gt(size, set(rule.infinity)), set(rule.nan_key),
          hn::Xor(hn::Sub(hn::Xor(size, minus), minus), set(rule.flip)));
    } else if constexpr (kKind == KeyKind::kBool) {
      return hn::Xor(hn::IfThenZeroElse(hn::Eq(bits, set(0)), set(1)),
                     set(rule.flip));
    } else {
      return hn::Xor(kKind == KeyKind::kMagnitude ? hn::Abs(bits) : bits,
                     set(rule.flip));
    }
  }

  static HWY_INLINE hn::Vec<DT> LoadOwn(const KeyRule& rule,
                                        const uint8_t* from) {
    return KeysOf(rule, DT(), LoadBytes(DT(), from));
  }

  // Widens keys to the type Key. With more than kLanes, each result is the best
  // of several.
  template <class D>
  static HWY_INLINE hn::Vec<DK> Widened(D d, hn::Vec<D> keys) {
    if constexpr (std::is_same_v<T, Key>) {
      return keys;
    } else if constexpr (hn::MaxLanes(d) > kLanes) {
      const hn::Half<D> half;
      return Widened(
          half, hn::Max(hn::LowerHalf(half, keys), hn::UpperHalf(half, keys)));
    } else {
      return hn::PromoteTo(DK(), keys);
    }
  }

  // The keys of kLanes elements.
  static HWY_INLINE hn::Vec<DK> Load(const KeyRule& rule, const uint8_t* from) {
    const hn::Rebind<T, DK> d;
    return Widened(d, KeysOf(rule, d, LoadBytes(d, from)));
  }

  // The best key in each lane of one or more vectors.
  static HWY_INLINE hn::Vec<DT> Best(const KeyRule& rule, const uint8_t* from,
                                     size_t vectors) {
    const DT d;
    // Comparing floats takes half the instructions that their keys would. A sum
    // shows whether there may be a NaN, which only the keys order rightly.
    if constexpr (kKind == KeyKind::kFloat && sizeof(T) >= 4) {
      const hn::RebindToFloat<DT> df;
      const auto kept =
          hn::Set(d, static_cast<T>(rule.sign | hwy::LimitsMax<T>()));
      const auto negate =
          hn::Set(d, static_cast<T>(rule.flip & hwy::LimitsMin<T>()));
      const auto load = [&](size_t i) HWY_ATTR {
        return hn::BitCast(
            df, hn::Xor(hn::And(LoadBytes(d, from + i * kVectorBytes), kept),
                        negate));
      };
      auto best = load(vectors - 1);
      auto sum = best;
      size_t i = 0;
      for (; i + 4 <= vectors; i += 4) {
        const auto a = load(i), b = load(i + 1), c = load(i + 2),
                   e = load(i + 3);
        best = hn::Max(best, hn::Max(hn::Max(a, b), hn::Max(c, e)));
        sum = hn::Add(sum, hn::Add(hn::Add(a, b), hn::Add(c, e)));
      }
      for (; i + 1 < vectors; ++i) {
        best = hn::Max(best, load(i));
        sum = hn::Add(sum, load(i));
      }
      if (HWY_LIKELY(hn::AllFalse(df, hn::IsNaN(sum))))
        return KeysOf(rule, d, hn::Xor(hn::BitCast(d, best), negate));
    }
    const auto load = [&](size_t i) HWY_ATTR {
      return LoadOwn(rule, from + i * kVectorBytes);
    };
    auto best = load(0);
    size_t i = 1;
    if constexpr (kKind != KeyKind::kFloat) {
      for (; i + 4 <= vectors; i += 4) {
        best = hn::Max(best, hn::Max(hn::Max(load(i), load(i + 1)),
                                     hn::Max(load(i + 2), load(i + 3))));
      }
    }
    for (; i < vectors; ++i) best = hn::Max(best, load(i));
    return best;
  }

  static HWY_FLATTEN void Maxima(const KeyRule& given, const uint8_t* elements,
                                 size_t blocks, size_t group, Key* out) {
    const KeyRule rule = given;  // No store below can alias this.
    const size_t vectors = group * kLanes / kOwnLanes;
    for (size_t i = 0; i < blocks; ++i, elements += vectors * kVectorBytes) {
      hn::StoreU(Widened(DT(), Best(rule, elements, vectors)), DK(),
                 out + i * kLanes);
    }
  }

  static HWY_FLATTEN size_t Filter(const KeyRule& given,
                                   const Filtering<Key>& work,
                                   KeyList<Key>& list) {
    // No store below can alias these.
    const KeyRule rule = given;
    const Filtering<Key> w = work;
    Key* const keys = list.keys;
    Key* const positions = list.positions;
    size_t count = list.count;
    const DK d;
    const auto least = hn::Set(d, w.least);
    const auto append = [&](hn::Vec<DK> v, hn::Vec<DK> places,
                            hn::Mask<DK> keeps) HWY_ATTR {
      hn::StoreU(hn::Compress(v, keeps), d, keys + count);
      hn::StoreU(hn::Compress(places, keeps), d, positions + count);
      count += hn::CountTrue(d, keeps);
    };
    const auto places_from = [&](size_t i) HWY_ATTR {
      return hn::Add(hn::Iota(d, 0),
                     hn::Set(d, static_cast<Key>(w.first_position + i)));
    };
    const size_t block = w.group * kLanes;
    const size_t whole = w.count - w.count % kLanes;
    const Key* maxima = w.maxima;
    size_t i = 0;
    while (i < whole && count < w.full) {
      if (maxima != nullptr) {
        for (; i + block <= whole &&
               hn::AllTrue(d, hn::Lt(hn::LoadU(d, maxima), least));
             maxima += kLanes) {
          i += block;
        }
        maxima += kLanes;
      }
      auto places = places_from(i);
      for (const size_t end = std::min(whole, i + block); i < end;
           i += kLanes) {
        const auto v = Load(rule, w.elements + i * sizeof(T));
        append(v, places, hn::Ge(v, least));
        places = hn::Add(places, hn::Set(d, static_cast<Key>(kLanes)));
      }
    }
    if (i == whole && whole != w.count) {
      if (whole != 0) {
        // The last vector overlaps the one before.
        const auto v = Load(rule, w.elements + (w.count - kLanes) * sizeof(T));
        append(v, places_from(w.count - kLanes),
               hn::AndNot(hn::FirstN(d, whole + kLanes - w.count),
                          hn::Ge(v, least)));
      } else {
        uint8_t copy[kLanes * sizeof(T)] = {};
        std::memcpy(copy, w.elements, w.count * sizeof(T));
        const auto v = Load(rule, copy);
        append(v, places_from(0),
               hn::And(hn::FirstN(d, w.count), hn::Ge(v, least)));
      }
      i = w.count;
    }
    list.count = count;
    return i;
  }

  // Finds the first stretch of a row that has its best key, and then reads that
  // stretch again.
  static HWY_FLATTEN void BestOfRows(const KeyRule& given,
                                     const RowsToRank& rows, Key* positions) {
    // No store below can alias these.
    const KeyRule rule = given;
    const RowsToRank r = rows;
    const DT d;
    const size_t vectors = r.length / kOwnLanes;
    const size_t last = r.length - kOwnLanes;
    const size_t step = vectors < 256 ? 16 : 64;
    for (size_t i = 0; i < r.rows; ++i) {
      const uint8_t* const row = r.first + static_cast<int64_t>(i) * r.stride;
      T best = hwy::LimitsMin<T>();
      size_t start = 0;
      for (size_t at = 0; at < vectors && best != rule.best; at += step) {
        auto keys =
            Best(rule, row + at * kVectorBytes, std::min(step, vectors - at));
        if (at + step >= vectors)
          keys = hn::Max(keys, LoadOwn(rule, row + last * sizeof(T)));
        const T key = hn::ReduceMax(d, keys);
        start = key > best ? at : start;
        best = std::max(best, key);
      }
      // The search fails only if another thread has changed the row.
      size_t at = start * kOwnLanes;
      for (;; at = std::min(at + kOwnLanes, last)) {
        const intptr_t lane = hn::FindFirstTrue(
            d, hn::Eq(LoadOwn(rule, row + at * sizeof(T)), hn::Set(d, best)));
        if (lane >= 0 || at == last) {
          positions[i] = static_cast<Key>(at + std::max<intptr_t>(lane, 0));
          break;
        }
      }
    }
  }

  // Inserts element number `at` of each lane's row among that row's best. A
  // rank from `at` on is still empty.
  static HWY_INLINE void Insert(hn::Vec<DK> key, size_t at, size_t k,
                                size_t pitch, Key* keys, Key* positions) {
    const DK d;
    const auto place = hn::Set(d, static_cast<Key>(at));
    auto moving_key = key;
    auto moving_place = place;
    for (size_t rank = 0; rank < std::min(at, k);
         ++rank, keys += pitch, positions += pitch) {
      const auto held_key = hn::LoadU(d, keys);
      const auto held_place = hn::LoadU(d, positions);
      const auto yields = hn::Gt(key, held_key);
      hn::StoreU(hn::IfThenElse(yields, moving_key, held_key), d, keys);
      hn::StoreU(hn::IfThenElse(yields, moving_place, held_place), d,
                 positions);
      moving_key = hn::IfThenElse(yields, held_key, key);
      moving_place = hn::IfThenElse(yields, held_place, place);
    }
    if (at >= k) return;
    hn::StoreU(moving_key, d, keys);
    hn::StoreU(moving_place, d, positions);
  }

  // Each lane follows a row of its own.
  static HWY_FLATTEN void AcrossRows(const KeyRule& given,
                                     const RowsToRank& rows, size_t k,
                                     size_t pitch, Key* keys, Key* positions) {
    // No store below can alias these.
    const KeyRule rule = given;
    const RowsToRank r = rows;
    const DK d;
    // The last vector overlaps the one before, but has its own results.
    const size_t last = r.rows - kLanes;
    const auto load = [&](size_t row, size_t at) HWY_ATTR {
      return Load(rule, r.first + static_cast<int64_t>(at) * r.stride +
                            std::min(row, last) * sizeof(T));
    };
    // The hardware can prefetch for this many elements of a row at once.
    constexpr size_t kStep = 8;
    for (size_t begin = 0; k == 1 && begin < r.length; begin += kStep) {
      const size_t end = std::min(r.length, begin + kStep);
      for (size_t row = 0; row < r.rows; row += kLanes) {
        auto best = begin == 0 ? hn::Set(d, hwy::LimitsMin<Key>())
                               : hn::LoadU(d, keys + row);
        auto place = begin == 0 ? hn::Zero(d) : hn::LoadU(d, positions + row);
        auto next = hn::Set(d, static_cast<Key>(begin));
        for (size_t at = begin; at < end; ++at) {
          const auto key = load(row, at);
          place = hn::IfThenElse(hn::Gt(key, best), next, place);
          best = hn::Max(best, key);
          next = hn::Add(next, hn::Set(d, 1));
        }
        hn::StoreU(best, d, keys + row);
        hn::StoreU(place, d, positions + row);
      }
    }
    for (size_t at = 0; k != 1 && at < r.length; ++at) {
      // Later on, few elements are among the best so far.
      const bool is_rare = at > 4 * k * kLanes;
      for (size_t row = 0; row < r.rows; row += kLanes) {
        const auto key = load(row, at);
        if (is_rare &&
            hn::AllFalse(
                d, hn::Gt(key, hn::LoadU(d, keys + (k - 1) * pitch + row))))
          continue;
        Insert(key, at, k, pitch, keys + row, positions + row);
      }
    }
    if (r.rows % kLanes == 0) return;
    for (Key* line = positions; line < positions + k * pitch; line += pitch)
      hn::StoreU(hn::LoadU(d, line + r.rows - r.rows % kLanes), d, line + last);
  }
};

template <typename T, KeyKind kKind, typename Key>
constexpr void AddKind(RankLoops<Key>& table) {
  using Loops = Ranks<T, kKind>;
  table.of[static_cast<int>(kKind)][hwy::FloorLog2(sizeof(T))] = {
      Loops::Maxima, Loops::Filter, Loops::BestOfRows, Loops::AcrossRows};
}

template <typename T, typename Key>
constexpr void AddWidth(RankLoops<Key>& table) {
  AddKind<T, KeyKind::kInteger>(table);
  AddKind<T, KeyKind::kMagnitude>(table);
  AddKind<T, sizeof(T) == 1 ? KeyKind::kBool : KeyKind::kFloat>(table);
}

// The table for elements of the types T.
template <typename Key, typename... T>
constexpr RankLoops<Key> MakeRankLoops() {
  using Lists = KeyLists<Key>;
  RankLoops<Key> table = {Lists::kLanes, {},         Lists::CountAtLeast,
                          Lists::Fold,   Lists::Kth, Lists::Keep,
                          Lists::SortFew};
  (AddWidth<T>(table), ...);
  return table;
}

}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_RANKS_INL_H_
