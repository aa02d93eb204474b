// The plan of a GatherReduce. Tasks own bags, so each total is made in order.

#ifndef PLUCK_KERNELS_INTERNAL_BAGS_BAG_PLAN_H_
#define PLUCK_KERNELS_INTERNAL_BAGS_BAG_PLAN_H_

#include <array>
#include <cstdint>
#include <string>

#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/bags/table.h"
#include "pluck/kernels/internal/picks/visit_order.h"
#include "pluck/kernels/internal/simd/bag_loops.h"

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

// Tasks that share a bag start at multiples of this many columns.
inline constexpr int64_t kColumnGrain = 64;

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
};

// What the planner knows of the bags.
struct BagTraits {
  int64_t bags;
  int64_t picks;
  BagCombine combine = BagCombine::kSum;
  bool has_padding = false;
};

BagPlan PlanBags(const Table& table, const BagTraits& traits,
                 const Resources& resources);

// "bags of plain rows, prefetch 16 rows, 16 tasks".
std::string ToString(const BagPlan& plan);

// Strips of one size, side by side.
struct Strips {
  BagLoops::Reduce loop = nullptr;
  int64_t first_column = 0;
  int64_t count = 0;
};

// Covers the columns with the widest strips that fit. Any remainder gets one
// more strip, which ends at the last column and may overlap the others. `loops`
// is indexed by log2 of a strip's columns.
std::array<Strips, 2> CutIntoStrips(const BagLoops::Reduce* loops,
                                    int64_t columns);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_BAGS_BAG_PLAN_H_
