#include "pluck/kernels/arg_max.h"

#include <cstring>

#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/operators.h"
#include "pluck/kernels/internal/ranks/rank_steps.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

const char* NameOf(bool largest) { return largest ? "ArgMax" : "ArgMin"; }

absl::Status Run(Call& call, const TensorView& x, std::optional<int64_t> axis,
                 bool largest, const ArgMaxOptions& options, Output& output) {
  PLUCK_RETURN_IF_ERROR(CheckInput("x", x));
  PLUCK_ASSIGN_OR_RETURN(const KeyRule rule, KeyRuleOf(x.type(), {largest}));
  PLUCK_ASSIGN_OR_RETURN(const TensorShape shape,
                         ArgMaxShape(x.shape(), axis, options.keep_dims));
  const size_t dim = axis ? *ResolveAxis(x.shape(), *axis) : 0;
  const int64_t length = axis ? x.shape()[dim] : x.size();
  PLUCK_ASSIGN_OR_RETURN(const MLDataType type,
                         IndexTypeFor(options.index_type, length));
  PLUCK_ASSIGN_OR_RETURN(void* const out, call.Provide(output, type, shape));
  output.ExpectWork(x.size() / 8);
  if (x.size() == 0) return absl::OkStatus();
  if (!axis) {
    PLUCK_ASSIGN_OR_RETURN(const int64_t best,
                           FindBest(call, x, rule, options.select_last));
    std::memcpy(out, &best, type->Size());
    return absl::OkStatus();
  }
  Ranking ranking(x, dim, 1, rule, /*best_first=*/true);
  if (options.select_last) ranking.Reverse();
  return RankRows(call, ranking,
                  {nullptr, static_cast<uint8_t*>(out), UnitsPerElement(type),
                   x.shape().SizeFromDimension(dim + 1),
                   options.select_last ? length - 1 : -1});
}

}  // namespace

absl::Status internal::ArgMaxTo(const Context& context, const TensorView& x,
                                std::optional<int64_t> axis, bool largest,
                                const ArgMaxOptions& options, Output& output) {
  Call call(context, NameOf(largest), {&x}, axis);
  return call.Finish(Run(call, x, axis, largest, options, output));
}

absl::StatusOr<TensorShape> InferArgMaxShape(const TensorShape& x,
                                             std::optional<int64_t> axis,
                                             const ArgMaxOptions& options) {
  return WithErrorPrefix(NameOf(/*largest=*/true),
                         ArgMaxShape(x, axis, options.keep_dims));
}

absl::StatusOr<Tensor> ArgMax(const Context& context, const TensorView& x,
                              std::optional<int64_t> axis,
                              const ArgMaxOptions& options) {
  NewTensor output(context);
  return output.Take(
      ArgMaxTo(context, x, axis, /*largest=*/true, options, output));
}

absl::Status ArgMaxInto(const Context& context, const TensorView& x,
                        std::optional<int64_t> axis,
                        const MutableTensorView& out,
                        const ArgMaxOptions& options) {
  GivenTensor output(out);
  return ArgMaxTo(context, x, axis, /*largest=*/true, options, output);
}

absl::StatusOr<TensorShape> InferArgMinShape(const TensorShape& x,
                                             std::optional<int64_t> axis,
                                             const ArgMaxOptions& options) {
  return WithErrorPrefix(NameOf(/*largest=*/false),
                         ArgMaxShape(x, axis, options.keep_dims));
}

absl::StatusOr<Tensor> ArgMin(const Context& context, const TensorView& x,
                              std::optional<int64_t> axis,
                              const ArgMaxOptions& options) {
  NewTensor output(context);
  return output.Take(
      ArgMaxTo(context, x, axis, /*largest=*/false, options, output));
}

absl::Status ArgMinInto(const Context& context, const TensorView& x,
                        std::optional<int64_t> axis,
                        const MutableTensorView& out,
                        const ArgMaxOptions& options) {
  GivenTensor output(out);
  return ArgMaxTo(context, x, axis, /*largest=*/false, options, output);
}

}  // namespace pluck
