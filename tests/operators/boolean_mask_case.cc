// BooleanMask: its reference, its drawn case and its entry in the registry.

#include "pluck/kernels/boolean_mask.h"
#include "pluck/tests/operators/compress_reference.h"
#include "pluck/tests/support/case_base.h"
#include "pluck/tests/support/elements.h"

namespace pluck::testing::reference {
namespace {

Array BooleanMask(const Array& data, const Array& mask) {
  Array rows = data;
  rows.dims = Dims{mask.size()} + Part(data.dims, mask.dims.size());
  return *Compress(rows, mask, 0);
}

}  // namespace
}  // namespace pluck::testing::reference

namespace pluck::testing {
namespace {

class BooleanMaskCase : public CaseBase {
 public:
  using CaseBase::CaseBase;

  void Run() {
    const MLDataType type = draw_.Type(true);
    Array data = draw_.Data(type, draw_.Shape(draw_.Below(5), Budget(type)));
    const int64_t rank =
        draw_.Between(0, static_cast<int64_t>(data.dims.size()));
    Array mask = draw_.Mask(draw_.Type(false),
                            Dims(data.dims.begin(), data.dims.begin() + rank));
    const Placed d = Place(data), m = Place(mask);
    const bool by_scan = draw_.OneIn(2);
    Check(
        reference::BooleanMask(data, mask),
        InferBooleanMaskShape(data.dims, mask.dims),
        [&](const Context& c) {
          return by_scan ? BooleanMask(c, d.view(), *ScanNonZero(c, m.view()))
                         : BooleanMask(c, d.view(), m.view());
        },
        [&](const Context& c, const auto& out) {
          return by_scan ? BooleanMaskInto(c, d.view(),
                                           *ScanNonZero(c, m.view()), out)
                         : BooleanMaskInto(c, d.view(), m.view(), out);
        });
  }
};

absl::StatusOr<Tensor> CallBooleanMask(const Context& c, const TensorView& data,
                                       const TensorView& selector) {
  return BooleanMask(c, data, selector);
}

const Registration kBooleanMask({"BooleanMask", DrawAndCheck<BooleanMaskCase>,
                                 CallBooleanMask});

}  // namespace
}  // namespace pluck::testing
