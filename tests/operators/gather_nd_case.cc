// GatherND: its drawn case and its entry in the registry.

#include <algorithm>

#include "pluck/kernels/gather_nd.h"
#include "pluck/tests/operators/gather_nd_reference.h"
#include "pluck/tests/support/case_base.h"

namespace pluck::testing {
namespace {

class GatherNDCase : public CaseBase {
 public:
  using CaseBase::CaseBase;

  void Run() {
    if (draw_.OneIn(8)) return CheckArbitraryArguments(CallAndInfer);
    const MLDataType type = draw_.Type(true);
    const int64_t budget = Budget(type);
    Array data = draw_.Data(type, draw_.Shape(draw_.Between(1, 6), budget));
    const auto rank = static_cast<int64_t>(data.dims.size());
    const int64_t batch = draw_.OneIn(2) ? draw_.Below(rank) : 0;
    const int64_t depth = draw_.Between(1, rank - batch);
    // The indices repeat for each batch, even if the rows are empty.
    const int64_t row = std::max<int64_t>(1, Product(data.dims, batch + depth));
    Dims dims = draw_.Shape(
        draw_.Below(3), 3 + budget / (Product(data.dims, 0, batch) * row + 1));
    dims.insert(dims.begin(), data.dims.begin(), data.dims.begin() + batch);
    dims.push_back(depth);
    Array indices = draw_.Indices(
        dims,
        Dims(data.dims.begin() + batch, data.dims.begin() + batch + depth));
    const Placed d = Place(data), i = Place(indices);
    story_ << "batch_dims " << batch;
    Check(
        reference::GatherND(data, indices, batch),
        InferGatherNDShape(data.dims, dims, batch),
        [&](const Context& c) {
          return GatherND(c, d.view(), i.view(), batch);
        },
        [&](const Context& c, const auto& out) {
          return GatherNDInto(c, d.view(), i.view(), batch, out);
        });
  }

 private:
  static CallAndShape CallAndInfer(const Context& c, const TensorView& data,
                                   const TensorView& selector, int64_t /*axis*/,
                                   int64_t batch_dims) {
    return {GatherND(c, data, selector, batch_dims),
            InferGatherNDShape(data.shape(), selector.shape(), batch_dims)};
  }
};

absl::StatusOr<Tensor> CallGatherND(const Context& c, const TensorView& data,
                                    const TensorView& selector) {
  return GatherND(c, data, AsRows(selector, 1));
}

const Registration kGatherND({"GatherND", DrawAndCheck<GatherNDCase>,
                              CallGatherND});

}  // namespace
}  // namespace pluck::testing
