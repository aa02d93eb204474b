// What makes an element a hit, reduced to a loop and its integer constants.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_HIT_RULE_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_HIT_RULE_H_

#include <iterator>
#include <optional>

#include "absl/status/status.h"
#include "pluck/kernels/comparison.h"
#include "pluck/kernels/internal/simd/scan_loops.h"
#include "pluck/types/data_type.h"

namespace pluck::internal {

inline constexpr const char* kScanLoopNames[] = {
    "2-bit mask test",          "4-bit mask test",
    "8-bit mask test",          "16-bit mask test",
    "32-bit mask test",         "64-bit mask test",
    "128-bit mask test",        "8-bit zero test",
    "16-bit zero test",         "32-bit zero test",
    "64-bit zero test",         "8-bit signed range test",
    "16-bit signed range test", "32-bit signed range test",
    "64-bit signed range test", "8-bit range test",
    "16-bit range test",        "32-bit range test",
    "64-bit range test",        "fnuz range test"};
static_assert(std::size(kScanLoopNames) == kScanLoops);

struct HitRule {
  std::optional<ScanLoop> loop;  // None for strings, which hit unless empty.
  BitTest test;
};

// Fills in a default-constructed `rule` for `comparison`, or for non-zero if
// `comparison` is null. Fails if the type has no such test. Errors call the
// input `name`. Returning the rule would copy it, which shows in a tiny call.
absl::Status SetHitRule(const char* name, MLDataType type,
                        const Comparison* comparison, HitRule& rule);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_HIT_RULE_H_
