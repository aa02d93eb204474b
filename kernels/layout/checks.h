// The checks of arguments that the operators share.

#ifndef PLUCK_KERNELS_LAYOUT_CHECKS_H_
#define PLUCK_KERNELS_LAYOUT_CHECKS_H_

#include <initializer_list>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

inline absl::Status CheckInput(const char* name, const TensorView& view) {
  return WithErrorPrefix(name, view.Validate());
}

// Also checks that the indices are integers of 8 to 64 bits.
absl::Status CheckDataAndIndices(const TensorView& data,
                                 const TensorView& indices);

absl::Status CheckOutput(const MutableTensorView& out, MLDataType type,
                         const TensorShape& shape,
                         std::initializer_list<const TensorView*> inputs);

// The allocating form of an operator. `shape` is the outcome of checking its
// inputs, and run(out) does the work.
template <typename Run>
absl::StatusOr<Tensor> AllocateAndRun(const Context& context, MLDataType type,
                                      const absl::StatusOr<TensorShape>& shape,
                                      const Run& run) {
  if (!shape.ok()) return shape.status();
  PLUCK_ASSIGN_OR_RETURN(Tensor out, AllocateTensor(context, type, *shape));
  PLUCK_RETURN_IF_ERROR(run(out.mutable_view()));
  return out;
}

// The same for the form that writes to the caller's output.
template <typename Run>
absl::Status CheckAndRun(const MutableTensorView& out, MLDataType type,
                         const absl::StatusOr<TensorShape>& shape,
                         std::initializer_list<const TensorView*> inputs,
                         const Run& run) {
  if (!shape.ok()) return shape.status();
  PLUCK_RETURN_IF_ERROR(CheckOutput(out, type, *shape, inputs));
  return run(out);
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_LAYOUT_CHECKS_H_
