// The steps that several operators share. Each plans, leaves its plan in the
// call, and runs it. Their arguments have been checked, unless they say
// otherwise. Internal.

#ifndef PLUCK_KERNELS_STEPS_H_
#define PLUCK_KERNELS_STEPS_H_

#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pluck/kernels/arguments/comparison.h"
#include "pluck/kernels/arguments/options.h"
#include "pluck/kernels/call.h"
#include "pluck/kernels/layout/addressing.h"
#include "pluck/kernels/masks/bitmap.h"

namespace pluck::internal {

// The arguments of a gather, whose output is not empty.
struct Gathering {
  const TensorView& data;
  const TensorView& indices;
  void* out;
  bool may_allocate;
  IndexMode mode = IndexMode::kError;
  const void* fill = nullptr;
};

// Copies the rows that indices pick. `describe` says which those are, for the
// data or for a contiguous copy of it.
absl::Status CopyByIndices(
    Call& call, const Gathering& gathering,
    absl::FunctionRef<IndexedRows(const TensorView&)> describe);

// Copies the rows that a bitmap picks. It covers the dimensions [begin, end) of
// the data, flattened, and has no hit beyond them.
absl::Status CopyByBitmap(Call& call, const TensorView& data, size_t begin,
                          size_t end, const Bitmap& bitmap, void* out);

// Whether it is worth some checks to spare the scan of `x`, which may be
// invalid.
inline bool IsLongScan(const TensorView& x) { return x.size() >= 1 << 16; }

// What a scan may take for each element. A transposed input is faster with
// more.
enum class ScanScratch { kOneBit, kTwoBits };

// Checks `x`, which errors call `name`, and finds its hits: the elements that
// pass `comparison`, or if that is null, those that are not zero. The bitmap
// may end before `x` does, if no hit is left out.
absl::Status ScanHits(Call& call, const char* name, const TensorView& x,
                      const Comparison* comparison, BitmapStorage& storage,
                      ScanScratch scratch = ScanScratch::kTwoBits);

// Checks `x`, and counts the same hits with no bitmap.
absl::StatusOr<int64_t> CountHits(Call& call, const TensorView& x,
                                  const Comparison* comparison);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_STEPS_H_
