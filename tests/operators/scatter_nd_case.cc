// ScatterND: its reference, its drawn case and its entry in the registry.

#include <algorithm>

#include "pluck/kernels/scatter_nd.h"
#include "pluck/tests/support/elements.h"
#include "pluck/tests/support/scatter_case_base.h"
#include "pluck/tests/support/updates.h"

namespace pluck::testing::reference {
namespace {

// The shape that the updates are broadcast to.
Dims ScatterNDUpdateShape(const Dims& data, const Dims& indices) {
  return Part(indices, 0, indices.size() - 1) + Part(data, indices.back());
}

absl::StatusOr<Scattered> ScatterND(const Array& data, const Array& indices,
                                    const Array& updates,
                                    const ScatterOptions& options) {
  const Dims sizes(data.dims.begin(), data.dims.begin() + indices.dims.back());
  const absl::StatusOr<Dims> picks = Picks(data, indices, sizes, options);
  if (!picks.ok()) return picks.status();
  Dims targets;
  for (auto pick = picks->begin(); pick != picks->end();) {
    int64_t target = 0;
    for (const int64_t size : sizes) {
      target = *pick < 0 || target < 0 ? kDropped : target * size + *pick;
      ++pick;
    }
    targets.push_back(target);
  }
  return Apply(data, targets, updates,
               ScatterNDUpdateShape(data.dims, indices.dims), options.reduction,
               options.include_self);
}

}  // namespace
}  // namespace pluck::testing::reference

namespace pluck::testing {
namespace {

class ScatterNDCase : public ScatterCaseBase {
 public:
  using ScatterCaseBase::ScatterCaseBase;

  void Run() {
    const MLDataType type = TypeAndOptions();
    const int64_t budget = Budget(type);
    Array data = Numbers(type, draw_.Shape(draw_.Between(1, 6), budget));
    const int64_t depth =
        draw_.Between(1, static_cast<int64_t>(data.dims.size()));
    Dims dims =
        draw_.Shape(draw_.Below(3), 3 + std::max(budget, Budget(type)) /
                                            (Product(data.dims, depth) + 1));
    dims.push_back(depth);
    Array indices =
        Indices(dims, Dims(data.dims.begin(), data.dims.begin() + depth));
    Array updates =
        Updates(type, reference::ScatterNDUpdateShape(data.dims, dims));
    const Placed d = Place(data), i = Place(indices), u = Place(updates);
    CheckForms(data, reference::ScatterND(data, indices, updates, options_),
               InferScatterNDShape(data.dims, dims, updates.dims),
               {[&](const Context& c) {
                  return ScatterND(c, d.view(), i.view(), u.view(), options_);
                },
                [&](const Context& c, const auto& out) {
                  return ScatterNDInto(c, d.view(), i.view(), u.view(), out,
                                       options_);
                },
                [&](const Context& c, const auto& out) {
                  return ScatterNDInPlace(c, out, i.view(), u.view(), options_);
                }});
  }
};

absl::StatusOr<Tensor> CallScatterND(const Context& c, const TensorView& data,
                                     const TensorView& selector) {
  return ScatterND(c, data, AsRows(selector, 1), data, {Reduction::kMax});
}

const Registration kScatterND({"ScatterND", DrawAndCheck<ScatterNDCase>,
                               CallScatterND});

}  // namespace
}  // namespace pluck::testing
