// The C interface's GroupIndices, BinCount and Unique.

#include "pluck/interop/c_boundary.h"
#include "pluck/kernels/bin_count.h"
#include "pluck/kernels/group_indices.h"
#include "pluck/kernels/unique.h"

namespace {

using namespace pluck;            // NOLINT(google-build-using-namespace)
using namespace pluck::internal;  // NOLINT(google-build-using-namespace)

absl::StatusOr<GroupOptions> Convert(const pluck_group_options* given,
                                     const MutableTensorView& result) {
  PLUCK_ASSIGN_OR_RETURN(const auto c, ReadOptions(given));
  PLUCK_ASSIGN_OR_RETURN(const ScatterMode mode, ScatterModeOf(c.mode));
  return GroupOptions{mode, PaddingIndexOf(c), result.type()->element_type()};
}

// Takes one of Unique's further results, whose type becomes the index type.
absl::Status TakeResult(const char* name, const DLTensor* given,
                        std::optional<MutableTensorView>& result,
                        UniqueOptions& options) {
  if (given == nullptr) return absl::OkStatus();
  PLUCK_ASSIGN_OR_RETURN(result, Out(given, name));
  options.index_type = result->type()->element_type();
  return absl::OkStatus();
}

}  // namespace

pluck_status pluck_group_indices(const pluck_context* context,
                                 const DLTensor* keys, int64_t groups,
                                 const DLTensor* order, const DLTensor* offsets,
                                 const pluck_group_options* options) {
  return Guard([&] {
    PLUCK_RETURN_IF_ERROR(NotNull("context", context));
    PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("keys", keys));
    PLUCK_ASSIGN_OR_RETURN(const MutableTensorView positions,
                           Out(order, "order"));
    PLUCK_ASSIGN_OR_RETURN(const MutableTensorView starts,
                           Out(offsets, "offsets"));
    PLUCK_ASSIGN_OR_RETURN(const GroupOptions converted,
                           Convert(options, positions));
    return GroupIndicesInto(context->context, view, groups, positions, starts,
                            converted)
        .status();
  });
}

pluck_status pluck_bincount(const pluck_context* context, const DLTensor* keys,
                            int64_t length, const DLTensor* out,
                            const pluck_group_options* options) {
  return Guard([&] {
    PLUCK_RETURN_IF_ERROR(NotNull("context", context));
    PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("keys", keys));
    PLUCK_ASSIGN_OR_RETURN(const MutableTensorView counts, Out(out));
    PLUCK_ASSIGN_OR_RETURN(const GroupOptions converted,
                           Convert(options, counts));
    return BinCountInto(context->context, view, length, counts, converted);
  });
}

pluck_status pluck_unique(const pluck_context* context, const DLTensor* x,
                          const DLTensor* values, int64_t* count,
                          const pluck_unique_options* options) {
  return Guard([&] {
    PLUCK_RETURN_IF_ERROR(NotNull("context", context));
    PLUCK_RETURN_IF_ERROR(NotNull("count", count));
    PLUCK_ASSIGN_OR_RETURN(const auto c, ReadOptions(options));
    PLUCK_ASSIGN_OR_RETURN(const TensorView view, In("x", x));
    PLUCK_ASSIGN_OR_RETURN(const MutableTensorView room, Out(values, "values"));
    UniqueOutputs out = {room};
    UniqueOptions converted = {c.unsorted == 0};
    PLUCK_RETURN_IF_ERROR(TakeResult("first_indices", c.first_indices,
                                     out.first_indices, converted));
    PLUCK_RETURN_IF_ERROR(
        TakeResult("inverse", c.inverse, out.inverse, converted));
    PLUCK_RETURN_IF_ERROR(
        TakeResult("counts", c.counts, out.counts, converted));
    PLUCK_ASSIGN_OR_RETURN(*count,
                           UniqueInto(context->context, view, out, converted));
    return absl::OkStatus();
  });
}
