#include "pluck/kernels/where.h"

#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/masks/find_hits.h"
#include "pluck/kernels/internal/operators.h"

namespace pluck {

using namespace internal;  // NOLINT(google-build-using-namespace)

absl::StatusOr<Tensor> FindWhere(const Context& context, const TensorView& x,
                                 const Comparison& comparison,
                                 const NonZeroOptions& options) {
  NewTensor output(context);
  return output.Take(
      FindTo(context, {x, &comparison}, options, output).status());
}

absl::StatusOr<int64_t> FindWhereInto(const Context& context,
                                      const TensorView& x,
                                      const Comparison& comparison,
                                      const MutableTensorView& out,
                                      const NonZeroOptions& options) {
  GivenTensor output(out);
  return FindTo(context, {x, &comparison}, options, output);
}

absl::StatusOr<int64_t> CountWhere(const Context& context, const TensorView& x,
                                   const Comparison& comparison) {
  return CountHits(context, "CountWhere", {x, &comparison});
}

absl::StatusOr<NonZeroScan> ScanWhere(const Context& context,
                                      const TensorView& x,
                                      const Comparison& comparison) {
  Call call(context, "ScanWhere", {&x});
  return ScanAccess::Wrap(call.Finish(KeepHits(call, {x, &comparison})));
}

absl::StatusOr<Tensor> CompressWhere(const Context& context,
                                     const TensorView& x,
                                     const Comparison& comparison) {
  NewTensor output(context);
  return output.Take(
      CompressTo(context, x, {x, &comparison}, std::nullopt, output));
}

absl::Status CompressWhereInto(const Context& context, const TensorView& x,
                               const Comparison& comparison,
                               const MutableTensorView& out) {
  GivenTensor output(out);
  return CompressTo(context, x, {x, &comparison}, std::nullopt, output);
}

}  // namespace pluck
