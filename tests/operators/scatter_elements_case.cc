// ScatterElements: its reference, its drawn case and its entry in the registry.

#include "pluck/kernels/scatter_elements.h"
#include "pluck/tests/support/scatter_case_base.h"
#include "pluck/tests/support/updates.h"

namespace pluck::testing::reference {
namespace {

absl::StatusOr<Scattered> ScatterElements(const Array& data,
                                          const Array& indices,
                                          const Array& updates, size_t axis,
                                          const ScatterOptions& options) {
  const absl::StatusOr<Dims> picks =
      Picks(data, indices, {data.dims[axis]}, options);
  if (!picks.ok()) return picks.status();
  Dims targets;
  for (const int64_t pick : *picks) {
    int64_t rest = static_cast<int64_t>(targets.size()), target = 0, stride = 1;
    for (size_t k = data.dims.size(); k-- > 0; stride *= data.dims[k]) {
      target += (k == axis ? pick : rest % indices.dims[k]) * stride;
      rest /= indices.dims[k];
    }
    targets.push_back(pick < 0 ? kDropped : target);
  }
  return Apply(data, targets, updates, indices.dims, options.reduction,
               options.include_self);
}

}  // namespace
}  // namespace pluck::testing::reference

namespace pluck::testing {
namespace {

class ScatterElementsCase : public ScatterCaseBase {
 public:
  using ScatterCaseBase::ScatterCaseBase;

  void Run() {
    const MLDataType type = TypeAndOptions();
    Array data = Numbers(type, draw_.Shape(draw_.Between(1, 4), Budget(type)));
    const auto rank = static_cast<int64_t>(data.dims.size());
    const int64_t axis = draw_.Below(rank);
    Dims dims = data.dims;
    for (int64_t& dim : dims) dim -= draw_.OneIn(4) ? draw_.Below(dim + 1) : 0;
    dims[axis] = 1;
    dims[axis] = draw_.Below(draw_.OneIn(4)
                                 ? 3 + draw_.Scaled(5000) / (Product(dims) + 1)
                                 : 2 * data.dims[axis] + 3);
    Array indices = Indices(dims, {data.dims[axis]});
    Array updates = Updates(type, dims);
    const Placed d = Place(data), i = Place(indices), u = Place(updates);
    const int64_t given = Spell(axis, rank);
    CheckForms(
        data,
        reference::ScatterElements(data, indices, updates, axis, options_),
        InferScatterElementsShape(data.dims, dims, updates.dims, given),
        {[&](const Context& c) {
           return ScatterElements(c, d.view(), i.view(), u.view(), given,
                                  options_);
         },
         [&](const Context& c, const auto& out) {
           return ScatterElementsInto(c, d.view(), i.view(), u.view(), given,
                                      out, options_);
         },
         [&](const Context& c, const auto& out) {
           return ScatterElementsInPlace(c, out, i.view(), u.view(), given,
                                         options_);
         }});
  }
};

absl::StatusOr<Tensor> CallScatterElements(const Context& c,
                                           const TensorView& data,
                                           const TensorView& selector) {
  return ScatterElements(c, data, selector, data);
}

const Registration kScatterElements({"ScatterElements",
                                     DrawAndCheck<ScatterElementsCase>,
                                     CallScatterElements});

}  // namespace
}  // namespace pluck::testing
