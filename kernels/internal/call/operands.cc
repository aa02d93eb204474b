#include "pluck/kernels/internal/call/operands.h"

#include "absl/strings/str_join.h"
#include "pluck/base/precondition.h"
#include "pluck/base/status.h"

namespace pluck::internal {

absl::Status Operands::CheckApart(const TensorView& out) const {
  const bool suits = forms_ != OutputForms::kContiguous || out.is_contiguous();
  if (!suits || out.OverlapsItself()) {
    return Invalid("the output ", out.shape(), " has the byte strides {",
                   absl::StrJoin(out.byte_strides(), ","),
                   suits ? "}, so its elements overlap each other"
                         : "}, but this operator's must be contiguous");
  }
  for (size_t i = IsInPlace(out) ? 1 : 0; i < inputs_.size(); ++i) {
    const TensorView* const input = inputs_[i];
    if (input != nullptr && input->Overlaps(out)) {
      return Invalid("the output overlaps the input ",
                     DataType::ToString(input->type()), " ", input->shape(),
                     ": pass a copy of that, or another output");
    }
  }
  for (size_t i = 0; i < output_count_; ++i) {
    if (outputs_[i]->Overlaps(out))
      return Invalid("the outputs ", i, " and ", output_count_, " overlap");
  }
  return absl::OkStatus();
}

absl::Status Operands::AddOutput(const TensorView& out) {
  PLUCK_PRECONDITION(output_count_ < outputs_.size());
  PLUCK_RETURN_IF_ERROR(CheckApart(out));
  outputs_[output_count_++] = &out;
  return absl::OkStatus();
}

}  // namespace pluck::internal
