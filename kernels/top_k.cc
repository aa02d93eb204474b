#include "pluck/kernels/top_k.h"

#include <utility>

#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/kernels/internal/ranks/rank_steps.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr char kName[] = "TopK";

absl::Status Run(Call& call, const TensorView& x, int64_t k, int64_t axis,
                 const TopKOptions& options, Output& values, Output& indices) {
  constexpr int64_t kLargestK = int64_t{1} << 31;
  PLUCK_RETURN_IF_ERROR(CheckInput("x", x));
  PLUCK_ASSIGN_OR_RETURN(
      const KeyRule rule,
      KeyRuleOf(x.type(), {options.largest, options.by_magnitude,
                           /*nan_wins=*/options.largest}));
  PLUCK_ASSIGN_OR_RETURN(const TensorShape shape,
                         TopKShape(x.shape(), k, axis));
  if (k > kLargestK)
    return Invalid("k is ", k, ", which is above the limit of 2^31");
  const size_t dim = *ResolveAxis(x.shape(), axis);
  PLUCK_ASSIGN_OR_RETURN(const MLDataType type,
                         IndexTypeFor(options.index_type, x.shape()[dim]));
  PLUCK_ASSIGN_OR_RETURN(
      void* const best,
      WithErrorPrefix("values", call.Provide(values, x.type(), shape)));
  PLUCK_ASSIGN_OR_RETURN(
      void* const places,
      WithErrorPrefix("indices", call.Provide(indices, type, shape)));
  indices.ExpectWork(x.size() / 4);
  if (shape.Size() == 0) return absl::OkStatus();
  return RankRows(call, Ranking(x, dim, k, rule, options.sorted),
                  {static_cast<uint8_t*>(best), static_cast<uint8_t*>(places),
                   UnitsPerElement(type), shape.SizeFromDimension(dim + 1)});
}

}  // namespace

absl::Status internal::TopKTo(const Context& context, const TensorView& x,
                              int64_t k, int64_t axis,
                              const TopKOptions& options, Output& values,
                              Output& indices) {
  Call call(context, kName, {&x}, axis);
  return call.Finish(Run(call, x, k, axis, options, values, indices));
}

absl::StatusOr<TensorShape> InferTopKShape(const TensorShape& x, int64_t k,
                                           int64_t axis) {
  return WithErrorPrefix(kName, TopKShape(x, k, axis));
}

absl::StatusOr<TopKResult> TopK(const Context& context, const TensorView& x,
                                int64_t k, int64_t axis,
                                const TopKOptions& options) {
  NewTensor values(context);
  NewTensor indices(context);
  PLUCK_RETURN_IF_ERROR(TopKTo(context, x, k, axis, options, values, indices));
  return TopKResult{*values.Take(absl::OkStatus()),
                    *indices.Take(absl::OkStatus())};
}

absl::Status TopKInto(const Context& context, const TensorView& x, int64_t k,
                      int64_t axis, const MutableTensorView& values,
                      const MutableTensorView& indices,
                      const TopKOptions& options) {
  GivenTensor best(values);
  GivenTensor places(indices);
  return TopKTo(context, x, k, axis, options, best, places);
}

}  // namespace pluck
