// The tensors that one call reads and writes, and the rule that keeps them
// apart.

#ifndef PLUCK_KERNELS_INTERNAL_CALL_OPERANDS_H_
#define PLUCK_KERNELS_INTERNAL_CALL_OPERANDS_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// A call's inputs. Any entry may be null.
using Inputs = std::array<const TensorView*, 6>;

// The outputs that an operator can write to.
enum class OutputForms : uint8_t {
  kContiguous,
  kStrided,
  kStridedOrInPlace,  // Also the first input itself, as for a scatter.
};

// Whether two views of one type and shape are the same elements.
inline bool HaveOneLayout(const TensorView& a, const TensorView& b) {
  return a.data() == b.data() && a.is_contiguous() == b.is_contiguous() &&
         (a.is_contiguous() || a.byte_strides() == b.byte_strides());
}

// The views must outlive the Operands.
class Operands {
 public:
  Operands(const Inputs& inputs, OutputForms forms)
      : inputs_(inputs), forms_(forms) {}

  const Inputs& inputs() const { return inputs_; }

  bool IsInPlace(const TensorView& out) const {
    return forms_ == OutputForms::kStridedOrInPlace &&
           HaveOneLayout(*inputs_[0], out);
  }

  // An error unless `out` has one of the operator's forms, and overlaps
  // nothing: no input, no earlier output and not itself.
  absl::Status CheckApart(const TensorView& out) const;

  // Checks `out` with CheckApart, and adds it to the outputs.
  absl::Status AddOutput(const TensorView& out);

 private:
  const Inputs inputs_;
  std::array<const TensorView*, 4> outputs_ = {};
  size_t output_count_ = 0;
  const OutputForms forms_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_CALL_OPERANDS_H_
