#include "pluck/kernels/nonzero.h"

#include <utility>

#include "pluck/base/status.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/masks/coordinate_steps.h"
#include "pluck/kernels/internal/masks/find_hits.h"
#include "pluck/kernels/internal/operators.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

constexpr char kName[] = "NonZero";

absl::StatusOr<int64_t> Run(Call& call, const Mask& x,
                            const NonZeroOptions& options, Output& output) {
  // Bad options are refused before the input is read.
  PLUCK_ASSIGN_OR_RETURN(const TensorShape* const shape, CheckMask("x", x));
  PLUCK_RETURN_IF_ERROR(CheckCoordinates(*shape, options));
  if (x.is_long())
    PLUCK_RETURN_IF_ERROR(
        output.CheckEarly(CoordinateType(options), call.operands));
  MaskHits hits;
  PLUCK_RETURN_IF_ERROR(hits.Find(call, "x", x));
  PLUCK_RETURN_IF_ERROR(
      WriteCoordinates(call, hits.bitmap(), *shape, options, output));
  return hits.bitmap().hits();
}

absl::StatusOr<TensorShape> CheckedShape(const TensorShape& x, int64_t hits,
                                         const NonZeroOptions& options) {
  PLUCK_RETURN_IF_ERROR(WithErrorPrefix(kName, CheckCoordinates(x, options)));
  return CoordinatesShape(x, hits, options);
}

}  // namespace

absl::StatusOr<int64_t> internal::FindTo(const Context& context, const Mask& x,
                                         const NonZeroOptions& options,
                                         Output& output) {
  const char* const name = x.comparison != nullptr ? "FindWhere" : kName;
  const int64_t hits = TryTinyFind(context, name, x, options, output);
  if (hits >= 0) return hits;
  Call call(context, name, {x.view});
  return call.Finish(Run(call, x, options, output));
}

absl::StatusOr<NonZeroScan> ScanAccess::Wrap(
    absl::StatusOr<std::unique_ptr<ScanState>> state) {
  if (!state.ok()) return state.status();
  return NonZeroScan(*std::move(state));
}

absl::StatusOr<TensorShape> InferNonZeroShape(const TensorShape& x,
                                              const NonZeroOptions& options) {
  return CheckedShape(x, kUnknownDim, options);
}

absl::StatusOr<Tensor> NonZero(const Context& context, const TensorView& x,
                               const NonZeroOptions& options) {
  NewTensor output(context);
  return output.Take(FindTo(context, x, options, output).status());
}

absl::StatusOr<int64_t> NonZeroInto(const Context& context, const TensorView& x,
                                    const MutableTensorView& out,
                                    const NonZeroOptions& options) {
  GivenTensor output(out);
  return FindTo(context, x, options, output);
}

absl::StatusOr<int64_t> CountNonZero(const Context& context,
                                     const TensorView& x) {
  return CountHits(context, "CountNonZero", x);
}

absl::StatusOr<NonZeroScan> ScanNonZero(const Context& context,
                                        const TensorView& x) {
  Call call(context, "ScanNonZero", {&x});
  return ScanAccess::Wrap(call.Finish(KeepHits(call, x)));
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
  PLUCK_ASSIGN_OR_RETURN(const TensorShape* const shape,
                         WithErrorPrefix(kName, CheckMask("x", MaskOf(*this))));
  return CheckedShape(*shape, count(), options);
}

absl::Status NonZeroScan::WriteTo(const MutableTensorView& out,
                                  const NonZeroOptions& options) const {
  constexpr char kMethod[] = "NonZeroScan::WriteTo";
  const Mask x = MaskOf(*this);
  PLUCK_RETURN_IF_ERROR(WithErrorPrefix(kMethod, CheckMask("x", x).status()));
  Call call(state_->context, kMethod, {});
  GivenTensor output(out);
  return call.Finish(Run(call, x, options, output).status());
}

}  // namespace pluck
