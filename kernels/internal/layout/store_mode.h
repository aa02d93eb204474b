// Whether an output is written through the caches or past them.

#ifndef PLUCK_KERNELS_INTERNAL_LAYOUT_STORE_MODE_H_
#define PLUCK_KERNELS_INTERNAL_LAYOUT_STORE_MODE_H_

#include <algorithm>
#include <cstdint>

#include "pluck/dispatch/tuning.h"
#include "pluck/kernels/internal/simd/copy_loops.h"

namespace pluck::internal {

enum class StoreMode : uint8_t {
  kPlain,
  kStreamed,  // The loop itself writes past the caches.
  kStaged,    // The loop writes to a small buffer, which is then streamed.
};

inline constexpr const char* kStoreModeNames[] = {
    "plain stores", "streamed stores", "staged stores"};

// What a loop's stores are like, which decides what streaming costs it.
enum class StoreShape {
  kAlignedVectors,    // They can stream as they are.
  kUnalignedVectors,  // They must be staged, which adds little.
  kNarrowRows,        // They must be staged, which adds much.
};

inline StoreMode ChooseStoreMode(const Tuning& tuning, int64_t out_bytes,
                                 StoreShape shape) {
  const int64_t least = shape == StoreShape::kNarrowRows
                            ? tuning.staged_stream_min_bytes
                            : tuning.stream_min_bytes;
  if (out_bytes < least) return StoreMode::kPlain;
  return shape == StoreShape::kAlignedVectors ? StoreMode::kStreamed
                                              : StoreMode::kStaged;
}

// Plain stores to rows with gaps make the hardware prefetch into the gaps too.
// This estimates how much of the cache that takes.
inline int64_t GapBytesFetched(int64_t rows, int64_t row_bytes, int64_t gap) {
  constexpr int64_t kMostBytes = 2048;
  return gap <= 0 ? 0 : rows * std::min({gap, row_bytes, kMostBytes});
}

// The size of the buffer that staged stores go through. It is on a task's
// stack.
inline constexpr int64_t kStageBytes = 8192;

// Every task that writes an output holds a StoreScope. Streaming stores are not
// ordered with other stores, so each thread must flush its own before its task
// ends.
class StoreScope {
 public:
  StoreScope(const CopyLoops& loops, StoreMode mode)
      : flush_(mode == StoreMode::kPlain ? nullptr : loops.flush_streams) {}
  StoreScope(const StoreScope&) = delete;
  StoreScope& operator=(const StoreScope&) = delete;
  ~StoreScope() {
    if (flush_ != nullptr) flush_();
  }

 private:
  void (*const flush_)();
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_LAYOUT_STORE_MODE_H_
