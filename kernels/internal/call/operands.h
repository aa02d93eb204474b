// The tensors that one call reads and writes, and the rule that keeps them
// apart.

#ifndef PLUCK_KERNELS_INTERNAL_CALL_OPERANDS_H_
#define PLUCK_KERNELS_INTERNAL_CALL_OPERANDS_H_

#include <array>
#include <cstddef>

#include "absl/status/status.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// A call's inputs. Any entry may be null.
using Inputs = std::array<const TensorView*, 6>;

// The views must outlive the Operands.
class Operands {
 public:
  explicit Operands(const Inputs& inputs) : inputs_(inputs) {}

  const Inputs& inputs() const { return inputs_; }

  // Lets an output be the first input itself, as a scatter's may be.
  void AllowInPlace() { allows_in_place_ = true; }
  bool IsInPlace(const TensorView& out) const {
    return allows_in_place_ && inputs_[0]->data() == out.data() &&
           inputs_[0]->is_contiguous();
  }

  // An error if `out` overlaps an input or an earlier output.
  absl::Status CheckApart(const TensorView& out) const;

  // Checks `out` with CheckApart, and adds it to the outputs.
  absl::Status AddOutput(const TensorView& out);

 private:
  const Inputs inputs_;
  std::array<const TensorView*, 4> outputs_ = {};
  size_t output_count_ = 0;
  bool allows_in_place_ = false;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_CALL_OPERANDS_H_
