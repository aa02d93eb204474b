#include "pluck/kernels/internal/call/call.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pluck/kernels/internal/layout/plan_text.h"

namespace pluck::internal {
namespace {

// "float{2,3}", or "float{2,3} strides {4,8}".
std::string Describe(const TensorView& view) {
  std::string text =
      absl::StrCat(DataType::ToString(view.type()), view.shape());
  if (!view.is_contiguous()) {
    absl::StrAppend(&text, " strides ", TensorShape(view.byte_strides()));
  }
  return text;
}

}  // namespace

void Call::Trace(const absl::Status& status) const {
  std::vector<std::string> inputs;
  if (data != nullptr) inputs.push_back(Describe(*data));
  if (selector != nullptr) inputs.push_back(Describe(*selector));
  if (scanned_shape != nullptr) {
    inputs.push_back(absl::StrCat("scan", *scanned_shape));
  }

  std::vector<std::string> steps;
  if (scan) steps.push_back(ToString(*scan));
  if (hits) steps.push_back(Counted(*hits, "hit"));
  if (coordinates) steps.push_back(ToString(*coordinates));
  if (count) steps.push_back(ToString(*count));
  if (dense) steps.push_back(ToString(*dense));
  if (copy) steps.push_back(ToString(*copy));
  if (scatter) steps.push_back(ToString(*scatter));
  if (bags) steps.push_back(ToString(*bags));
  if (dequantize) steps.push_back(ToString(*dequantize));
  if (!status.ok()) steps.push_back(absl::StrCat("failed: ", status.message()));
  if (steps.empty()) steps.emplace_back("no plan needed");

  (*Access::TraceOf(context))(absl::StrCat(
      name, " ", absl::StrJoin(inputs, " by "),
      axis.value_or(0) != 0 ? absl::StrCat(" on axis ", *axis) : "", ": ",
      context.target().name(), ", ", absl::StrJoin(steps, "; ")));
}

}  // namespace pluck::internal
