#include "pluck/kernels/unique.h"

#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/groups/distinct_values.h"
#include "pluck/kernels/internal/groups/key_limits.h"
#include "pluck/kernels/internal/keys/key_rule.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/operators.h"

namespace pluck {

namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

absl::StatusOr<int64_t> Run(Call& call, const TensorView& x,
                            const UniqueOptions& options, Output& values,
                            Output* first_indices, Output* inverse,
                            Output* counts) {
  PLUCK_RETURN_IF_ERROR(CheckInput("x", x));
  PLUCK_ASSIGN_OR_RETURN(
      const KeyRule rule,
      KeyRuleOf(x.type(), {/*largest=*/false, /*by_magnitude=*/false,
                           /*nan_wins=*/false}));
  PLUCK_ASSIGN_OR_RETURN(const MLDataType type,
                         CountTypeFor(x, options.index_type));
  std::optional<KeyReader> keys;
  std::optional<DistinctValues> distinct;
  if (x.size() != 0) {
    distinct.emplace(call, keys.emplace(call.context, x, rule));
    PLUCK_RETURN_IF_ERROR(distinct->Find(options.sorted));
  }
  const int64_t size = distinct ? distinct->size() : 0;
  absl::Status status;
  const auto provide = [&](Output* output, MLDataType of,
                           const TensorShape& shape) -> uint8_t* {
    if (output == nullptr || !status.ok()) return nullptr;
    const absl::StatusOr<void*> memory = call.Provide(*output, of, shape);
    status = memory.status();
    return static_cast<uint8_t*>(memory.value_or(nullptr));
  };
  const UniqueBuffers out = {
      provide(&values, x.type(), {size}), provide(first_indices, type, {size}),
      provide(inverse, type, x.shape()), provide(counts, type, {size}),
      UnitsPerElement(type)};
  PLUCK_RETURN_IF_ERROR(status);
  if (distinct) distinct->Write(out);
  return size;
}

template <typename Kind>
Output* OrNull(std::optional<Kind>& output) {
  return output ? &*output : nullptr;
}

}  // namespace

absl::StatusOr<int64_t> internal::UniqueTo(
    const Context& context, const TensorView& x, const UniqueOptions& options,
    Output& values, Output* first_indices, Output* inverse, Output* counts) {
  Call call(context, "Unique", {&x});
  return call.Finish(
      Run(call, x, options, values, first_indices, inverse, counts));
}

absl::StatusOr<UniqueResult> Unique(const Context& context, const TensorView& x,
                                    const UniqueOptions& options) {
  NewTensor values(context), first_indices(context), inverse(context),
      counts(context);
  PLUCK_RETURN_IF_ERROR(
      UniqueTo(context, x, options, values,
               options.first_indices ? &first_indices : nullptr,
               options.inverse ? &inverse : nullptr,
               options.counts ? &counts : nullptr)
          .status());
  const auto take = [](NewTensor& output, bool is_wanted) {
    return is_wanted ? *output.Take(absl::OkStatus()) : Tensor();
  };
  return UniqueResult{
      take(values, true), take(first_indices, options.first_indices),
      take(inverse, options.inverse), take(counts, options.counts)};
}

absl::StatusOr<int64_t> UniqueInto(const Context& context, const TensorView& x,
                                   const UniqueOutputs& out,
                                   const UniqueOptions& options) {
  GivenRoom values(out.values, "the values");
  std::optional<GivenRoom> first_indices, counts;
  std::optional<GivenTensor> inverse;
  if (out.first_indices)
    first_indices.emplace(*out.first_indices, "the first indices");
  if (out.inverse) inverse.emplace(*out.inverse);
  if (out.counts) counts.emplace(*out.counts, "the counts");
  return UniqueTo(context, x, options, values, OrNull(first_indices),
                  OrNull(inverse), OrNull(counts));
}

}  // namespace pluck
