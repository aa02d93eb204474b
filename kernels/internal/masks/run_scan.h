// Carries out the plan of a scan.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_RUN_SCAN_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_RUN_SCAN_H_

#include <cstdint>

#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/layout/strided_layout.h"
#include "pluck/kernels/internal/masks/bitmap.h"
#include "pluck/kernels/internal/masks/scan_plan.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// Sets the words and the counts of `bitmap`, which has a bit for each of the
// `elements` of `x`.
void RunScan(const Context& context, const ScanPlan& plan, const TensorView& x,
             const StridedLayout& elements, const Bitmap& bitmap);

// Sets the words for a contiguous `x` whose rule has a loop, with no plan and
// on one thread. Returns the number of hits.
int64_t RunSmallScan(int64_t target, const HitRule& rule, const TensorView& x,
                     uint64_t* words);

// Only counts the hits, and needs no bitmap. `origin` is added to each offset.
int64_t RunCount(const Context& context, const ScanPlan& plan,
                 const TensorView& x, const StridedLayout& elements,
                 int64_t origin);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_RUN_SCAN_H_
