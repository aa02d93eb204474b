// GatherElements: its drawn case and its entry in the registry.

#include "pluck/kernels/gather_elements.h"
#include "pluck/tests/operators/gather_elements_reference.h"
#include "pluck/tests/support/case_base.h"

namespace pluck::testing {
namespace {

class GatherElementsCase : public CaseBase {
 public:
  using CaseBase::CaseBase;

  void Run() {
    if (draw_.OneIn(8)) return CheckArbitraryArguments(CallAndInfer);
    const MLDataType type = draw_.Type(true);
    Array data =
        draw_.Data(type, draw_.Shape(draw_.Between(1, 4), Budget(type)));
    const auto rank = static_cast<int64_t>(data.dims.size());
    const int64_t axis = draw_.Below(rank);
    Dims dims = data.dims;
    for (int64_t& dim : dims) dim -= draw_.OneIn(4) ? draw_.Below(dim + 1) : 0;
    dims[axis] = draw_.Below(2 * data.dims[axis] + 3);
    Array indices = draw_.Indices(dims, {data.dims[axis]});
    const Placed d = Place(data), i = Place(indices);
    const int64_t given = Spell(axis, rank);
    Check(
        reference::GatherElements(data, indices, axis),
        InferGatherElementsShape(data.dims, dims, given),
        [&](const Context& c) {
          return GatherElements(c, d.view(), i.view(), given);
        },
        [&](const Context& c, const auto& out) {
          return GatherElementsInto(c, d.view(), i.view(), given, out);
        });
  }

 private:
  static CallAndShape CallAndInfer(const Context& c, const TensorView& data,
                                   const TensorView& selector, int64_t axis,
                                   int64_t /*batch_dims*/) {
    return {GatherElements(c, data, selector, axis),
            InferGatherElementsShape(data.shape(), selector.shape(), axis)};
  }
};

absl::StatusOr<Tensor> CallGatherElements(const Context& c,
                                          const TensorView& data,
                                          const TensorView& selector) {
  return GatherElements(c, data, selector);
}

const Registration kGatherElements({"GatherElements",
                                    DrawAndCheck<GatherElementsCase>,
                                    CallGatherElements});

}  // namespace
}  // namespace pluck::testing
