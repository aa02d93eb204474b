#include "pluck/kernels/where.h"

#include "pluck/kernels/hits.h"
#include "pluck/kernels/plan/checks.h"
#include "pluck/kernels/plan/keep_rows.h"

namespace pluck {

using internal::WithErrorPrefix;

absl::StatusOr<Tensor> FindWhere(const Context& context, const TensorView& x,
                                 const Comparison& comparison,
                                 const NonZeroOptions& options) {
  return WithErrorPrefix("FindWhere",
                         internal::FindHits(context, x, &comparison, options));
}

absl::StatusOr<int64_t> FindWhereInto(const Context& context,
                                      const TensorView& x,
                                      const Comparison& comparison,
                                      const MutableTensorView& out,
                                      const NonZeroOptions& options) {
  return WithErrorPrefix(
      "FindWhere",
      internal::FindHitsInto(context, x, &comparison, out, options));
}

absl::StatusOr<int64_t> CountWhere(const Context& context, const TensorView& x,
                                   const Comparison& comparison) {
  return WithErrorPrefix("CountWhere",
                         internal::CountHits(context, x, &comparison));
}

absl::StatusOr<NonZeroScan> ScanWhere(const Context& context,
                                      const TensorView& x,
                                      const Comparison& comparison) {
  return WithErrorPrefix("ScanWhere",
                         internal::ScanState::Scan(context, x, &comparison));
}

absl::StatusOr<Tensor> CompressWhere(const Context& context,
                                     const TensorView& x,
                                     const Comparison& comparison) {
  constexpr absl::string_view kName = "CompressWhere";
  internal::Bitmap bitmap(context);
  PLUCK_RETURN_IF_ERROR(
      WithErrorPrefix(kName, bitmap.Scan("x", x, &comparison)));
  const auto run = [&](const auto& out) {
    return KeepRows(context, x, 0, x.shape().NumDimensions(), bitmap, out);
  };
  return WithErrorPrefix(
      kName, internal::AllocateAndRun(context, x.type(),
                                      TensorShape{bitmap.hits()}, run));
}

}  // namespace pluck
