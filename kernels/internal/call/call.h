// One call of an operator, from its arguments to its result. Internal.
//
//   Call call(context, "Gather", &data, &indices);
//   return call.Finish(Run(call, ...));
//
// The steps leave their plans here as they go. Only Finish asks whether there
// is a trace, so a call that has none pays one branch.

#ifndef PLUCK_KERNELS_INTERNAL_CALL_CALL_H_
#define PLUCK_KERNELS_INTERNAL_CALL_CALL_H_

#include <cstdint>
#include <optional>
#include <utility>

#include "absl/base/optimization.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/access.h"
#include "pluck/dispatch/context.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/bags/bag_plan.h"
#include "pluck/kernels/internal/bags/dequantize.h"
#include "pluck/kernels/internal/gather/copy_plan.h"
#include "pluck/kernels/internal/gather/dense_copy.h"
#include "pluck/kernels/internal/masks/axis_counts.h"
#include "pluck/kernels/internal/masks/coordinate_plan.h"
#include "pluck/kernels/internal/masks/scan_plan.h"
#include "pluck/kernels/internal/scatter/scatter_plan.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

struct Call {
  // The second input is the indices or the condition. All must outlive this.
  Call(const Context& given, const char* operator_name,
       const TensorView* first_input, const TensorView* second_input = nullptr,
       std::optional<int64_t> given_axis = std::nullopt)
      : context(given),
        resources(given),
        name(operator_name),
        data(first_input),
        selector(second_input),
        axis(given_axis) {}

  // Traces the call, and puts its name before an error.
  template <typename Result>
  Result Finish(Result result) const {
    if (ABSL_PREDICT_FALSE(Access::TraceOf(context) != nullptr)) {
      Trace(StatusOf(result));
    }
    if (ABSL_PREDICT_TRUE(result.ok())) return result;
    return WithErrorPrefix(name, StatusOf(result));
  }

  const Context& context;
  Resources resources;

  const char* const name;
  const TensorView* const data;
  const TensorView* const selector;
  const std::optional<int64_t> axis;
  const TensorShape* scanned_shape = nullptr;  // Where an input is a scan.

  std::optional<ScanPlan> scan;
  std::optional<int64_t> hits;
  std::optional<CoordinatePlan> coordinates;
  std::optional<CountPlan> count;
  std::optional<DensePlan> dense;
  std::optional<CopyPlan> copy;
  std::optional<ScatterPlan> scatter;
  std::optional<BagPlan> bags;
  std::optional<DequantizePlan> dequantize;

 private:
  static const absl::Status& StatusOf(const absl::Status& status) {
    return status;  // NOLINT(bugprone-return-const-ref-from-parameter)
  }
  template <typename T>
  static const absl::Status& StatusOf(const absl::StatusOr<T>& result) {
    return result.status();
  }

  void Trace(const absl::Status& status) const;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_CALL_CALL_H_
