// A gather so short that planning it would cost more than a plan could gain.
// See picks/plain_picks.h.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_TINY_GATHER_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_TINY_GATHER_H_

#include <algorithm>
#include <cstdint>
#include <optional>

#include "pluck/dispatch/access.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/call/output.h"
#include "pluck/kernels/internal/picks/plain_picks.h"
#include "pluck/kernels/internal/simd/copy_loops.h"
#include "pluck/kernels/internal/simd/index_loops.h"
#include "pluck/kernels/options.h"

namespace pluck::internal {

// Copies the picked rows to `out`. Returns false if it leaves some undone.
bool CopyPlainPicks(const Context& context, PlainPicks& picks, IndexMode mode,
                    void* out);

// The same for an output that has another type than the data, or a `strided`
// view, which may be null.
bool CopyPlainPicksTo(const Context& context, PlainPicks& picks, IndexMode mode,
                      MLDataType from, MLDataType to, const TensorView* strided,
                      void* out);

// Returns whether it has made the whole call, whose arguments need not have
// been checked. `type` is the result's, which the data has or converts to.
[[gnu::always_inline]] inline bool TryTinyGather(
    const Context& context, const char* name, IndexedBy by,
    const TensorView& data, const TensorView& indices, int64_t axis,
    IndexMode mode, MLDataType type, Output& output) {
  PlainPicks picks;
  if (!picks.Describe(by, data, indices, axis) || !picks.IsTiny(context)) {
    return false;
  }
  // Only the planned path fills, so no row is copied before that is ruled out.
  if (mode == IndexMode::kFill &&
      !GetIndexLoops(TargetOf(context))
           .AreBelow(indices.data(), picks.index_bytes, indices.size(),
                     picks.runs.limit)) {
    return false;
  }
  void* out = nullptr;
  if (!output.ProvideEarly(type, picks.shape, {&data, &indices}, out,
                           OutputForms::kStrided))
    return false;
  const TensorView* const strided = output.strided();
  return (strided == nullptr && type == data.type()
              ? CopyPlainPicks(context, picks, mode, out)
              : CopyPlainPicksTo(context, picks, mode, data.type(), type,
                                 strided, out)) &&
         FinishWithoutCall(
             context, name, data, &indices, axis,
             TinyPlan{std::nullopt, picks.runs.lookahead,
                      picks.row_bytes >=
                          std::max(kWideRowBytes,
                                   TuningOf(context).memcpy_min_bytes)});
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_TINY_GATHER_H_
