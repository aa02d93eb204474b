#include "pluck/kernels/nonzero.h"

#include <utility>

#include "pluck/base/status.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/masks/coordinate_steps.h"
#include "pluck/kernels/internal/masks/find_hits.h"
#include "pluck/kernels/internal/masks/scan_state.h"
#include "pluck/kernels/internal/operators.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr char kName[] = "NonZero";

absl::StatusOr<int64_t> Run(Call& call, const TensorView& x,
                            const Comparison* comparison,
                            const NonZeroOptions& options, Output& output) {
  // Bad options are refused before the input is read.
  PLUCK_RETURN_IF_ERROR(CheckInput("x", x));
  PLUCK_RETURN_IF_ERROR(CheckCoordinates(x.shape(), options));
  if (IsLongScan(x))
    PLUCK_RETURN_IF_ERROR(output.CheckEarly(CoordinateType(options)));
  BitmapStorage storage;
  PLUCK_RETURN_IF_ERROR(ScanHits(call, "x", x, comparison, storage));
  PLUCK_RETURN_IF_ERROR(
      WriteCoordinates(call, storage.bitmap(), x.shape(), options, output));
  return storage.bitmap().hits();
}

absl::StatusOr<int64_t> Run(Call& call, const NonZeroScan& x,
                            const NonZeroOptions& options, Output& output) {
  PLUCK_ASSIGN_OR_RETURN(const ScanState* scan, ScanState::Of(x));
  const Bitmap& bitmap = scan->UseIn(call);
  PLUCK_RETURN_IF_ERROR(CheckCoordinates(scan->shape, options));
  PLUCK_RETURN_IF_ERROR(
      WriteCoordinates(call, bitmap, scan->shape, options, output));
  return bitmap.hits();
}

absl::StatusOr<TensorShape> CheckedShape(const TensorShape& x, int64_t hits,
                                         const NonZeroOptions& options) {
  PLUCK_RETURN_IF_ERROR(WithErrorPrefix(kName, CheckCoordinates(x, options)));
  return CoordinatesShape(x, hits, options);
}

}  // namespace

absl::StatusOr<int64_t> internal::FindTo(const Context& context,
                                         const TensorView& x,
                                         const Comparison* comparison,
                                         const NonZeroOptions& options,
                                         Output& output) {
  Call call(context, comparison != nullptr ? "FindWhere" : kName, &x);
  return call.Finish(Run(call, x, comparison, options, output));
}

absl::StatusOr<int64_t> internal::FindTo(const Context& context,
                                         const NonZeroScan& x,
                                         const NonZeroOptions& options,
                                         Output& output) {
  Call call(context, kName, nullptr);
  return call.Finish(Run(call, x, options, output));
}

absl::StatusOr<TensorShape> InferNonZeroShape(const TensorShape& x,
                                              const NonZeroOptions& options) {
  return CheckedShape(x, kUnknownDim, options);
}

absl::StatusOr<Tensor> NonZero(const Context& context, const TensorView& x,
                               const NonZeroOptions& options) {
  NewTensor output(context);
  return output.Take(FindTo(context, x, nullptr, options, output).status());
}

absl::StatusOr<int64_t> NonZeroInto(const Context& context, const TensorView& x,
                                    const MutableTensorView& out,
                                    const NonZeroOptions& options) {
  GivenTensor output(out, {&x});
  return FindTo(context, x, nullptr, options, output);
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

TensorShape NonZeroScan::shape() const {
  return state_ ? state_->shape : TensorShape({0});
}

absl::StatusOr<TensorShape> NonZeroScan::OutputShape(
    const NonZeroOptions& options) const {
  PLUCK_ASSIGN_OR_RETURN(const ScanState* state,
                         WithErrorPrefix(kName, ScanState::Of(*this)));
  return CheckedShape(state->shape, count(), options);
}

absl::Status NonZeroScan::WriteTo(const MutableTensorView& out,
                                  const NonZeroOptions& options) const {
  PLUCK_ASSIGN_OR_RETURN(
      const ScanState* state,
      WithErrorPrefix("NonZeroScan::WriteTo", ScanState::Of(*this)));
  Call call(state->context, "NonZeroScan::WriteTo", nullptr);
  GivenTensor output(out, {});
  return call.Finish(Run(call, *this, options, output).status());
}

}  // namespace pluck
