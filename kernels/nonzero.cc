#include "pluck/kernels/nonzero.h"

#include <utility>

#include "pluck/base/status.h"
#include "pluck/kernels/call.h"
#include "pluck/kernels/hits.h"
#include "pluck/kernels/scan_state.h"
#include "pluck/kernels/steps.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr char kName[] = "NonZero";

}  // namespace

absl::StatusOr<TensorShape> InferNonZeroShape(const TensorShape& x,
                                              const NonZeroOptions& options) {
  return WithErrorPrefix(kName, CoordinatesShape(x, kUnknownDim, options));
}

absl::StatusOr<Tensor> NonZero(const Context& context, const TensorView& x,
                               const NonZeroOptions& options) {
  Call call(context, kName, &x);
  return call.Finish(FindHits(call, x, nullptr, options));
}

absl::StatusOr<int64_t> NonZeroInto(const Context& context, const TensorView& x,
                                    const MutableTensorView& out,
                                    const NonZeroOptions& options) {
  Call call(context, kName, &x);
  return call.Finish(FindHitsInto(call, x, nullptr, out, options));
}

absl::StatusOr<int64_t> CountNonZero(const Context& context,
                                     const TensorView& x) {
  Call call(context, "CountNonZero", &x);
  return call.Finish(CountHits(call, x, nullptr));
}

absl::StatusOr<NonZeroScan> ScanNonZero(const Context& context,
                                        const TensorView& x) {
  Call call(context, "ScanNonZero", &x);
  return call.Finish(ScanState::Scan(call, x, nullptr));
}

NonZeroScan::NonZeroScan(std::unique_ptr<ScanState> state)
    : state_(std::move(state)) {}
NonZeroScan::NonZeroScan(NonZeroScan&& other) noexcept = default;
NonZeroScan& NonZeroScan::operator=(NonZeroScan&& other) noexcept = default;
NonZeroScan::~NonZeroScan() = default;

int64_t NonZeroScan::count() const {
  return state_ ? state_->storage.bitmap().hits() : 0;
}

absl::StatusOr<TensorShape> NonZeroScan::OutputShape(
    const NonZeroOptions& options) const {
  PLUCK_ASSIGN_OR_RETURN(const ScanState* state,
                         WithErrorPrefix(kName, ScanState::Of(*this)));
  return WithErrorPrefix(kName,
                         CoordinatesShape(state->shape, count(), options));
}

absl::Status NonZeroScan::WriteTo(const MutableTensorView& out,
                                  const NonZeroOptions& options) const {
  PLUCK_ASSIGN_OR_RETURN(const ScanState* state,
                         WithErrorPrefix(kName, ScanState::Of(*this)));
  Call call(state->context, "NonZeroScan::WriteTo", nullptr);
  return call.Finish(
      CheckAndWriteHits(call, state->UseIn(call), state->shape, out, options));
}

}  // namespace pluck
