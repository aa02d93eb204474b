#include "pluck/kernels/internal/masks/scan_state.h"

#include <utility>

#include "pluck/base/status.h"
#include "pluck/kernels/internal/masks/find_hits.h"

namespace pluck::internal {

absl::StatusOr<NonZeroScan> ScanState::Scan(Call& call, const TensorView& x,
                                            const Comparison* comparison) {
  auto state = std::make_unique<ScanState>(call.context);
  PLUCK_RETURN_IF_ERROR(ScanHits(call, "x", x, comparison, state->storage));
  state->shape = x.shape();
  state->used_threads = call.resources.awake;
  return NonZeroScan(std::move(state));
}

absl::StatusOr<NonZeroScan> ScanState::Make(
    Call& call, const TensorShape& shape,
    absl::FunctionRef<void(const Bitmap&)> write) {
  auto state = std::make_unique<ScanState>(call.context);
  PLUCK_RETURN_IF_ERROR(
      state->storage.Reserve(*Access::AllocatorOf(call.context), shape.Size(),
                             call.resources.tuning.chunk_words));
  write(state->storage.bitmap());
  state->shape = shape;
  call.hits = state->storage.bitmap().hits();
  return NonZeroScan(std::move(state));
}

absl::StatusOr<const ScanState*> ScanState::Of(const NonZeroScan& scan) {
  if (scan.state_ == nullptr) return Invalid("the scan was moved from");
  return scan.state_.get();
}

const Bitmap& ScanState::UseIn(Call& call) const {
  call.scanned_shape = &shape;
  call.hits = storage.bitmap().hits();
  call.resources.awake = used_threads && Access::ExecutorOf(call.context) ==
                                             Access::ExecutorOf(context);
  return storage.bitmap();
}

}  // namespace pluck::internal
