// MaskedScatter: its reference, its drawn case and its entry in the registry.

#include "pluck/kernels/masked_scatter.h"
#include "pluck/tests/operators/nonzero_reference.h"
#include "pluck/tests/support/elements.h"
#include "pluck/tests/support/scatter_case_base.h"
#include "pluck/tests/support/updates.h"

namespace pluck::testing::reference {
namespace {

Dims FlatHits(const Array& mask) {
  const Array flat = NonZero(mask, {Layout::kFlat});
  Dims hits(flat.size());
  for (int64_t i = 0; i < flat.size(); ++i) hits[i] = Load<int64_t>(flat, i);
  return hits;
}

// The shape that the values are broadcast to.
Dims MaskedScatterValueShape(const Dims& data, const Array& mask) {
  return Dims{static_cast<int64_t>(FlatHits(mask).size())} +
         Part(data, mask.dims.size());
}

// The wrong number of rows is an error.
absl::StatusOr<Scattered> MaskedScatter(const Array& data, const Array& mask,
                                        const Array& values) {
  const Dims shape = MaskedScatterValueShape(data.dims, mask);
  if (values.dims.size() >= shape.size()) {
    const int64_t rows = values.dims[values.dims.size() - shape.size()];
    if (rows != 1 && rows != shape[0])
      return absl::InvalidArgumentError("cannot be broadcast");
  }
  return Apply(data, FlatHits(mask), values, shape, Reduction::kNone);
}

}  // namespace
}  // namespace pluck::testing::reference

namespace pluck::testing {
namespace {

class MaskedScatterCase : public ScatterCaseBase {
 public:
  using ScatterCaseBase::ScatterCaseBase;

  void Run() {
    const MLDataType type = draw_.OneIn(8) ? AFloat() : draw_.Type(true);
    Array data =
        draw_.Data(type, draw_.Shape(draw_.Between(1, 4), Budget(type)));
    Dims dims = data.dims;
    if (draw_.OneIn(2))
      dims.resize(draw_.Between(1, static_cast<int64_t>(dims.size())));
    Array mask = draw_.Mask(draw_.Type(false), dims);
    const Placed d = Place(data), m = Place(mask);
    Dims shape = reference::MaskedScatterValueShape(data.dims, mask);
    if (draw_.OneIn(12)) shape[0] += shape[0] == 0 || draw_.OneIn(2) ? 2 : -1;
    Array values = Updates(type, shape);
    const Placed v = Place(values);
    const bool by_scan = draw_.OneIn(2);
    story_ << "by scan " << by_scan;
    const auto with_mask = [&](const Context& c, const auto& call) {
      return by_scan ? call(*ScanNonZero(c, m.view())) : call(m.view());
    };
    CheckForms(data, reference::MaskedScatter(data, mask, values),
               InferMaskedScatterShape(data.dims, dims, values.dims),
               {[&](const Context& c) {
                  return with_mask(c, [&](const auto& hits) {
                    return MaskedScatter(c, d.view(), hits, v.view());
                  });
                },
                [&](const Context& c, const auto& out) {
                  return with_mask(c, [&](const auto& hits) {
                    return MaskedScatterInto(c, d.view(), hits, v.view(), out);
                  });
                },
                [&](const Context& c, const auto& out) {
                  return with_mask(c, [&](const auto& hits) {
                    return MaskedScatterInPlace(c, out, hits, v.view());
                  });
                }});
  }
};

absl::StatusOr<Tensor> CallMaskedScatter(const Context& c,
                                         const TensorView& data,
                                         const TensorView& selector) {
  return MaskedScatter(c, data, selector,
                       TensorView(data.type(), data.data(), {}));
}

const Registration kMaskedScatter({"MaskedScatter",
                                   DrawAndCheck<MaskedScatterCase>,
                                   CallMaskedScatter});

}  // namespace
}  // namespace pluck::testing
