// One call of an operator, from its arguments to its result.
//
//   Call call(context, "Gather", {&data, &indices});
//   return call.Finish(Run(call, ...));
//
// A step of the operator keeps its plan as a local variable, and shows it to
// Note. So a Call knows no plan, and a call with no trace pays one branch.

#ifndef PLUCK_KERNELS_INTERNAL_CALL_CALL_H_
#define PLUCK_KERNELS_INTERNAL_CALL_CALL_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/base/optimization.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/access.h"
#include "pluck/dispatch/context.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/call/operands.h"
#include "pluck/kernels/internal/call/output.h"

// For a function that holds the path of a tiny call. That path comes after so
// many tests that GCC would take it to be rare, and optimise it for size.
#define PLUCK_TINY_PATH [[gnu::hot]]

namespace pluck::internal {

class Call {
 public:
  // The trace shows the first two inputs. All inputs must outlive the call.
  Call(const Context& given, const char* name, const Inputs& inputs,
       std::optional<int64_t> axis = std::nullopt,
       OutputForms forms = OutputForms::kContiguous)
      : context(given),
        resources(given),
        operands(inputs, forms),
        name_(name),
        axis_(axis) {}

  // An operator with several results calls this once for each.
  absl::StatusOr<void*> Provide(Output& output, MLDataType type,
                                const TensorShape& shape) {
    return output.ProvideOnce(type, shape, operands);
  }

  // The same, for an operator whose output may be strided.
  absl::StatusOr<MutableTensorView> ProvideView(Output& output, MLDataType type,
                                                const TensorShape& shape) {
    PLUCK_ASSIGN_OR_RETURN(void* const data, Provide(output, type, shape));
    const TensorView* const strided = output.strided();
    return MutableTensorView(type, data, shape,
                             strided != nullptr ? strided->byte_strides()
                                                : absl::Span<const int64_t>());
  }

  // Adds ToString(plan) to the trace.
  template <typename Plan>
  void Note(const Plan& plan) {
    if (ABSL_PREDICT_FALSE(is_traced())) Record(plan);
  }

  void NoteHits(int64_t hits) {
    if (ABSL_PREDICT_FALSE(is_traced())) RecordHits(hits);
  }

  // Tells the trace of an input that is a scan. The shape must outlive the
  // call.
  void NoteScan(const TensorShape& shape) { scanned_shape_ = &shape; }

  // Traces the call, and puts its name before an error.
  template <typename Result>
  Result Finish(Result result) const {
    if (ABSL_PREDICT_FALSE(is_traced())) Trace(StatusOf(result));
    if (ABSL_PREDICT_TRUE(result.ok())) return result;
    return WithErrorPrefix(name_, StatusOf(result));
  }

  const Context& context;
  Resources resources;
  Operands operands;

 private:
  static const absl::Status& StatusOf(const absl::Status& status) {
    return status;  // NOLINT(bugprone-return-const-ref-from-parameter)
  }
  template <typename T>
  static const absl::Status& StatusOf(const absl::StatusOr<T>& result) {
    return result.status();
  }

  bool is_traced() const { return Access::TraceOf(context) != nullptr; }

  template <typename Plan>
  [[gnu::noinline, gnu::cold]] void Record(const Plan& plan) {
    AddStep(ToString(plan));
  }
  void RecordHits(int64_t hits);
  void AddStep(const std::string& step);
  void Trace(const absl::Status& status) const;

  const char* const name_;
  const std::optional<int64_t> axis_;
  const TensorShape* scanned_shape_ = nullptr;
  std::string steps_;
};

// The plan of a call that was too short to plan.
struct TinyPlan {
  std::optional<int64_t> hits = std::nullopt;  // Of its mask.
  size_t prefetch_rows = 0;
  bool uses_memcpy = false;
};
std::string ToString(const TinyPlan& plan);

// Not inlined, so that an untraced call does not set up this stack frame.
template <typename Plan>
[[gnu::noinline, gnu::cold]] void TraceWithoutCall(
    const Context& context, const char* name, const TensorView& first,
    const TensorView* second, int64_t axis, const Plan& plan) {
  Call call(context, name, {&first, second}, axis);
  call.Note(plan);
  call.Finish(absl::OkStatus()).IgnoreError();
}

// Traces a call that has succeeded without a Call, and returns true.
template <typename Plan = TinyPlan>
bool FinishWithoutCall(const Context& context, const char* name,
                       const TensorView& first, const TensorView* second,
                       int64_t axis = 0, const Plan& plan = {}) {
  if (ABSL_PREDICT_FALSE(Access::TraceOf(context) != nullptr))
    TraceWithoutCall(context, name, first, second, axis, plan);
  return true;
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_CALL_CALL_H_
