#include "pluck/kernels/internal/masks/scan_plan.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/layout/plan_text.h"

namespace pluck::internal {
namespace {

// Fetching a piece, or a string, costs about as much as moving this many bytes.
constexpr double kBytesPerPiece = 16;

}  // namespace

ScanPlan PlanScan(const StridedLayout& elements, MLDataType type,
                  const HitRule& rule, const Resources& resources,
                  bool only_counts) {
  const Tuning& tuning = resources.tuning;
  const int64_t width = UnitsPerElement(type);
  const int64_t bytes = elements.size() * type->BitWidth() / 8;
  ScanPlan plan;
  plan.rule = rule;
  auto traffic = static_cast<double>(bytes);
  if (!rule.loop) {
    plan.source = ScanSource::kStrings;
  } else if (elements.IsLine(width)) {
    if (bytes >= tuning.prefetch_min_bytes) {
      plan.prefetch_bytes = tuning.prefetch_scan_bytes;
    }
  } else if (only_counts && elements.line().stride == width &&
             elements.line().size * width >= tuning.count_line_bytes) {
    plan.source = ScanSource::kLines;
  } else {
    plan.source = ScanSource::kCopied;
    plan.read = PlanRead(elements, width, tuning);
    const int64_t pieces = elements.size() / plan.read.piece_elements;
    traffic = 2 * traffic + static_cast<double>(pieces) * kBytesPerPiece;
  }
  plan.tasks = CountTasks(resources, traffic,
                          DivideUp(elements.size(), 64 * tuning.chunk_words));
  return plan;
}

std::optional<uint8_t> ChooseTransposedDim(const StridedLayout& positions,
                                           const Tuning& tuning) {
  for (size_t i = 0; i + 1 < positions.rank(); ++i) {
    if (positions.dim(i).stride != 1) continue;
    const int64_t tile = std::min<int64_t>(positions.dim(i).size, 64) *
                         std::min<int64_t>(positions.SizeFrom(i + 1), 64);
    if (tile >= tuning.transpose_min_bits) return i;
  }
  return std::nullopt;
}

std::string ToString(const ScanPlan& plan) {
  std::string text = NameIn(kScanSourceNames, plan.source);
  if (plan.source == ScanSource::kCopied)
    absl::StrAppend(&text, " of ", ToString(plan.read));
  if (plan.rule.loop) {
    absl::StrAppend(&text, ", ", NameIn(kScanLoopNames, *plan.rule.loop));
  }
  if (plan.transposed_dim) absl::StrAppend(&text, ", transposed bits");
  if (plan.prefetch_bytes != 0) {
    absl::StrAppend(&text, ", prefetch ", Counted(plan.prefetch_bytes, "byte"));
  }
  return absl::StrCat(text, ", ", Counted(plan.tasks, "task"));
}

}  // namespace pluck::internal
