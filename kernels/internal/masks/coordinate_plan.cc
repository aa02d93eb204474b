#include "pluck/kernels/internal/masks/coordinate_plan.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/layout/plan_text.h"

namespace pluck::internal {
namespace {

// Skipping a word, and listing a hit, each cost about as much as moving this
// many bytes.
constexpr int64_t kBytesPerStep = 8;

int64_t CutEvery(const TensorShape& shape) {
  int64_t elements = 1;
  for (size_t k = shape.NumDimensions() - 1; k > 0; --k) {
    elements *= shape[k];
    if (shape[k] > kShortDim) return elements;
  }
  return 0;
}

}  // namespace

CoordinatePlan PlanCoordinates(const TensorShape& shape,
                               const NonZeroOptions& options,
                               const CoordinateTraits& traits,
                               const Resources& resources) {
  const Tuning& tuning = resources.tuning;
  CoordinatePlan plan;
  plan.width = options.coordinate_type == ElementType::kInt32 ? 4 : 8;
  plan.capacity = options.capacity.value_or(traits.hits);
  plan.hits = std::min(plan.capacity, traits.hits);
  if (options.layout != Layout::kFlat && shape.NumDimensions() > 1) {
    plan.rank = static_cast<int64_t>(shape.NumDimensions());
    plan.order = options.layout == Layout::kCountByRank
                     ? CoordinateOrder::kByHit
                     : CoordinateOrder::kByDimension;
    // With no hits the shape may be empty, and its other dimensions overflow.
    if (plan.hits != 0) plan.cut_every = CutEvery(shape);
  } else if (plan.capacity == traits.hits &&
             traits.size / 64 + traits.hits <= tuning.tiny_hits) {
    plan.order = CoordinateOrder::kFewPositions;
    return plan;
  }
  plan.decode = PlanDecoding(tuning, traits.compression);

  const int64_t hit_bytes = plan.rank * plan.width;
  if (traits.out_is_aligned) {
    plan.stores = ChooseStoreMode(tuning, plan.capacity * hit_bytes,
                                  StoreShape::kAlignedVectors);
  }
  plan.stream_min_coordinates = tuning.stream_min_coordinates;

  plan.costs = {kBytesPerStep, hit_bytes + kBytesPerStep};
  if (plan.hits != 0) {
    const int64_t words = DivideUp(traits.size, 64);
    plan.tasks = CountTasks(resources, plan.costs.Of(words, plan.hits),
                            DivideUp(words, tuning.chunk_words));
  }
  const int64_t rest = plan.capacity - plan.hits;
  plan.fill_tasks =
      CountTasks(resources, static_cast<double>(rest * hit_bytes), rest);
  return plan;
}

std::string ToString(const CoordinatePlan& plan) {
  return absl::StrCat(NameIn(kCoordinateOrderNames, plan.order),
                      plan.cut_every != 0 ? ", cut at a long dimension" : "",
                      plan.hits < plan.capacity ? ", padded" : "",
                      plan.order == CoordinateOrder::kFewPositions
                          ? ""
                          : ", " + ToString(plan.decode),
                      ", ", NameIn(kStoreModeNames, plan.stores), ", ",
                      Counted(std::max(plan.tasks, plan.fill_tasks), "task"));
}

}  // namespace pluck::internal
