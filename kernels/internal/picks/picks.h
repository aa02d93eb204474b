// Which rows an operator selects, as offsets: from indices, or from a bitmap.

#ifndef PLUCK_KERNELS_INTERNAL_PICKS_PICKS_H_
#define PLUCK_KERNELS_INTERNAL_PICKS_PICKS_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/numeric/int128.h"
#include "absl/status/statusor.h"
#include "pluck/base/precondition.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/tuning.h"
#include "pluck/kernels/internal/layout/checks.h"
#include "pluck/kernels/internal/layout/stack_array.h"
#include "pluck/kernels/internal/layout/strided_layout.h"
#include "pluck/kernels/internal/simd/loops.h"
#include "pluck/kernels/options.h"

namespace pluck::internal {

// A block of resolved picks, on a task's stack. The offsets stay valid even if
// another thread changes the indices.
struct Block {
  // The picks that are copied, and those after them that are only prefetched.
  static constexpr int64_t kMostPicks = kMaxBlockRows + kMaxPrefetchRows;
  static_assert(kMostPicks % 64 == 0);

  Block(int64_t* room, int64_t picks) : offsets(room), capacity(picks) {
    PLUCK_PRECONDITION(picks <= kMostPicks);
  }

  int64_t* const offsets;  // Loops may spill past them.
  const int64_t capacity;

  // If the IndexRule marks picks, a bit for each that takes the fill value or
  // is left out. The offsets of those are inside the data.
  uint64_t fills[kMostPicks / 64];
};

// Declares a Block for `picks` picks. See PLUCK_STACK_ARRAY.
#define PLUCK_BLOCK(name, picks)                     \
  PLUCK_STACK_ARRAY(int64_t, name##_offsets, picks); \
  Block name(name##_offsets, picks)

// What becomes of indices that pick no row.
struct IndexRule {
  // Whether some picks may be marked in Block::fills.
  bool marks() const { return mode == IndexMode::kFill || padding; }

  // For an index outside its axis. What a gather fills, a scatter drops.
  IndexMode mode = IndexMode::kError;
  // An index with this value is marked, whatever the mode.
  std::optional<int64_t> padding = std::nullopt;
};

// The rule for a scatter's mode, or an error if the mode is not known.
inline absl::StatusOr<IndexRule> RuleOf(ScatterMode mode,
                                        std::optional<int64_t> padding) {
  static_assert(static_cast<int>(ScatterMode::kDrop) ==
                static_cast<int>(IndexMode::kFill));
  PLUCK_RETURN_IF_ERROR(CheckIndexMode(static_cast<IndexMode>(mode)));
  return IndexRule{static_cast<IndexMode>(mode), padding};
}

// An index that is outside its axis.
struct BadIndex {
  int64_t position;  // Among the indices, in the order of use.
  absl::int128 value;
};

// A source of picks. All tasks share one object.
class Picks {
 public:
  virtual ~Picks() = default;

  // Puts the picks [first, first + count) in `block`, or returns the first bad
  // index among them. `count` is at most its capacity.
  [[nodiscard]] virtual std::optional<BadIndex> Resolve(int64_t first,
                                                        int64_t count,
                                                        Block& block) const = 0;

  // The memory that resolving them will read, if it is worth prefetching.
  virtual PrefetchRange MemoryOf(int64_t /*first*/, int64_t /*count*/) const {
    return {};
  }
};

// What the planner knows of the picks, besides their number.
struct PickTraits {
  // kFill wherever picks may be marked.
  IndexMode mode = IndexMode::kError;

  // These describe picks that are an aligned array of single indices, and are
  // otherwise 0. They give the bytes in an index, the stride of the rows, and
  // the length of each run of picks that share a base (0 if there are no runs).
  int64_t direct_index_bytes = 0;
  int64_t direct_stride = 0;
  int64_t direct_run = 0;
  bool direct_is_signed = false;
  // Whether the indices are contiguous only within each run.
  bool direct_by_runs = false;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_PICKS_PICKS_H_
