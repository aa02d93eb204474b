// The plan of a scan, which is the one pass over an input that is tested.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_SCAN_PLAN_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_SCAN_PLAN_H_

#include <cstdint>
#include <optional>
#include <string>

#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/layout/strided_layout.h"
#include "pluck/kernels/internal/layout/strided_reader.h"
#include "pluck/kernels/internal/masks/hit_rule.h"
#include "pluck/types/data_type.h"

namespace pluck::internal {

enum class ScanSource : uint8_t {
  kInPlace,  // The loop reads the input itself.
  kCopied,   // Strided elements are first copied to a small buffer.
  kLines,    // Only to count: the loop reads each long contiguous line itself.
  kStrings,  // One by one, with no vector loop.
};

inline constexpr const char* kScanSourceNames[] = {
    "scan in place", "scan by copies", "count by lines", "scan of strings"};

struct ScanPlan {
  ScanSource source = ScanSource::kInPlace;
  HitRule rule;
  ReadPlan read = {};  // For kCopied.
  int64_t prefetch_bytes = 0;
  // Set if the input is scanned in memory order and its bits are then
  // transposed. It is the dimension along which the bits were scanned.
  std::optional<uint8_t> transposed_dim = std::nullopt;
  int64_t tasks = 1;
};

// Whether the plan can only be ScanPlan{kInPlace, rule}, with one task and no
// prefetching. Such a call is so short that it should skip PlanScan and its
// layout.
inline bool IsSmallScan(const TensorView& x, const HitRule& rule,
                        const Tuning& tuning) {
  return x.is_contiguous() && rule.loop &&
         x.size() <= 64 * tuning.chunk_words &&
         x.size() * x.type()->BitWidth() / 8 < tuning.prefetch_min_bytes;
}

// `elements` is the input, of the given type, in the order that it is read.
ScanPlan PlanScan(const StridedLayout& elements, MLDataType type,
                  const HitRule& rule, const Resources& resources,
                  bool only_counts = false);

// The plan's `transposed_dim`, if an input is best scanned that way.
// `positions` is from StridedLayout::PositionsInMemory.
std::optional<uint8_t> ChooseTransposedDim(const StridedLayout& positions,
                                           const Tuning& tuning);

// "scan in place, 8-bit zero test, prefetch 4096 bytes, 2 tasks".
std::string ToString(const ScanPlan& plan);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_SCAN_PLAN_H_
