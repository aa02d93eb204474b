#include "pluck/kernels/where.h"

#include "pluck/kernels/call.h"
#include "pluck/kernels/hits.h"
#include "pluck/kernels/layout/checks.h"
#include "pluck/kernels/scan_state.h"
#include "pluck/kernels/steps.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

absl::StatusOr<Tensor> KeepHits(Call& call, const TensorView& x,
                                const Comparison& comparison) {
  BitmapStorage storage;
  PLUCK_RETURN_IF_ERROR(ScanHits(call, "x", x, &comparison, storage));
  const Bitmap& bitmap = storage.bitmap();
  return AllocateAndRun(
      call.context, x.type(), TensorShape{bitmap.hits()}, [&](const auto& out) {
        return CopyByBitmap(call, x, 0, x.shape().NumDimensions(), bitmap, out);
      });
}

}  // namespace

absl::StatusOr<Tensor> FindWhere(const Context& context, const TensorView& x,
                                 const Comparison& comparison,
                                 const NonZeroOptions& options) {
  Call call(context, "FindWhere", &x);
  return call.Finish(FindHits(call, x, &comparison, options));
}

absl::StatusOr<int64_t> FindWhereInto(const Context& context,
                                      const TensorView& x,
                                      const Comparison& comparison,
                                      const MutableTensorView& out,
                                      const NonZeroOptions& options) {
  Call call(context, "FindWhere", &x);
  return call.Finish(FindHitsInto(call, x, &comparison, out, options));
}

absl::StatusOr<int64_t> CountWhere(const Context& context, const TensorView& x,
                                   const Comparison& comparison) {
  Call call(context, "CountWhere", &x);
  return call.Finish(CountHits(call, x, &comparison));
}

absl::StatusOr<NonZeroScan> ScanWhere(const Context& context,
                                      const TensorView& x,
                                      const Comparison& comparison) {
  Call call(context, "ScanWhere", &x);
  return call.Finish(ScanState::Scan(call, x, &comparison));
}

absl::StatusOr<Tensor> CompressWhere(const Context& context,
                                     const TensorView& x,
                                     const Comparison& comparison) {
  Call call(context, "CompressWhere", &x);
  return call.Finish(KeepHits(call, x, comparison));
}

}  // namespace pluck
