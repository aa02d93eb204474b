// Finds the elements with the best keys. Highway includes it once for each
// target.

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
#include "kernels/internal/simd/pluck_keys-inl.h"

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

  static HWY_INLINE hn::Vec<DT> LoadOwn(const KeyRule& rule,
                                        const uint8_t* from) {
    return KeysOf<kKind>(rule, DT(), LoadBytes(DT(), from));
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
    return Widened(d, KeysOf<kKind>(rule, d, LoadBytes(d, from)));
  }

  // Comparing floats takes half the instructions that their keys would.
  static constexpr bool kComparesFloats =
      kKind == KeyKind::kFloat && sizeof(T) >= 4;

  // Whether AsRanked would change nothing.
  static HWY_INLINE bool IsPlain(const KeyRule& rule) {
    return rule.flip == 0 && rule.sign != 0;
  }

  // Floats that are in the order of the keys, unless they are NaNs.
  static HWY_INLINE auto AsRanked(const KeyRule& rule, hn::Vec<DT> bits) {
    const DT d;
    const auto kept = static_cast<T>(rule.sign | hwy::LimitsMax<T>());
    const auto negate = static_cast<T>(rule.flip & hwy::LimitsMin<T>());
    return hn::BitCast(
        hn::RebindToFloat<DT>(),
        hn::Xor(hn::And(bits, hn::Set(d, kept)), hn::Set(d, negate)));
  }

  template <typename Floats>
  static HWY_INLINE hn::Vec<DT> KeysOfRanked(const KeyRule& rule,
                                             Floats ranked) {
    const DT d;
    const auto negate = static_cast<T>(rule.flip & hwy::LimitsMin<T>());
    return KeysOf<kKind>(rule, d,
                         hn::Xor(hn::BitCast(d, ranked), hn::Set(d, negate)));
  }

  // Finds the largest floats, or the smallest. Returns false if there may be a
  // NaN, which a sum shows.
  template <bool kLargest, typename LoadFloats, typename Floats>
  static HWY_INLINE bool BestFloats(const LoadFloats& load, size_t vectors,
                                    Floats& best) {
    const auto better = [](Floats a, Floats b) HWY_ATTR {
      return kLargest ? hn::Max(a, b) : hn::Min(a, b);
    };
    best = load(vectors - 1);
    Floats sum = best;
    size_t i = 0;
    for (; i + 4 <= vectors; i += 4) {
      const Floats a = load(i), b = load(i + 1), c = load(i + 2),
                   e = load(i + 3);
      best = better(best, better(better(a, b), better(c, e)));
      sum = hn::Add(sum, hn::Add(hn::Add(a, b), hn::Add(c, e)));
    }
    for (; i + 1 < vectors; ++i) {
      best = better(best, load(i));
      sum = hn::Add(sum, load(i));
    }
    return hn::AllFalse(hn::RebindToFloat<DT>(), hn::IsNaN(sum));
  }

  // The best key in each lane of one or more vectors.
  static HWY_INLINE hn::Vec<DT> Best(const KeyRule& rule, const uint8_t* from,
                                     size_t vectors) {
    const DT d;
    if constexpr (kComparesFloats) {
      const hn::RebindToFloat<DT> df;
      const auto plain = [&](size_t i) HWY_ATTR {
        return LoadBytes(df, from + i * kVectorBytes);
      };
      const auto ranked = [&](size_t i) HWY_ATTR {
        return AsRanked(rule, LoadBytes(d, from + i * kVectorBytes));
      };
      auto best = hn::Zero(df);
      if (rule.sign == 0) {
        if (BestFloats<true>(ranked, vectors, best))
          return KeysOfRanked(rule, best);
      } else if (HWY_LIKELY(rule.flip == 0
                                ? BestFloats<true>(plain, vectors, best)
                                : BestFloats<false>(plain, vectors, best))) {
        return KeysOf<kKind>(rule, d, hn::BitCast(d, best));
      }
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

  // Sets bit i if vector i, of up to 64, has a key of at least `least`. It may
  // set others too. No branch depends on the elements.
  static HWY_INLINE uint64_t Reaching(const KeyRule& rule, const uint8_t* from,
                                      size_t vectors, Key least) {
    const DT d;
    uint64_t bits = 0;
    if constexpr (kComparesFloats) {
      const hn::RebindToFloat<DT> df;
      const auto infinity = static_cast<Key>(rule.infinity);
      const Key number =
          std::clamp<Key>(least, -infinity + rule.flip, infinity + rule.flip) -
          rule.flip;
      const Key sign = number >> (8 * sizeof(Key) - 1);
      const auto bar = hn::BitCast(
          df,
          hn::Set(d, ((number ^ sign) - sign) | (sign & hwy::LimitsMin<T>())));
      for (size_t i = vectors; i-- > 0;) {
        const auto v = AsRanked(rule, LoadBytes(d, from + i * kVectorBytes));
        bits = 2 * bits + !hn::AllTrue(df, hn::Lt(v, bar));
      }
    } else {
      const auto bar =
          hn::Set(d, static_cast<T>(std::clamp<Key>(least, hwy::LimitsMin<T>(),
                                                    hwy::LimitsMax<T>())));
      for (size_t i = vectors; i-- > 0;) {
        const auto v = LoadOwn(rule, from + i * kVectorBytes);
        bits = 2 * bits + !hn::AllTrue(d, hn::Lt(v, bar));
      }
    }
    return bits;
  }

  // The hardware does not prefetch across pages.
  static HWY_INLINE void PrefetchAhead(const uint8_t* from, size_t vectors) {
    constexpr size_t kPage = 4096;
    for (size_t at = 0; at < vectors * kVectorBytes; at += kCacheLine)
      PrefetchAt(reinterpret_cast<uintptr_t>(from) + at + kPage);
  }

  static HWY_FLATTEN void Maxima(const KeyRule& given, const uint8_t* elements,
                                 size_t blocks, size_t group, bool prefetches,
                                 Key* out) {
    const KeyRule rule = given;  // No store below can alias this.
    const size_t vectors = group * kLanes / kOwnLanes;
    for (size_t i = 0; i < blocks; ++i, elements += vectors * kVectorBytes) {
      if (prefetches) PrefetchAhead(elements, vectors);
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
    const auto take = [&](size_t begin, size_t end) HWY_ATTR {
      auto places = places_from(begin);
      for (size_t at = begin; at < end; at += kLanes) {
        const auto v = Load(rule, w.elements + at * sizeof(T));
        append(v, places, hn::Ge(v, least));
        places = hn::Add(places, hn::Set(d, static_cast<Key>(kLanes)));
      }
    };
    size_t i = 0;
    // Bits stand for the blocks to read, and then for a block's vectors. A
    // branch for each would often be mispredicted.
    const size_t blocks =
        w.maxima == nullptr
            ? 0
            : whole >> hwy::Num0BitsBelowLS1Bit_Nonzero64(block);
    for (size_t first = 0; first < blocks && count < w.full; first += 64) {
      const size_t end = std::min(blocks, first + 64);
      uint64_t hits = 0;
      for (size_t b = end; b-- > first;) {
        hits =
            2 * hits +
            !hn::AllTrue(d, hn::Lt(hn::LoadU(d, w.maxima + b * kLanes), least));
      }
      for (; hits != 0 && count < w.full; hits &= hits - 1) {
        i = (first + hwy::Num0BitsBelowLS1Bit_Nonzero64(hits)) * block;
        for (uint64_t bits = Reaching(rule, w.elements + i * sizeof(T),
                                      block / kOwnLanes, w.least);
             bits != 0; bits &= bits - 1) {
          const size_t at =
              i + hwy::Num0BitsBelowLS1Bit_Nonzero64(bits) * kOwnLanes;
          take(at, at + kOwnLanes);
        }
        i += block;
      }
      if (hits == 0) i = end * block;
    }
    for (; i < whole && count < w.full; i = std::min(whole, i + block))
      take(i, std::min(whole, i + block));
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

  // The position of a short row's first best element, with no branch on the
  // elements. `load` gives what to compare, from a position. Returns -1 if the
  // row may have a NaN.
  template <typename LoadAt>
  static HWY_INLINE Key BestOfShortRow(const LoadAt& load, size_t length) {
    const DT d;
    const size_t last = length - kOwnLanes;
    const size_t before = (length - 1) / kOwnLanes * kOwnLanes;
    auto best = load(last);
    auto sum = best;
    const hn::Rebind<hn::TFromV<decltype(best)>, DT> own;
    for (size_t at = 0; at < before; at += kOwnLanes) {
      best = hn::Max(best, load(at));
      if constexpr (kComparesFloats) sum = hn::Add(sum, load(at));
    }
    if constexpr (kComparesFloats) {
      if (HWY_UNLIKELY(!hn::AllFalse(own, hn::IsNaN(sum)))) return -1;
    }
    best = hn::MaxOfLanes(own, best);
    // A position counts from the end, so that 0 may stand for none.
    const auto if_best = [&](size_t at, hn::Vec<DT> places) HWY_ATTR {
      return hn::IfThenElseZero(hn::RebindMask(d, hn::Eq(load(at), best)),
                                places);
    };
    const auto step = hn::Set(d, static_cast<T>(kOwnLanes));
    auto first = if_best(last, hn::Sub(step, hn::Iota(d, 0)));
    auto places = hn::Sub(hn::Set(d, static_cast<T>(length)), hn::Iota(d, 0));
    for (size_t at = 0; at < before; at += kOwnLanes) {
      first = hn::Max(first, if_best(at, places));
      places = hn::Sub(places, step);
    }
    // There is none only if another thread has changed the row.
    return static_cast<Key>(length) - std::max<T>(hn::ReduceMax(d, first), 1);
  }

  // For rows that are shorter than a vector.
  static HWY_INLINE void BestOfPartialVectors(const KeyRule& rule,
                                              const RowsToRank& rows,
                                              Key* positions) {
    const DT d;
    const auto lowest = hn::Set(d, hwy::LimitsMin<T>());
    for (size_t i = 0; i < rows.rows; ++i) {
      T copy[kOwnLanes] = {};
      std::memcpy(copy, rows.first + static_cast<int64_t>(i) * rows.stride,
                  rows.length * sizeof(T));
      const auto keys =
          hn::IfThenElse(hn::FirstN(d, rows.length),
                         KeysOf<kKind>(rule, d, hn::LoadU(d, copy)), lowest);
      positions[i] = static_cast<Key>(
          hn::FindKnownFirstTrue(d, hn::Eq(keys, hn::MaxOfLanes(d, keys))));
    }
  }

  // Finds the first stretch of a row that has its best key, and then reads that
  // stretch again.
  static HWY_FLATTEN void BestOfRows(const KeyRule& given,
                                     const RowsToRank& rows, Key* positions) {
    // No store below can alias these.
    const KeyRule rule = given;
    const RowsToRank r = rows;
    if (r.length < kOwnLanes) return BestOfPartialVectors(rule, r, positions);
    const DT d;
    const size_t vectors = r.length / kOwnLanes;
    constexpr size_t kShortRow = sizeof(T) == 1 ? 127 : 20 * kOwnLanes;
    const size_t last = r.length - kOwnLanes;
    const size_t step = vectors < 256 || r.prefetches ? 16
                        : vectors < 2048              ? 32
                                                      : 64;
    for (size_t i = 0; i < r.rows; ++i) {
      const uint8_t* const row = r.first + static_cast<int64_t>(i) * r.stride;
      if (r.length <= kShortRow) {
        const auto bits = [&](size_t at) HWY_ATTR {
          return LoadBytes(d, row + at * sizeof(T));
        };
        if constexpr (kComparesFloats) {
          const auto plain = [&](size_t at) HWY_ATTR {
            return hn::BitCast(hn::RebindToFloat<DT>(), bits(at));
          };
          const auto ranked = [&](size_t at)
                                  HWY_ATTR { return AsRanked(rule, bits(at)); };
          positions[i] = IsPlain(rule) ? BestOfShortRow(plain, r.length)
                                       : BestOfShortRow(ranked, r.length);
        } else {
          positions[i] = BestOfShortRow(
              [&](size_t at)
                  HWY_ATTR { return KeysOf<kKind>(rule, d, bits(at)); },
              r.length);
        }
        if (HWY_LIKELY(positions[i] >= 0)) continue;
      }
      T best = hwy::LimitsMin<T>();
      size_t start = 0;
      for (size_t at = 0; at < vectors && best != rule.best; at += step) {
        if (r.prefetches) PrefetchAhead(row + at * kVectorBytes, step);
        auto keys =
            Best(rule, row + at * kVectorBytes, std::min(step, vectors - at));
        if (at + step >= vectors)
          keys = hn::Max(keys, LoadOwn(rule, row + last * sizeof(T)));
        const T key = hn::ReduceMax(d, keys);
        start = key > best ? at : start;
        best = std::max(best, key);
      }
      // If no whole vector has the key, the last elements do.
      uint64_t bits = Reaching(rule, row + start * kVectorBytes,
                               std::min(step, vectors - start), best);
      for (;; bits &= bits - 1) {
        const size_t at =
            bits == 0 ? last
                      : (start + hwy::Num0BitsBelowLS1Bit_Nonzero64(bits)) *
                            kOwnLanes;
        const intptr_t lane = hn::FindFirstTrue(
            d, hn::Eq(LoadOwn(rule, row + at * sizeof(T)), hn::Set(d, best)));
        // The search fails only if another thread has changed the row.
        if (HWY_LIKELY(lane >= 0) || bits == 0) {
          positions[i] = static_cast<Key>(at + std::max<intptr_t>(lane, 0));
          break;
        }
      }
    }
  }

  // Inserts kCount elements of each lane's row, from number `at` on, among that
  // row's best. A rank from `at` on is still empty, and then kCount is 1.
  template <size_t kCount>
  static HWY_INLINE void Insert(hn::Vec<DK> first, hn::Vec<DK> second,
                                size_t at, size_t k, size_t pitch, Key* keys,
                                Key* positions) {
    const DK d;
    auto moving = first, moving_second = second;
    auto place = hn::Set(d, static_cast<Key>(at));
    auto second_place = hn::Set(d, static_cast<Key>(at + 1));
    for (size_t rank = 0; rank < std::min(at, k);
         ++rank, keys += pitch, positions += pitch) {
      auto held = hn::LoadU(d, keys);
      auto held_place = hn::LoadU(d, positions);
      const auto offer = [&](hn::Vec<DK> key, hn::Vec<DK>& loser,
                             hn::Vec<DK>& loser_place) HWY_ATTR {
        const auto change = hn::IfThenElseZero(
            hn::Gt(key, held), hn::Xor(held_place, loser_place));
        held_place = hn::Xor(held_place, change);
        loser_place = hn::Xor(loser_place, change);
        const auto winner = hn::Max(held, loser);
        loser = hn::Min(held, loser);
        held = winner;
      };
      offer(first, moving, place);
      if constexpr (kCount == 2) offer(second, moving_second, second_place);
      hn::StoreU(held, d, keys);
      hn::StoreU(held_place, d, positions);
    }
    if (at >= k) return;
    hn::StoreU(moving, d, keys);
    hn::StoreU(place, d, positions);
  }

  // The best key of each lane among the vectors from `begin` up to `end`, and
  // the number of the first vector that has it. Prefetches `ahead` bytes from
  // each, unless that is 0.
  static HWY_INLINE void BestAcross(const KeyRule& rule, const uint8_t* first,
                                    int64_t stride, size_t begin, size_t end,
                                    int64_t ahead, hn::Vec<DK>& key,
                                    hn::Vec<DK>& place) {
    const DK d;
    first += static_cast<int64_t>(begin) * stride;
    if (ahead != 0) PrefetchAt(Address(first) + ahead);
    const auto scan = [&](const auto& load, auto& sum) HWY_ATTR {
      auto best = sum = load(first);
      auto next = place = hn::Set(d, static_cast<Key>(begin));
      const uint8_t* from = first;
      for (size_t at = begin + 1; at < end; ++at) {
        const auto v = load(from += stride);
        if (ahead != 0) PrefetchAt(Address(from) + ahead);
        next = hn::Add(next, hn::Set(d, 1));
        place = hn::IfThenElse(hn::RebindMask(d, hn::Gt(v, best)), next, place);
        best = hn::Max(best, v);
        sum = hn::Add(sum, v);
      }
      return best;
    };
    if constexpr (kComparesFloats) {
      const hn::RebindToFloat<DK> df;
      auto sum = hn::Zero(df);
      const auto best =
          scan([&](const uint8_t* from)
                   HWY_ATTR { return AsRanked(rule, LoadBytes(d, from)); },
               sum);
      key = KeysOfRanked(rule, best);
      if (HWY_LIKELY(hn::AllFalse(df, hn::IsNaN(sum)))) return;
    }
    auto unused = hn::Zero(d);
    key = scan([&](const uint8_t* from) HWY_ATTR { return Load(rule, from); },
               unused);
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
    // The hardware can prefetch for this many elements of a row at once. With
    // our own prefetches, half of them belong to the next step.
    constexpr size_t kStep = 8;
    const bool is_narrow = r.rows * sizeof(T) <= 4 * kCacheLine;
    const bool prefetches = r.prefetches && !is_narrow;
    const size_t step = is_narrow ? 8 * kStep : prefetches ? kStep / 2 : kStep;
    for (size_t begin = 0; k == 1 && begin < r.length; begin += step) {
      const size_t end = std::min(r.length, begin + step);
      // To the next step, or to the first step of the next tile.
      const int64_t ahead = end < r.length
                                ? step * r.stride
                                : r.rows * sizeof(T) - begin * r.stride;
      for (size_t row = 0; row < r.rows; row += kLanes) {
        auto best = hn::Zero(d);
        auto place = hn::Zero(d);
        BestAcross(rule, r.first + std::min(row, last) * sizeof(T), r.stride,
                   begin, end,
                   prefetches && row * sizeof(T) % kLine == 0 ? ahead : 0, best,
                   place);
        if (begin != 0) {
          const auto held = hn::LoadU(d, keys + row);
          place = hn::IfThenElse(hn::Gt(best, held), place,
                                 hn::LoadU(d, positions + row));
          best = hn::Max(best, held);
        }
        hn::StoreU(best, d, keys + row);
        hn::StoreU(place, d, positions + row);
      }
    }
    for (size_t at = 0, count = 1; k != 1 && at < r.length; at += count) {
      // Later on, few elements are among the best so far.
      const bool is_rare = at > 4 * k * kLanes;
      count = !is_rare && at >= k && at + 1 < r.length ? 2 : 1;
      for (size_t next = at + kStep;
           next < std::min(at + kStep + count, r.length); ++next) {
        for (size_t byte = 0; byte < r.rows * sizeof(T); byte += kCacheLine)
          hwy::Prefetch(r.first + static_cast<int64_t>(next) * r.stride + byte);
      }
      for (size_t row = 0; row < r.rows; row += kLanes) {
        const auto key = load(row, at);
        if (count == 2) {
          Insert<2>(key, load(row, at + 1), at, k, pitch, keys + row,
                    positions + row);
        } else if (!is_rare ||
                   !hn::AllFalse(
                       d, hn::Gt(key,
                                 hn::LoadU(d, keys + (k - 1) * pitch + row)))) {
          Insert<1>(key, key, at, k, pitch, keys + row, positions + row);
        }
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
  RankLoops<Key> table = {
      Lists::kLanes, {},          Lists::CountAtLeast, Lists::Fold,
      Lists::Kth,    Lists::Keep, Lists::SortFew,      Lists::SortColumns};
  (AddWidth<T>(table), ...);
  return table;
}

}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_RANKS_INL_H_
