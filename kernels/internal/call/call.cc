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

std::string ToString(const TinyPlan& plan) {
  const auto rows = static_cast<int64_t>(plan.prefetch_rows);
  return absl::StrCat("tiny", plan.uses_memcpy ? ", rows by memcpy" : "",
                      rows != 0 ? ", prefetch " + Counted(rows, "row") : "",
                      ", 1 task",
                      plan.hits ? "; " + Counted(*plan.hits, "hit") : "");
}

void Call::RecordHits(int64_t hits) { AddStep(Counted(hits, "hit")); }

void Call::AddStep(const std::string& step) {
  absl::StrAppend(&steps_, steps_.empty() ? "" : "; ", step);
}

void Call::Trace(const absl::Status& status) const {
  std::vector<std::string> inputs;
  for (const TensorView* input : {operands.inputs()[0], operands.inputs()[1]}) {
    if (input != nullptr) inputs.push_back(Describe(*input));
  }
  if (scanned_shape_ != nullptr)
    inputs.push_back(absl::StrCat("scan", *scanned_shape_));

  std::string steps = steps_;
  if (!status.ok())
    absl::StrAppend(&steps, steps.empty() ? "" : "; ",
                    "failed: ", status.message());

  (*Access::TraceOf(context))(absl::StrCat(
      name_, " ", absl::StrJoin(inputs, " by "),
      axis_.value_or(0) != 0 ? absl::StrCat(" on axis ", *axis_) : "", ": ",
      context.target().name(), ", ", steps.empty() ? "no plan needed" : steps));
}

}  // namespace pluck::internal
