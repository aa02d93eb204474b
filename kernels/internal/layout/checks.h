// The checks of arguments that the operators share.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_CHECKS_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_CHECKS_H_

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/base/status.h"
#include "pluck/kernels/options.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

inline absl::Status CheckInput(const char* name, const TensorView& view) {
  if (view.size() >= 0) return absl::OkStatus();
  return WithErrorPrefix(name, view.Validate());
}

// Checks that `view` is valid and holds integers of 8 to 64 bits.
absl::Status CheckIntegers(const char* name, const TensorView& view);

// Checks that both views are valid, and that the indices are integers of 8 to
// 64 bits.
absl::Status CheckDataAndIndices(const TensorView& data,
                                 const TensorView& indices);

// Checks that `view` is valid and has the type of `data`, which must be valid.
// If `converts`, it may also have a type that converts to that one.
absl::Status CheckLikeData(const char* name, const TensorView& view,
                           const TensorView& data, bool converts = false);

inline bool IsKnown(IndexMode mode) {
  return mode >= IndexMode::kError && mode <= IndexMode::kFill;
}

inline absl::Status CheckIndexMode(IndexMode mode) {
  if (IsKnown(mode)) return absl::OkStatus();
  return Invalid("mode ", static_cast<int>(mode), " is not known");
}

// The type of a result's indices, which are below `count`. It must be int64, or
// int32 if they fit that.
absl::StatusOr<MLDataType> IndexTypeFor(ElementType type, int64_t count);

absl::Status CheckOutput(const MutableTensorView& out, MLDataType type,
                         const TensorShape& shape);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_CHECKS_H_
