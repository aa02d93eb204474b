#include "pluck/kernels/internal/call/scratch.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "pluck/dispatch/access.h"

namespace pluck::internal {

absl::Status ScratchBlock::Allocate(const Context& context, int64_t count,
                                    int64_t item_bytes) {
  Free();
  int64_t bytes = 0;
  if (!__builtin_mul_overflow(count, item_bytes, &bytes) &&
      bytes < INT64_MAX / 2) {
    allocator_ = &*Access::AllocatorOf(context);
    bytes_ = bytes + kSpill;
    memory_ = allocator_->Allocate(bytes_);
  }
  if (memory_ != nullptr) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat(
      "cannot allocate scratch of ", count, " times ", item_bytes, " bytes"));
}

void ScratchBlock::Free() {
  if (memory_ != nullptr)
    allocator_->Deallocate(std::exchange(memory_, nullptr), bytes_);
}

}  // namespace pluck::internal
