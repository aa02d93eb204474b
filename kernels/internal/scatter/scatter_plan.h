// The plan of a scatter: every choice that the writing operators make.
//
// The result must be that of a serial loop. So each element of the destination
// has one owner among the tasks, which applies all its updates in order.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_SCATTER_PLAN_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_SCATTER_PLAN_H_

#include <cstdint>
#include <string>

#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/layout/row_layout.h"
#include "pluck/kernels/internal/layout/strided_reader.h"
#include "pluck/kernels/internal/picks/picks.h"
#include "pluck/kernels/internal/picks/visit_order.h"
#include "pluck/kernels/internal/scatter/arithmetic.h"

namespace pluck::internal {

// What a task owns.
enum class Ownership : uint8_t {
  // Updates whose destinations no other task touches: whole slabs or tables, a
  // range of a mask's hits, or all the updates.
  kRanges,
  kColumns,    // A part of every row.
  kPartition,  // Some stripes. The updates are first sorted by owner.
  kWords,      // Words of a mask, whose bits say where the values go.
};

inline constexpr const char* kOwnershipNames[] = {"own ranges", "own columns",
                                                  "partition", "expand"};

// How the updates are read.
enum class UpdateRead : uint8_t {
  kRows,      // Rows are contiguous, in the updates and in the destination.
  kPieces,    // A piece of a row at a time: see layout/piece_pairs.h.
  kStaged,    // Each row is first copied to a buffer.
  kElements,  // Strings and packed types, which have no vector loop.
};

inline constexpr const char* kUpdateReadNames[] = {
    "contiguous updates", "updates by pieces", "staged updates",
    "updates one by one"};

inline constexpr const char* kUpdateLoopNames[] = {
    "one element", "element by element", "short vectors", "whole vectors",
    "update by memcpy"};
static_assert(std::size(kUpdateLoopNames) == kUpdateLoops);

// A bucket's number fits in a byte, with one value spare for dropped picks.
inline constexpr int64_t kMaxBuckets = 255;

struct ScatterPlan {
  // How picks are visited, and `tasks` and `grain`. The grain counts rows, or
  // for kColumns the elements of one.
  VisitOrder order;
  Ownership ownership = Ownership::kRanges;
  Stripes stripes;  // For kPartition, whose `tasks` sort the updates.

  UpdateRead read = UpdateRead::kRows;
  bool by_columns = false;  // For pieces.
  bool converts = false;
  bool picks_updates = false;
  bool has_weights = false;
  Arithmetic arithmetic;
  UpdateLoop loop = UpdateLoop::kOneElement;
  int64_t prefetch_rows = 0;
  // Each index is checked as its row is updated, with no block of offsets.
  bool direct = false;
};

// What the planner knows of the picks and the destination.
struct ScatterTraits {
  bool drops = false;
  // Whether scratch may be allocated for each pick. False for broadcast
  // indices.
  bool may_partition = false;
  // The size of the mask, if the picks are its hits, and otherwise 0. No two
  // hits pick the same row.
  int64_t mask_size = 0;
  // The number of consecutive picks that share a base, if the picks are an
  // aligned int32 or int64 array with no padding index, and a direct loop can
  // read any weights and update indices too. Otherwise 0.
  int64_t direct_run = 0;
  // Whether the rows that can be picked are next to each other.
  bool has_dense_rows = true;
  bool converts = false;
  bool has_weights = false;
  // If indices pick the updates, the bytes that they pick from. Otherwise 0.
  int64_t source_bytes = 0;

  // For a strided destination: the lowest and the highest offset of an element,
  // and the bitwise or of the strides.
  int64_t lowest = 0;
  int64_t highest = 0;
  int64_t stride_bits = 0;
};

// Sets the traits that depend only on the types and the destination's strides.
ScatterTraits TraitsOf(const TensorView& destination, const RowLayout& updates);

// `rows` are those of the destination.
ScatterPlan PlanScatter(const Addressing& rows, const RowLayout& updates,
                        const Arithmetic& arithmetic,
                        const ScatterTraits& traits,
                        const Resources& resources);

// "own ranges, blocks, contiguous updates, one element, 2 tasks".
std::string ToString(const ScatterPlan& plan);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_SCATTER_PLAN_H_
