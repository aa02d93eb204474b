// Where an operator's result goes. Internal.
//
// An operator asks for its output once it knows the shape, which for some is
// only after a scan. So the allocating form, the Into form and a host that
// makes arrays of its own all run the same function: see operators.h.

#ifndef PLUCK_KERNELS_INTERNAL_CALL_OUTPUT_H_
#define PLUCK_KERNELS_INTERNAL_CALL_OUTPUT_H_

#include <optional>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/call/operands.h"
#include "pluck/kernels/internal/layout/shape_parts.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/tensor.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

class Output {
 public:
  // The memory of a valid tensor of this type and shape, or an error. The
  // shape's size may not fit in 63 bits. If the memory is not new, this adds it
  // to `operands`, which checks its strides and that it overlaps no other
  // tensor of the call.
  virtual absl::StatusOr<void*> Provide(MLDataType type,
                                        const TensorShape& shape,
                                        Operands& operands) = 0;

  // Provide for a call that has no Call. It sets `memory`, or returns false in
  // place of an error. If the operator then starts again with a Call, it gets
  // the same memory or the error.
  [[gnu::always_inline]] bool ProvideEarly(MLDataType type,
                                           const ShapeParts& shape,
                                           const Inputs& inputs, void*& memory,
                                           OutputForms forms) {
    if (given_ == nullptr) {
      if (!ProvideAndKeep(type, shape, inputs, forms)) return false;
      memory = **early_;
      return true;
    }
    const TensorView& out = *given_;
    if (out.size() < 0 || out.type() != type || !shape.Is(out.shape()))
      return false;
    if (!out.is_contiguous() &&
        (forms == OutputForms::kContiguous || out.OverlapsItself())) {
      return false;
    }
    const bool in_place = forms == OutputForms::kStridedOrInPlace &&
                          HaveOneLayout(*inputs[0], out);
    bool overlaps = !in_place && inputs[0]->Overlaps(out);
#pragma GCC unroll 8
    for (size_t i = 1; i < inputs.size(); ++i)
      overlaps |= inputs[i] != nullptr && inputs[i]->Overlaps(out);
    memory = given_->data();
    return !overlaps;
  }

  // Once the output is provided: its view if it is strided, and otherwise null.
  const TensorView* strided() const { return strided_; }

  // Calls Provide, unless ProvideEarly has.
  absl::StatusOr<void*> ProvideOnce(MLDataType type, const TensorShape& shape,
                                    Operands& operands) {
    if (early_) return *std::exchange(early_, std::nullopt);
    return Provide(type, shape, operands);
  }

  // Returns any error that Provide would give whatever the shape, so that an
  // operator can fail before a long scan.
  virtual absl::Status CheckEarly(MLDataType /*type*/,
                                  const Operands& /*operands*/) const {
    return absl::OkStatus();
  }

  // Tells the output that the operator will update this many elements. Called
  // after Provide, by operators whose work the output's size does not show.
  virtual void ExpectWork(int64_t /*elements*/) {}

  // Whether the output is new. If so, nobody sees it after an error, and the
  // operator may take scratch that grows with its data.
  virtual bool may_allocate() const { return true; }

 protected:
  explicit Output(const MutableTensorView* given = nullptr)
      : given_(given),
        strided_(given != nullptr && !given->is_contiguous() ? &given->view()
                                                             : nullptr) {}
  ~Output() = default;

  // The caller's own tensor, if Provide does no more than check it.
  const MutableTensorView* const given_;
  const TensorView* strided_;

 private:
  bool ProvideAndKeep(MLDataType type, const ShapeParts& shape,
                      const Inputs& inputs, OutputForms forms);

  std::optional<absl::StatusOr<void*>> early_;
};

// A tensor from the context's allocator.
class NewTensor final : public Output {
 public:
  explicit NewTensor(const Context& context) : context_(context) {}

  absl::StatusOr<void*> Provide(MLDataType type, const TensorShape& shape,
                                Operands& operands) override;

  // The tensor, or if the operator failed, its error.
  absl::StatusOr<Tensor> Take(absl::Status outcome);

 private:
  const Context& context_;
  absl::StatusOr<Tensor> tensor_;
};

// The caller's own tensor, which is checked.
class GivenTensor final : public Output {
 public:
  // `out` must outlive the call.
  explicit GivenTensor(const MutableTensorView& out) : Output(&out) {}

  absl::StatusOr<void*> Provide(MLDataType type, const TensorShape& shape,
                                Operands& operands) override;

  absl::Status CheckEarly(MLDataType type,
                          const Operands& operands) const override;
  bool may_allocate() const override { return false; }
};

// The caller's own vector, for a result whose length depends on the data. It
// may be longer than the result.
class GivenRoom final : public Output {
 public:
  // `room` must outlive the call. Errors call it `name`.
  GivenRoom(const MutableTensorView& room, const char* name)
      : room_(room), name_(name) {}

  absl::StatusOr<void*> Provide(MLDataType type, const TensorShape& shape,
                                Operands& operands) override;
  bool may_allocate() const override { return false; }

 private:
  const MutableTensorView& room_;
  const char* const name_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_CALL_OUTPUT_H_
