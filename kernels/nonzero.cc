#include "pluck/kernels/nonzero.h"

#include <utility>

#include "pluck/base/status.h"
#include "pluck/kernels/hits.h"

namespace pluck {
namespace {

using internal::ScanState;
using internal::WithErrorPrefix;

constexpr absl::string_view kName = "NonZero";

}  // namespace

absl::StatusOr<TensorShape> InferNonZeroShape(const TensorShape& x,
                                              const NonZeroOptions& options) {
  return WithErrorPrefix(kName,
                         internal::CoordinatesShape(x, kUnknownDim, options));
}

absl::StatusOr<Tensor> NonZero(const Context& context, const TensorView& x,
                               const NonZeroOptions& options) {
  return WithErrorPrefix(kName,
                         internal::FindHits(context, x, nullptr, options));
}

absl::StatusOr<int64_t> NonZeroInto(const Context& context, const TensorView& x,
                                    const MutableTensorView& out,
                                    const NonZeroOptions& options) {
  return WithErrorPrefix(
      kName, internal::FindHitsInto(context, x, nullptr, out, options));
}

absl::StatusOr<int64_t> CountNonZero(const Context& context,
                                     const TensorView& x) {
  return WithErrorPrefix(kName, internal::CountHits(context, x, nullptr));
}

absl::StatusOr<NonZeroScan> ScanNonZero(const Context& context,
                                        const TensorView& x) {
  return WithErrorPrefix(kName, ScanState::Scan(context, x, nullptr));
}

NonZeroScan::NonZeroScan(std::unique_ptr<ScanState> state)
    : state_(std::move(state)) {}
NonZeroScan::NonZeroScan(NonZeroScan&& other) noexcept = default;
NonZeroScan& NonZeroScan::operator=(NonZeroScan&& other) noexcept = default;
NonZeroScan::~NonZeroScan() = default;

int64_t NonZeroScan::count() const {
  return state_ ? state_->bitmap.hits() : 0;
}

absl::StatusOr<TensorShape> NonZeroScan::OutputShape(
    const NonZeroOptions& options) const {
  PLUCK_ASSIGN_OR_RETURN(const ScanState* state,
                         WithErrorPrefix(kName, ScanState::Of(*this)));
  return WithErrorPrefix(
      kName, internal::CoordinatesShape(state->shape, count(), options));
}

absl::Status NonZeroScan::WriteTo(const MutableTensorView& out,
                                  const NonZeroOptions& options) const {
  PLUCK_ASSIGN_OR_RETURN(const ScanState* state,
                         WithErrorPrefix(kName, ScanState::Of(*this)));
  return WithErrorPrefix(
      kName, internal::CheckAndWriteHits(state->bitmap, state->shape, nullptr,
                                         out, options));
}

}  // namespace pluck
