// Scatter: its drawn case and its entry in the registry.

#include <algorithm>

#include "pluck/kernels/scatter.h"
#include "pluck/tests/operators/scatter_reference.h"
#include "pluck/tests/support/scatter_case_base.h"

namespace pluck::testing {
namespace {

class ScatterCase : public ScatterCaseBase {
 public:
  using ScatterCaseBase::ScatterCaseBase;

  void Run() {
    // A crowded case has many picks into one table, so tasks must share the
    // table.
    const bool crowded = draw_.OneIn(2);
    const MLDataType type = TypeAndOptions();
    const int64_t budget = Budget(type);
    Array data =
        Numbers(type, draw_.Shape(draw_.Between(1, crowded ? 2 : 4), budget));
    const auto rank = static_cast<int64_t>(data.dims.size());
    const int64_t axis = crowded ? 0 : draw_.Below(rank);
    const int64_t others =
        Product(data.dims, 0, axis) * Product(data.dims, axis + 1);
    Dims dims = draw_.Shape(draw_.Below(3),
                            3 + std::max(budget, Budget(type)) / (others + 1));
    if (crowded)
      dims = {draw_.Between(2, 3 + draw_.Scaled(6000) / (others + 1))};
    Array indices = Indices(dims, {data.dims[axis]});
    Array updates =
        Updates(type, reference::ScatterUpdateShape(data.dims, dims, axis));
    const Placed d = Place(data), i = Place(indices), u = Place(updates);
    const int64_t given = Spell(axis, rank);
    CheckForms(
        data, reference::Scatter(data, indices, updates, axis, options_),
        InferScatterShape(data.dims, dims, updates.dims, given),
        {[&](const Context& c) {
           return Scatter(c, d.view(), i.view(), u.view(), given, options_);
         },
         [&](const Context& c, const auto& out) {
           return ScatterInto(c, d.view(), i.view(), u.view(), given, out,
                              options_);
         },
         [&](const Context& c, const auto& out) {
           return ScatterInPlace(c, out, i.view(), u.view(), given, options_);
         }});
  }
};

absl::StatusOr<Tensor> CallScatter(const Context& c, const TensorView& data,
                                   const TensorView& selector) {
  return Scatter(c, data, selector, data, 0, {Reduction::kAdd});
}

const Registration kScatter({"Scatter", DrawAndCheck<ScatterCase>,
                             CallScatter});

}  // namespace
}  // namespace pluck::testing
