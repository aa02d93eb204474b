// Applies lists of updates to rows of the destination, as a plan says.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_ROW_UPDATER_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_ROW_UPDATER_H_

#include <atomic>
#include <cstdint>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "pluck/kernels/internal/layout/piece_pairs.h"
#include "pluck/kernels/internal/layout/strided_reader.h"
#include "pluck/kernels/internal/scatter/scatter_plan.h"

namespace pluck::internal {

// All tasks share one updater. Each task must hold a DefaultFloatMode.
class RowUpdater {
 public:
  // Makes an updater and calls `use` with it. Fails only if there is no memory
  // to copy strings.
  static absl::Status With(const Context& context, const ScatterPlan& plan,
                           const Addressing& rows, const RowLayout& updates,
                           const MutableTensorView& destination,
                           absl::FunctionRef<void(const RowUpdater&)> use);

  // Applies the updates in order. Each pair is an offset in the destination and
  // an offset in the updates.
  void Update(const OffsetPairs& pairs, Columns columns) const {
    UpdateFrom(updates_.data, pairs, columns);
  }

  // Like Update, for contiguous rows of updates that have been copied to
  // `from`.
  void UpdateFrom(const uint8_t* from, const OffsetPairs& pairs,
                  Columns columns) const;

  // Like Update, with a weight in the low bytes of a word for each pair.
  void UpdateWeighted(const OffsetPairs& pairs, const uint64_t* weights,
                      Columns columns) const;

  Columns all_columns() const { return {0, updates_.row.size()}; }
  uint8_t* destination() const { return destination_; }
  const RowLayout& updates() const { return updates_; }

 private:
  RowUpdater(int64_t target, const ScatterPlan& plan, const Addressing& rows,
             const RowLayout& updates, const MutableTensorView& destination);

  PairLoop LoopFor(int64_t bytes) const;
  void Apply(RowPairs pairs, Columns columns) const;
  void ByStage(const RowPairs& whole, Columns columns) const;
  void OneByOne(const OffsetPairs& pairs, Columns columns) const;
  void AssignString(int64_t to, int64_t from) const;

  const int64_t target_;
  const ScatterPlan& plan_;
  const RowLayout& updates_;
  const StridedLayout& row_;  // Of the destination.
  const ElementKind kind_;
  const int64_t width_;
  uint8_t* const destination_;
  const PairLoop loop_;
  const StridedReader* reader_ = nullptr;  // For UpdateRead::kStaged.
  std::optional<PiecePairs> pieces_;       // If a row is several pieces.
  mutable std::atomic<bool> out_of_memory_ = false;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_ROW_UPDATER_H_
