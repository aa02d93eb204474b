// The plan of a GatherReduce. Tasks own bags, so each total is made in order.

#ifndef PLUCK_KERNELS_INTERNAL_BAGS_BAG_PLAN_H_
#define PLUCK_KERNELS_INTERNAL_BAGS_BAG_PLAN_H_

#include <cstdint>
#include <string>

#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/bags/table.h"
#include "pluck/kernels/internal/picks/visit_order.h"
#include "pluck/kernels/internal/simd/bag_loops.h"
#include "pluck/kernels/options.h"

namespace pluck::internal {

// How the loop gets its rows.
enum class BagSource : uint8_t {
  kPlain,
  kFused,        // The loop dequantises the rows itself.
  kStaged,       // Strided rows are first copied to a buffer.
  kDequantized,  // Rows are first dequantised to a buffer.
};

inline constexpr const char* kBagSourceNames[] = {
    "bags of plain rows", "bags of fused rows", "bags of staged rows",
    "bags of dequantised rows"};

// A bag's totals wait on the stack between two blocks of picks. Wider rows are
// cut into panels of this size, and the picks are visited again for each.
inline constexpr int64_t kPanelBytes = 4096;

inline BagCombine CombineOf(BagReduction reduction, bool has_weights) {
  if (reduction == BagReduction::kMin) return BagCombine::kMin;
  if (reduction == BagReduction::kMax) return BagCombine::kMax;
  return has_weights ? BagCombine::kWeightedSum : BagCombine::kSum;
}

inline BagElement FusedElementOf(const QuantizedRows& table) {
  if (table.packing == Packing::k4Bits) return BagElement::kFused4Bits;
  if (table.packing == Packing::k2Bits) return BagElement::kFused2Bits;
  return table.scales.format == FloatFormat::kFloat32
             ? BagElement::kFused8Bits
             : BagElement::kFused8BitsHalfScale;
}

// A strip's first cache line is prefetched `rows` ahead, and the whole strip
// `near_rows` ahead, which is no farther.
struct BagPrefetch {
  int64_t rows = 0;
  int64_t near_rows = 0;
};

BagPrefetch PlanBagPrefetch(const Tuning& tuning, int64_t rows,
                            int64_t row_bytes, int64_t columns);

// The bytes of memory traffic that take as long as the call.
inline double BagTraffic(int64_t picks, int64_t bags, int64_t columns,
                         int64_t total_bytes) {
  // Handling a pick or a bag costs about as much as moving this many bytes.
  constexpr double kBytesPerStep = 16;
  // A picked row is only read. Arithmetic on a code costs as much as a float.
  const double row =
      static_cast<double>(columns) * static_cast<double>(total_bytes);
  return static_cast<double>(picks) * (row / 2 + kBytesPerStep) +
         static_cast<double>(bags) * (row + kBytesPerStep);
}

struct BagPlan {
  BagSource source = BagSource::kPlain;
  BagElement element = BagElement::kFloat32;  // As the loop sees it.
  BagCombine combine = BagCombine::kSum;

  bool reads_a_buffer() const {
    return source == BagSource::kStaged || source == BagSource::kDequantized;
  }

  // How picks are visited. Its `fills` marks those that may be padding.
  VisitOrder order;
  // Whole strips are prefetched this many rows ahead, at most
  // `order.prefetch_rows`. Farther ahead, only the first cache line of each
  // strip is prefetched.
  int64_t near_rows = 0;
  // There is a task for each pair of a range of bags and a range of columns.
  int64_t bag_tasks = 1;
  int64_t column_tasks = 1;
  int64_t panel_bytes = kPanelBytes;  // Staged rows get twice as many.
};

// What the planner knows of the bags.
struct BagTraits {
  int64_t bags;
  int64_t picks;
  BagCombine combine = BagCombine::kSum;
  bool has_padding = false;
};

// The plan for an output whose rows are strided. Writing those takes so much of
// the stack that the blocks and panels must be smaller.
BagPlan ForStridedRows(BagPlan plan);

BagPlan PlanBags(const Table& table, const BagTraits& traits,
                 const Resources& resources);

// "bags of plain rows, prefetch 16 rows, 16 tasks".
std::string ToString(const BagPlan& plan);

// The plan of a call whose loops read the indices themselves.
struct DirectBagPlan {
  BagPrefetch prefetch;
  int64_t tasks = 1;
};

// "direct bags, prefetch 16 rows, 16 tasks".
std::string ToString(const DirectBagPlan& plan);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_BAGS_BAG_PLAN_H_
