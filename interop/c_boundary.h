// Arguments and errors at the edge of the C interface. Internal.

#ifndef PLUCK_INTEROP_C_BOUNDARY_H_
#define PLUCK_INTEROP_C_BOUNDARY_H_

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/interop/dlpack.h"
#include "pluck/interop/pluck.h"
#include "pluck/kernels/nonzero.h"

struct pluck_context {
  pluck::Context context;
  std::string warnings;
};

struct pluck_scan {
  pluck::NonZeroScan scan;
};

namespace pluck::internal {

// Runs `call`, and keeps its message for pluck_last_error. Nothing is thrown.
pluck_status Guard(absl::FunctionRef<absl::Status()> call);

inline absl::Status NotNull(const char* name, const void* pointer) {
  return pointer != nullptr ? absl::OkStatus() : Invalid(name, " is null");
}

inline absl::StatusOr<TensorView> In(const char* name, const DLTensor* tensor) {
  PLUCK_RETURN_IF_ERROR(NotNull(name, tensor));
  return WithErrorPrefix(name, ViewFromDLPack(*tensor));
}

inline absl::StatusOr<MutableTensorView> Out(const DLTensor* tensor,
                                             const char* name = "out") {
  PLUCK_RETURN_IF_ERROR(NotNull(name, tensor));
  return WithErrorPrefix(name, MutableViewFromDLPack(*tensor));
}

inline std::optional<int64_t> AxisOrNone(const int64_t* axis) {
  return axis == nullptr ? std::nullopt : std::optional(*axis);
}

inline absl::StatusOr<TensorShape> ShapeOf(const char* name,
                                           const DLTensor* tensor) {
  PLUCK_RETURN_IF_ERROR(NotNull(name, tensor));
  if (static_cast<size_t>(tensor->ndim) > kMaxRank ||
      (tensor->ndim > 0 && tensor->shape == nullptr)) {
    return Invalid(name, ": rank ", tensor->ndim, " is outside [0, ", kMaxRank,
                   "], or the shape is null");
  }
  return TensorShape(tensor->shape, tensor->ndim);
}

inline absl::Status Give(const absl::StatusOr<TensorShape>& shape,
                         pluck_shape* out) {
  PLUCK_RETURN_IF_ERROR(NotNull("out", out));
  if (!shape.ok()) return shape.status();
  out->ndim = static_cast<int32_t>(shape->NumDimensions());
  shape->CopyDims(out->dims, kMaxRank);
  return absl::OkStatus();
}

inline absl::StatusOr<IndexMode> IndexModeOf(int64_t mode) {
  if (mode < PLUCK_MODE_ERROR || mode > PLUCK_MODE_FILL)
    return Invalid("mode ", mode, " is not known to a gather");
  return static_cast<IndexMode>(mode);
}

inline absl::StatusOr<ScatterMode> ScatterModeOf(int64_t mode) {
  if (mode == PLUCK_MODE_DROP) return ScatterMode::kDrop;
  if (mode < PLUCK_MODE_ERROR || mode > PLUCK_MODE_WRAP)
    return Invalid("mode ", mode, " is not one of a scatter's");
  return static_cast<ScatterMode>(mode);
}

template <typename Options>
std::optional<int64_t> PaddingIndexOf(const Options& options) {
  if (options.has_padding_index == 0) return std::nullopt;
  return options.padding_index;
}

// The size that a struct of options had in its first release. Compiled programs
// still pass it, so it ends at the same field however the struct grows.
constexpr size_t FirstSize(const pluck_context_options* options) {
  return offsetof(pluck_context_options, deallocate) +
         sizeof(options->deallocate);
}
constexpr size_t FirstSize(const pluck_gather_options* /*options*/) {
  return offsetof(pluck_gather_options, fill) + sizeof(const DLTensor*);
}
constexpr size_t FirstSize(const pluck_nonzero_options* options) {
  return offsetof(pluck_nonzero_options, fill) + sizeof(options->fill);
}
constexpr size_t FirstSize(const pluck_count_options* options) {
  return offsetof(pluck_count_options, keep_dims) + sizeof(options->keep_dims);
}
constexpr size_t FirstSize(const pluck_top_k_options* options) {
  return offsetof(pluck_top_k_options, by_magnitude) +
         sizeof(options->by_magnitude);
}
constexpr size_t FirstSize(const pluck_argmax_options* options) {
  return offsetof(pluck_argmax_options, select_last) +
         sizeof(options->select_last);
}
constexpr size_t FirstSize(const pluck_group_options* options) {
  return offsetof(pluck_group_options, padding_index) +
         sizeof(options->padding_index);
}
constexpr size_t FirstSize(const pluck_unique_options* /*options*/) {
  return offsetof(pluck_unique_options, counts) + sizeof(const DLTensor*);
}
constexpr size_t FirstSize(const pluck_scatter_options* options) {
  return offsetof(pluck_scatter_options, mode) + sizeof(options->mode);
}
constexpr size_t FirstSize(const pluck_masked_scatter_options* options) {
  return sizeof(options->struct_size);
}
constexpr size_t FirstSize(const pluck_block_format* format) {
  return offsetof(pluck_block_format, width) + sizeof(format->width);
}
constexpr size_t FirstSize(const pluck_gather_reduce_options* options) {
  return offsetof(pluck_gather_reduce_options, padding_index) +
         sizeof(options->padding_index);
}
constexpr size_t FirstSize(const pluck_gather_dequantize_options* options) {
  return offsetof(pluck_gather_dequantize_options, mode) +
         sizeof(options->mode);
}

// Copies the caller's options, and reads nothing beyond their `struct_size`.
// The fields that an older caller lacks become zero. A newer caller's struct
// will do if the fields that this version lacks are zero.
template <typename Options>
absl::StatusOr<Options> ReadOptions(const Options* given) {
  constexpr size_t kLargest = 4096;
  Options options = {};
  if (given == nullptr) return options;
  const auto* const bytes = reinterpret_cast<const char*>(given);
  size_t size = 0;
  std::memcpy(&size, bytes + offsetof(Options, struct_size), sizeof(size));
  if (size < FirstSize(&options) || size > kLargest) {
    return Invalid("struct_size ", size, " is outside [", FirstSize(&options),
                   ", ", kLargest, "]: start the options with PLUCK_OPTIONS");
  }
  const size_t known = std::min(size, sizeof(Options));
  if (known % alignof(Options) != 0) {
    return Invalid(
        "struct_size ", size,
        " ends inside a field: start the options with PLUCK_OPTIONS");
  }
  if (std::any_of(bytes + known, bytes + size, [](char c) { return c != 0; })) {
    return Invalid("the options set a field beyond the ", sizeof(Options),
                   " bytes that this version knows");
  }
  std::memcpy(&options, bytes, known);
  return options;
}

}  // namespace pluck::internal

#endif  // PLUCK_INTEROP_C_BOUNDARY_H_
