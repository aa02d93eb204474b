// Carries out the plan of a GatherReduce.

#ifndef PLUCK_KERNELS_INTERNAL_BAGS_RUN_BAGS_H_
#define PLUCK_KERNELS_INTERNAL_BAGS_RUN_BAGS_H_

#include <cstdint>

#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/bags/bag_bounds.h"
#include "pluck/kernels/internal/bags/bag_plan.h"
#include "pluck/kernels/internal/bags/bag_reducer.h"
#include "pluck/kernels/internal/bags/number_reader.h"
#include "pluck/kernels/internal/picks/first_bad_index.h"
#include "pluck/kernels/internal/picks/picks.h"

namespace pluck::internal {

struct BagInputs {
  const BagBounds& bounds;
  // The picks resolve to row numbers, and mark the padding.
  const Picks& picks;
  BagRange wanted;  // Other bags are left as they are.
  const NumberReader* weights = nullptr;
};

// Picks every row in turn.
class EveryRow final : public Picks {
 public:
  std::optional<BadIndex> Resolve(int64_t first, int64_t count,
                                  Block& block) const override;
};

// There is at least one bag.
void RunBags(const Context& context, const BagPlan& plan, const Table& table,
             const BagInputs& inputs, const BagOutput& out,
             FirstBadIndex& first_bad);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_BAGS_RUN_BAGS_H_
