// NonZero: its drawn case and its entry in the registry.

#include "pluck/kernels/nonzero.h"
#include "pluck/tests/operators/nonzero_reference.h"
#include "pluck/tests/support/hits_case_base.h"

namespace pluck::testing {
namespace {

class NonZeroCase : public HitsCaseBase {
 public:
  using HitsCaseBase::HitsCaseBase;

  void Run() {
    Array x = draw_.Mask(draw_.Type(false), HitShape());
    const Placed in = Place(x);
    const int64_t hits = reference::NonZero(x, {Layout::kFlat}).size();
    const NonZeroOptions options = Options(hits);
    const bool by_scan = draw_.OneIn(2);
    takes_strided_outputs_ = false;
    Check(
        reference::NonZero(x, options), InferNonZeroShape(x.dims, options),
        [&](const Context& c) {
          Expect(*CountNonZero(c, in.view()) == hits, "the count");
          return NonZero(c, in.view(), options);
        },
        [&](const Context& c, const auto& out) {
          return by_scan
                     ? WriteScan(*ScanNonZero(c, in.view()), hits, out, options)
                     : Counted(NonZeroInto(c, in.view(), out, options), hits);
        });
  }

 private:
  absl::Status WriteScan(const NonZeroScan& scan, int64_t hits,
                         const MutableTensorView& out,
                         const NonZeroOptions& options) {
    Expect(scan.count() == hits && *scan.OutputShape(options) == out.shape(),
           "the scan's count and shape");
    return scan.WriteTo(out, options);
  }
};

absl::StatusOr<Tensor> CallNonZero(const Context& c, const TensorView& /*data*/,
                                   const TensorView& selector) {
  return NonZero(c, selector);
}

const Registration kNonZero({"NonZero", DrawAndCheck<NonZeroCase>,
                             CallNonZero});

}  // namespace
}  // namespace pluck::testing
