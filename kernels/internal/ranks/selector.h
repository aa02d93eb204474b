// Finds the best k elements of a row, which it may be given a part at a time.
//
// Only elements whose keys reach a bar are listed, as candidates. The bar comes
// from two sources, and only rises:
//
// - A first pass finds the maximum of each small group of elements. The k-th
//   best of those maxima is a key that at least k elements reach. The second
//   pass reads only the blocks whose maxima reach it, so it reads little,
//   whatever the order of the elements.
// - When the list is full, all but its best k are dropped. A later element must
//   then beat the worst of those.
//
// The list stays in the order of the positions, so the first of equals wins.

#ifndef PLUCK_KERNELS_INTERNAL_RANKS_SELECTOR_H_
#define PLUCK_KERNELS_INTERNAL_RANKS_SELECTOR_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "pluck/kernels/internal/call/scratch.h"
#include "pluck/kernels/internal/keys/sort_keys.h"
#include "pluck/kernels/internal/ranks/rank_plan.h"

namespace pluck::internal {

// What the selectors of one task share.
template <typename Key>
class Selection {
 public:
  Selection(int64_t target, const Ranking& ranking, const SelectorSizes& sizes,
            bool prefetches, Scratch& scratch)
      : loops_(GetRankLoops<Key>(target)),
        elements_(loops_.of[static_cast<int>(ranking.rule.kind)]
                           [Log2(ranking.width)]),
        ranking_(ranking),
        sizes_(sizes),
        prefetches_(prefetches),
        few_(std::min<size_t>(256, 32 * loops_.lanes)),
        maxima_(scratch.Take<Key>(sizes.maxima)),
        spare_(scratch.Take<Key>(std::max(
            sizes.capacity, std::min(sizes.maxima, FoldedSize(ranking.k))))),
        sorter_(ranking.sorted && static_cast<size_t>(ranking.k) > few_
                    ? ranking.k
                    : 0,
                scratch) {}

  // The state of one row.
  struct Row {
    KeyList<Key> list;
    Key least = std::numeric_limits<Key>::min();  // The bar.
    bool is_closed = false;  // No later element can be among the best.
  };

  // Takes the next `count` contiguous elements of a row, the first of which has
  // this position.
  void Take(Row& row, size_t k, const uint8_t* elements, size_t count,
            size_t position) const {
    const size_t group = sizes_.group;
    const size_t block = group * loops_.lanes;
    const size_t step = sizes_.maxima == 0 ? count : sizes_.maxima * group;
    for (size_t done = 0, part = 0; done < count && !row.is_closed;
         done += part) {
      // A rest that has no whole block goes with the last part.
      part = count - done < step + block ? count - done : step;
      const uint8_t* const first = elements + done * ranking_.width;
      const size_t blocks =
          sizes_.maxima == 0 ? 0 : part >> Log2(static_cast<int64_t>(block));
      if (blocks != 0) {
        elements_.maxima(ranking_.rule, first, blocks, group, prefetches_,
                         maxima_);
        RaiseBar(row, k, blocks * loops_.lanes);
      }
      // If most blocks have a candidate, testing them only costs
      // mispredictions.
      const bool skips =
          blocks != 0 && (blocks > 2 * k || position + done != 0);
      for (size_t at = 0; at < part && !row.is_closed;) {
        at +=
            elements_.filter(ranking_.rule,
                             {first + at * ranking_.width, part - at,
                              static_cast<Key>(position + done + at), row.least,
                              skips ? maxima_ + at / group : nullptr, group,
                              static_cast<size_t>(sizes_.full)},
                             row.list);
        if (row.list.count >= static_cast<size_t>(sizes_.full)) Drop(row, k);
      }
    }
  }

  // Returns the positions of the best k. They last until the next call.
  const Key* Finish(KeyList<Key>& list, size_t k) const {
    // Another thread may have changed the row between the two passes.
    for (; list.count < k; ++list.count) {
      list.keys[list.count] = 0;
      list.positions[list.count] = 0;
    }
    const bool sorts_all =
        ranking_.sorted &&
        list.count <= std::min(few_, std::max<size_t>(32, k + k / 2));
    if (list.count > k && !sorts_all)
      loops_.keep(list, k, loops_.kth(list.keys, list.count, k, spare_));
    if (!ranking_.sorted) return list.positions;
    if (list.count > few_) {
      sorter_.Sort(list);
      return list.positions;
    }
    loops_.sort_few(list, spare_);
    return spare_;
  }

 private:
  // With twice k maxima, about 1.4 times k random elements reach the bar.
  int64_t FoldedSize(size_t k) const {
    return static_cast<int64_t>((2 * k + loops_.lanes - 1) &
                                ~(loops_.lanes - 1));
  }

  void RaiseBar(Row& row, size_t k, size_t maxima) const {
    if (row.list.count != 0) {
      if (row.list.count >= k + k / 2) Drop(row, k);
      if (loops_.count_at_least(maxima_, maxima, row.least) <= 2 * k) return;
    }
    if (maxima < k) return;
    const size_t size = std::min<size_t>(maxima, FoldedSize(k));
    loops_.fold(maxima_, maxima, size, spare_);
    row.least = std::max(row.least, loops_.kth(spare_, size, k, spare_));
  }

  void Drop(Row& row, size_t k) const {
    const Key kth = loops_.kth(row.list.keys, row.list.count, k, spare_);
    loops_.keep(row.list, k, kth);
    row.is_closed = kth == ranking_.rule.best;
    if (!row.is_closed) row.least = std::max<Key>(row.least, kth + 1);
  }

  const RankLoops<Key>& loops_;
  const typename RankLoops<Key>::OfElements& elements_;
  const Ranking& ranking_;
  const SelectorSizes sizes_;
  const bool prefetches_;
  const size_t few_;  // Up to this many keys are sorted by counting.
  Key* const maxima_;
  Key* const spare_;
  const KeySorter sorter_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_RANKS_SELECTOR_H_
