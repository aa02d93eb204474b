// Where an operator's result goes. Internal.
//
// An operator asks for its output once it knows the shape, which for some is
// only after a scan. So the allocating form, the Into form and a host that
// makes arrays of its own all run the same function: see operators.h.

#ifndef PLUCK_KERNELS_INTERNAL_CALL_OUTPUT_H_
#define PLUCK_KERNELS_INTERNAL_CALL_OUTPUT_H_

#include <array>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "pluck/dispatch/context.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

class Output {
 public:
  // The memory of a valid, contiguous tensor of this type and shape that
  // overlaps no input, or an error. The shape's size may not fit in 63 bits.
  virtual absl::StatusOr<void*> Provide(MLDataType type,
                                        const TensorShape& shape) = 0;

  // An error that Provide would give for any shape, so that an operator can
  // give it before a long scan.
  virtual absl::Status CheckEarly(MLDataType /*type*/) const {
    return absl::OkStatus();
  }

  // Follows Provide, where the output's size says little of the work: the
  // operator will update this many elements.
  virtual void ExpectWork(int64_t /*elements*/) {}

  // Whether the output is new. If so, nobody sees it after an error, and the
  // operator may take scratch that grows with its data.
  virtual bool may_allocate() const { return true; }

 protected:
  ~Output() = default;
};

// A tensor from the context's allocator.
class NewTensor final : public Output {
 public:
  explicit NewTensor(const Context& context) : context_(context) {}

  absl::StatusOr<void*> Provide(MLDataType type,
                                const TensorShape& shape) override;

  // The tensor, or if the operator failed, its error.
  absl::StatusOr<Tensor> Take(absl::Status outcome);

 private:
  const Context& context_;
  absl::StatusOr<Tensor> tensor_;
};

// The caller's own tensor, which is checked.
class GivenTensor final : public Output {
 public:
  // Inputs may be null. All must outlive this.
  GivenTensor(const MutableTensorView& out,
              const std::array<const TensorView*, 3>& inputs)
      : out_(out), inputs_(inputs) {}

  absl::StatusOr<void*> Provide(MLDataType type,
                                const TensorShape& shape) override;

  absl::Status CheckEarly(MLDataType type) const override;
  bool may_allocate() const override { return false; }

 private:
  const MutableTensorView& out_;
  const std::array<const TensorView*, 3> inputs_;
};

// output.Provide, for an operator with more inputs than an Output checks. Some
// `others` may be null.
absl::StatusOr<void*> ProvideApartFrom(
    Output& output, MLDataType type, const TensorShape& shape,
    absl::Span<const TensorView> planes,
    absl::Span<const TensorView* const> others);

// The data of a scatter as an input that `out` must not overlap. Null if they
// are the very same elements.
inline const TensorView* UnlessInPlace(const TensorView& data,
                                       const TensorView& out) {
  return data.data() == out.data() && data.is_contiguous() ? nullptr : &data;
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_CALL_OUTPUT_H_
