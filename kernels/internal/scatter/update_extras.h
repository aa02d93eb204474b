// The weights of a Scatter's updates, and the indices that pick those updates.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_UPDATE_EXTRAS_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_UPDATE_EXTRAS_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/layout/row_layout.h"
#include "pluck/kernels/internal/picks/index_picks.h"
#include "pluck/kernels/internal/simd/weighted_loops.h"

namespace pluck::internal {

// Their views have been checked. A view that is absent is null.
struct ExtraInputs {
  bool any() const { return weights != nullptr || indices != nullptr; }

  const TensorView* weights = nullptr;
  const TensorView* indices = nullptr;
  const TensorView* source = nullptr;  // What the indices pick from, on `axis`.
  size_t axis = 0;
};

// All tasks share one.
class UpdateExtras {
 public:
  // `picks` is the shape of the scatter's indices. The views must outlive this.
  UpdateExtras(const Context& context, const ExtraInputs& inputs,
               const TensorShape& picks);

  bool has_weights() const { return weights_.has_value(); }

  // For the picks [first, first + count): sets where each update is from the
  // start of its slab, and copies each weight to the low bytes of a word.
  void List(int64_t first, int64_t count, Block& from, uint64_t* weights) const;

  // Whether a WeightedLoop can read the indices and the weights where they lie,
  // beside indices of this size.
  static bool SuitDirectLoop(const ExtraInputs& inputs,
                             const TensorShape& picks, int64_t index_bytes);

  // Then this sets `from` and the weights, from the pick `first` on.
  void Describe(int64_t first, WeightedRows& rows) const;

 private:
  template <typename Weight>
  void ListWeights(int64_t first, int64_t count, uint64_t* weights) const;

  const ExtraInputs inputs_;
  std::optional<RowLayout> weights_;
  std::optional<IndexLayout> layout_;
  std::optional<IndexPicks> picks_;
};

// Lists the offsets of `count` updates from number `first` on, whose picks
// start at `pick`. Any weights are as from UpdateExtras::List. `extras` may be
// null.
void ListUpdates(int64_t target, const OffsetPattern& update_rows,
                 const UpdateExtras* extras, int64_t first, int64_t pick,
                 int64_t count, Block& from, uint64_t* weights);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_UPDATE_EXTRAS_H_
