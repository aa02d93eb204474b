// Selects from and sorts lists of keys. Highway includes it once for each
// target.

#if defined(PLUCK_KERNELS_INTERNAL_SIMD_KEY_LISTS_INL_H_) == \
    defined(HWY_TARGET_TOGGLE)
#ifdef PLUCK_KERNELS_INTERNAL_SIMD_KEY_LISTS_INL_H_
#undef PLUCK_KERNELS_INTERNAL_SIMD_KEY_LISTS_INL_H_
#else
#define PLUCK_KERNELS_INTERNAL_SIMD_KEY_LISTS_INL_H_
#endif

#include <algorithm>
#include <functional>

#include "kernels/internal/simd/pluck_numbers-inl.h"
#include "pluck/kernels/internal/simd/rank_loops.h"

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {

template <typename Key>
struct KeyLists {
  static constexpr size_t kLanes = kVectorBytes / sizeof(Key);
  static constexpr Key kLowest = hwy::LimitsMin<Key>();
  using D = hn::CappedTag<Key, kLanes>;
  using V = hn::Vec<D>;

  // Fills the last vector with keys that beat none.
  static HWY_INLINE void Pad(Key* keys, size_t count) {
    hn::StoreU(hn::Set(D(), kLowest), D(), keys + count);
  }

  // Adds 1 to each lane of `counts` where a > b.
  static HWY_INLINE V CountGreater(V counts, V a, V b) {
    return hn::Sub(counts, hn::VecFromMask(D(), hn::Gt(a, b)));
  }

  static HWY_INLINE size_t CountAbove(const Key* keys, size_t count, Key bar) {
    const D d;
    V above = hn::Zero(d);
    for (size_t i = 0; i < count; i += kLanes)
      above = CountGreater(above, hn::LoadU(d, keys + i), hn::Set(d, bar));
    return hn::ReduceSum(d, above);
  }

  static size_t CountAtLeast(Key* keys, size_t count, Key least) {
    if (least == kLowest) return count;
    Pad(keys, count);
    return CountAbove(keys, count, least - 1);
  }

  static void Fold(const Key* keys, size_t count, size_t size, Key* out) {
    const D d;
    for (size_t i = 0; i < size; i += kLanes) {
      V best = hn::LoadU(d, keys + i);
      for (size_t j = i + size; j < count; j += size)
        best = hn::Max(best, hn::LoadU(d, keys + j));
      hn::StoreU(best, d, out + i);
    }
  }

  // The worst key that fewer than k others beat.
  static HWY_INLINE Key KthOfFew(Key* keys, size_t count, size_t k) {
    const D d;
    if (count % kLanes != 0) Pad(keys, count);
    V kth = hn::Set(d, hwy::LimitsMax<Key>());
    for (size_t i = 0; i < count; i += kLanes) {
      const V own = hn::LoadU(d, keys + i);
      V better = hn::Zero(d);
      for (size_t j = 0; j < count; j += 4) {
        HWY_UNROLL(4)
        for (size_t next = 0; next < 4; ++next) {
          const Key key =
              kLanes >= 4 || j + next < count ? keys[j + next] : kLowest;
          better = CountGreater(better, hn::Set(d, key), own);
        }
      }
      kth = hn::IfThenElse(hn::Lt(better, hn::Set(d, static_cast<Key>(k))),
                           hn::Min(kth, own), kth);
    }
    return hn::ReduceMin(d, kth);
  }

  // A quickselect. Its pivot is taken from a sample, a little towards the
  // middle from the wanted rank, so that the smaller side is the one to keep.
  static HWY_FLATTEN Key Kth(Key* keys, size_t count, size_t k, Key* scratch) {
    constexpr size_t kSample = 16;
    constexpr int kMostRounds = 24;
    const D d;
    for (int round = 0; count > 2 * kSample; ++round, keys = scratch) {
      if (round == kMostRounds) {
        std::nth_element(keys, keys + k - 1, keys + count, std::greater<>());
        return keys[k - 1];
      }
      Key sample[kSample + kLanes];
      for (size_t i = 0; i < kSample; ++i)
        sample[i] = keys[(2 * i + 1) * count / (2 * kSample)];
      const size_t share = (k - 1) * kSample / count;
      const Key pivot =
          KthOfFew(sample, kSample,
                   2 * k < count ? share + 2 : std::max<size_t>(share, 1));
      Pad(keys, count);
      const V bar = hn::Set(d, pivot);
      V above = hn::Zero(d);
      V below = hn::Zero(d);
      size_t padded = 0;
      for (; padded < count; padded += kLanes) {
        const V v = hn::LoadU(d, keys + padded);
        above = CountGreater(above, v, bar);
        below = CountGreater(below, bar, v);
      }
      const size_t better = hn::ReduceSum(d, above);
      const size_t no_worse =
          std::min<size_t>(count, padded - hn::ReduceSum(d, below));
      if (k > better && k <= no_worse) return pivot;
      // Complementing the keys turns the worse side into the better one.
      const V flip = hn::Set(d, k <= better ? 0 : -1);
      for (size_t i = 0, kept = 0; i < count; i += kLanes) {
        const V v = hn::LoadU(d, keys + i);
        const auto keeps = hn::Gt(hn::Xor(v, flip), hn::Xor(bar, flip));
        hn::StoreU(hn::Compress(v, keeps), d, scratch + kept);
        kept += hn::CountTrue(d, keeps);
      }
      count = k <= better ? better : count - no_worse;
      if (k > better) k -= no_worse;
    }
    return KthOfFew(keys, count, k);
  }

  static HWY_FLATTEN void Keep(KeyList<Key>& list, size_t k, Key kth) {
    const D d;
    Key* const keys = list.keys;
    Key* const positions = list.positions;
    const size_t count = list.count;
    Pad(keys, count);
    size_t ties = k - CountAbove(keys, count, kth);
    size_t kept = 0;
    const auto append = [&](size_t i, V v, hn::Mask<D> keeps) HWY_ATTR {
      const V places = hn::Compress(hn::LoadU(d, positions + i), keeps);
      hn::StoreU(hn::Compress(v, keeps), d, keys + kept);
      hn::StoreU(places, d, positions + kept);
      kept += hn::CountTrue(d, keeps);
    };
    const V bar = hn::Set(d, kth);
    size_t i = 0;
    for (; ties != 0 && i < count; i += kLanes) {
      const V v = hn::LoadU(d, keys + i);
      const size_t equal = hn::CountTrue(d, hn::Eq(v, bar));
      if (equal <= ties) {
        append(i, v, hn::Ge(v, bar));
        ties -= equal;
        continue;
      }
      for (size_t j = i; j < i + kLanes; ++j) {
        const bool is_tie = keys[j] == kth && ties != 0;
        const bool keeps = keys[j] > kth || is_tie;
        keys[kept] = keys[j];
        positions[kept] = positions[j];
        kept += keeps ? 1 : 0;
        ties -= is_tie ? 1 : 0;
      }
    }
    for (; i < count; i += kLanes) {
      const V v = hn::LoadU(d, keys + i);
      append(i, v, hn::Gt(v, bar));
    }
    list.count = k;
  }

  // A bubble sort, since there are few lines and it takes no branch.
  static void SortColumns(Key* keys, size_t lines, size_t pitch) {
    const D d;
    for (Key* column = keys; column < keys + pitch; column += kLanes) {
      for (size_t end = lines - 1; end > 0; --end) {
        V highest = hn::LoadU(d, column);
        for (size_t i = 0; i < end; ++i) {
          const V next = hn::LoadU(d, column + (i + 1) * pitch);
          hn::StoreU(hn::Min(highest, next), d, column + i * pitch);
          highest = hn::Max(highest, next);
        }
        hn::StoreU(highest, d, column + end * pitch);
      }
    }
  }

  // A key's rank is the number of keys before it that are no worse, and after
  // it that are better.
  static HWY_FLATTEN void SortFew(const KeyList<Key>& list, Key* out) {
    const D d;
    const Key* const keys = list.keys;
    const Key* const positions = list.positions;
    const size_t count = list.count;
    for (size_t i = 0; i < count; i += kLanes) {
      const V own = hn::LoadU(d, keys + i);
      V worse = hn::Zero(d);
      for (size_t j = 0; j < i; j += kLanes) {
        HWY_UNROLL(8)
        for (size_t lane = 0; lane < kLanes; ++lane)
          worse = CountGreater(worse, own, hn::Set(d, keys[j + lane]));
      }
      V rank = hn::Sub(hn::Set(d, static_cast<Key>(i)), worse);
      const size_t lanes = std::min(kLanes, count - i);
      for (size_t lane = 0; lane < lanes; ++lane) {
        const V key = hn::Set(d, keys[i + lane]);
        const auto is_later =
            hn::Gt(hn::Iota(d, 0), hn::Set(d, static_cast<Key>(lane)));
        rank = hn::Sub(CountGreater(rank, key, own),
                       hn::VecFromMask(d, hn::And(is_later, hn::Eq(key, own))));
      }
      HWY_UNROLL(4)
      for (size_t j = i + kLanes; j < count; ++j)
        rank = CountGreater(rank, hn::Set(d, keys[j]), own);
      Key ranks[kLanes];
      hn::StoreU(rank, d, ranks);
      for (size_t lane = 0; lane < lanes; ++lane)
        out[ranks[lane]] = positions[i + lane];
    }
  }
};

}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // PLUCK_KERNELS_INTERNAL_SIMD_KEY_LISTS_INL_H_
