// Picks that come from a tensor of indices.

#ifndef PLUCK_KERNELS_INTERNAL_PICKS_INDEX_PICKS_H_
#define PLUCK_KERNELS_INTERNAL_PICKS_INDEX_PICKS_H_

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/layout/offset_pattern.h"
#include "pluck/kernels/internal/layout/strided_reader.h"
#include "pluck/kernels/internal/picks/picks.h"
#include "pluck/kernels/internal/simd/index_loops.h"
#include "pluck/kernels/internal/simd/pick_runs.h"
#include "pluck/kernels/options.h"

namespace pluck::internal {

class IndexPicks final : public Picks {
 public:
  // The views and the layout must outlive this.
  IndexPicks(const Context& context, const TensorView& data,
             const TensorView& indices, const IndexLayout& layout,
             const IndexRule& rule = {});

  std::optional<BadIndex> Resolve(int64_t first, int64_t count,
                                  Block& block) const override;
  PrefetchRange MemoryOf(int64_t first, int64_t count) const override;

  PickTraits Traits() const;

  // Whether a quick pass finds that `count` picks all have indices from 0 to
  // the end of the axis. If not, Resolve must tell whether one is bad.
  bool AreSurelyInside(int64_t first, int64_t count) const;

  // The rest are for loops that read the indices themselves: see PickTraits.

  // As many of the `count` picks from `first` on as make equal runs, each with
  // one base. The slab starts at `slab`.
  PickRuns RunsFrom(const uint8_t* slab, int64_t first, int64_t count) const;

  // Some of those picks as one run, which has a base for each pick.
  PickRuns BasedRunFrom(const uint8_t* slab, int64_t first,
                        int64_t count) const;

  int64_t index_bytes() const { return width_; }
  const IndexedAxis& axis() const { return axes_[0]; }

 private:
  const uint8_t* values() const {
    return static_cast<const uint8_t*>(indices_.data());
  }

  // Each of these resolves `count` picks, whose indices are at `values`, into
  // the block from its entry `at` on. `first` is the number of the first.
  std::optional<BadIndex> ResolveValues(const uint8_t* values, int64_t first,
                                        int64_t count, int64_t at,
                                        Block& block) const;
  template <typename T>
  std::optional<BadIndex> ResolveEach(const uint8_t* values, int64_t first,
                                      int64_t count, int64_t at,
                                      Block& block) const;

  std::optional<BadIndex> ResolveCopies(int64_t first, int64_t count,
                                        Block& block) const;
  // Adds the padding among `count` indices to the `marks` that the vector loop
  // left. Returns false if the loop marked an index that is an error.
  bool MarkPadding(const uint8_t* values, int64_t count, uint64_t* marks) const;
  template <typename T>
  void ChooseLoops();
  PickRuns RunAt(const uint8_t* table, int64_t first, int64_t count) const;
  bool HasAlignedRuns(int64_t run) const;

  const IndexLoops& loops_;
  const TensorView& data_;
  const TensorView& indices_;
  const IndexLayout& layout_;
  const int64_t depth_;
  const int64_t width_;
  const IndexMode mode_;
  const bool marks_;
  // Unset if the type of the indices cannot hold the padding index.
  std::optional<int64_t> padding_;
  bool is_signed_ = false;
  IndexLoops::Resolve vector_loop_ = nullptr;  // Null if none suits.
  decltype(&IndexPicks::ResolveValues) scalar_loop_ = nullptr;
  // For indices that are strided or misaligned.
  std::optional<StridedReader> reader_;
  // Unset if every base is 0.
  std::optional<OffsetPattern> bases_;
  IndexedAxis axes_[kMaxRank];
};

// A view of this shape whose offsets are simply the numbers of its rows, for
// IndexPicks. It is never read.
TensorView RowNumbers(const TensorShape& shape);

// The OutOfRange error for an index on this axis of the data. Its position is
// the row-major one in the indices.
absl::Status IndexError(const TensorView& data, const TensorView& indices,
                        size_t axis, const BadIndex& bad);

// Returns the IndexError for a bad index that was met by picks with this
// layout, or OK if there is none.
absl::Status IndexStatus(const TensorView& data, const TensorView& indices,
                         const IndexLayout& layout,
                         const std::optional<BadIndex>& bad);

// For a call that must not start if an index is bad, or that has nothing to
// copy. Tuples of `depth` indices select on the axes from `first_axis` on.
absl::Status CheckEveryIndex(const Context& context, const TensorView& data,
                             size_t first_axis, size_t depth,
                             const TensorView& indices,
                             const IndexRule& rule = {});

// For the status of a call whose dimensions were reordered. Replaces the error
// for a bad index by the one that the tensors give in the caller's order.
inline absl::Status InGivenOrder(const absl::Status& status,
                                 const Context& context, const TensorView& data,
                                 size_t axis, const TensorView& indices,
                                 const IndexRule& rule) {
  if (!absl::IsOutOfRange(status)) return status;
  absl::Status given = CheckEveryIndex(context, data, axis, 1, indices, rule);
  given.Update(status);  // In case another thread has changed the index.
  return given;
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_PICKS_INDEX_PICKS_H_
