// Picks that come from a tensor of indices.

#ifndef PLUCK_KERNELS_PLAN_INDEX_PICKS_H_
#define PLUCK_KERNELS_PLAN_INDEX_PICKS_H_

#include <cstdint>
#include <mutex>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/numeric/int128.h"
#include "absl/status/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/options.h"
#include "pluck/kernels/plan/picks.h"
#include "pluck/kernels/plan/walk.h"

namespace pluck::internal {

// A pick is a tuple of `depth` indices, one for each of the dimensions of the
// data from `first_axis` on. Its offset is the sum of index times stride, plus
// what `base` has for its position.
class IndexPicks final : public Picks {
 public:
  // `order` is the order in which indices are read. All must outlive this.
  IndexPicks(const Context& context, const TensorView& data, size_t first_axis,
             size_t depth, const TensorView& indices, const Walk& order,
             IndexMode mode = IndexMode::kError, const Walk* base = nullptr);

  bool Resolve(int64_t first, int64_t count, Block& block) override;
  Run RunAt(int64_t first) const override;
  Upcoming Memory(int64_t first, int64_t count) const override;

  // Checks the indices when there is nothing to copy.
  void ResolveAll();

  // An error for the first bad index that any task met, or OK. `locate` maps a
  // position in `order` to the position in the indices, where they differ.
  absl::Status Outcome(absl::FunctionRef<int64_t(int64_t)> locate =
                           [](int64_t position) { return position; }) const;

 private:
  struct BadIndex {
    int64_t position;
    absl::int128 value;
  };

  bool ResolvePart(int64_t first, int64_t count, int64_t at, Block& block);
  template <typename T>
  bool ResolveEach(const uint8_t* values, int64_t first, int64_t count,
                   int64_t at, Block& block);
  template <typename T>
  void ChooseLoops();
  void Reject(int64_t position, absl::int128 value);

  const Context& context_;
  const IndexLoops& loops_;
  const TensorView& data_;
  const TensorView& indices_;
  const Walk& order_;
  const Walk* const base_;
  const size_t first_axis_;
  const int64_t depth_;
  const int64_t width_;
  const IndexMode mode_;
  const bool in_place_;  // The indices are contiguous and aligned.
  IndexLoops::Resolve vector_loop_ = nullptr;
  bool (IndexPicks::*scalar_loop_)(const uint8_t*, int64_t, int64_t, int64_t,
                                   Block&) = nullptr;
  IndexedAxis axes_[kMaxRank];

  std::mutex mutex_;
  std::optional<BadIndex> bad_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_PLAN_INDEX_PICKS_H_
