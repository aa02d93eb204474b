#include "pluck/kernels/group_indices.h"

#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/groups/counting_sort.h"
#include "pluck/kernels/internal/groups/key_limits.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/operators.h"

namespace pluck {

namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

absl::StatusOr<int64_t> Run(Call& call, const TensorView& keys, int64_t groups,
                            const GroupOptions& options, Output& order,
                            Output& offsets) {
  PLUCK_RETURN_IF_ERROR(CheckIntegers("keys", keys));
  PLUCK_RETURN_IF_ERROR(CheckKeyCount("the number of groups", groups));
  PLUCK_ASSIGN_OR_RETURN(const MLDataType type,
                         CountTypeFor(keys, options.index_type));
  PLUCK_ASSIGN_OR_RETURN(const IndexRule rule,
                         RuleOf(options.mode, options.padding_index));
  const GroupPlan plan =
      PlanGroups(keys.size(), groups, /*places=*/true, call.resources);
  call.Note(plan);
  const GroupReader reader(call.context, keys, groups, rule);
  CountingSort sort(call.context, plan, reader);
  PLUCK_ASSIGN_OR_RETURN(
      void* const starts,
      WithErrorPrefix("offsets", call.Provide(offsets, type, {groups + 1})));
  offsets.ExpectWork(keys.size());
  PLUCK_RETURN_IF_ERROR(sort.Count());
  const int64_t width = UnitsPerElement(type);
  const int64_t kept =
      sort.WriteOffsets({static_cast<uint8_t*>(starts), width});
  PLUCK_ASSIGN_OR_RETURN(void* const positions,
                         call.Provide(order, type, {kept}));
  PLUCK_RETURN_IF_ERROR(
      sort.WriteOrder({static_cast<uint8_t*>(positions), width}, kept));
  return kept;
}

}  // namespace

absl::StatusOr<int64_t> internal::GroupIndicesTo(
    const Context& context, const TensorView& keys, int64_t groups,
    const GroupOptions& options, Output& order, Output& offsets) {
  Call call(context, "GroupIndices", {&keys});
  return call.Finish(Run(call, keys, groups, options, order, offsets));
}

absl::StatusOr<Groups> GroupIndices(const Context& context,
                                    const TensorView& keys, int64_t groups,
                                    const GroupOptions& options) {
  NewTensor order(context);
  NewTensor offsets(context);
  PLUCK_RETURN_IF_ERROR(
      GroupIndicesTo(context, keys, groups, options, order, offsets).status());
  return Groups{*order.Take(absl::OkStatus()), *offsets.Take(absl::OkStatus())};
}

absl::StatusOr<int64_t> GroupIndicesInto(const Context& context,
                                         const TensorView& keys, int64_t groups,
                                         const MutableTensorView& order,
                                         const MutableTensorView& offsets,
                                         const GroupOptions& options) {
  GivenRoom positions(order, "the order");
  GivenTensor starts(offsets);
  return GroupIndicesTo(context, keys, groups, options, positions, starts);
}

}  // namespace pluck
