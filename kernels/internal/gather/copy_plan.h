// The plan of a copy of rows: every choice that a gather makes.
//
//   const CopyPlan plan = PlanCopy(rows, picks, out, resources);
//   ToString(plan);  // "blocks, wide rows, plain stores, 16 tasks"

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_COPY_PLAN_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_COPY_PLAN_H_

#include <cstdint>
#include <optional>
#include <string>

#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/layout/strided_reader.h"
#include "pluck/kernels/internal/picks/picks.h"
#include "pluck/kernels/internal/picks/visit_order.h"

namespace pluck::internal {

// The order in which the work is done.
enum class Traversal : uint8_t {
  // These hand blocks of offsets to a sink.
  kBlocks,       // Each block of picks is applied to some slabs.
  kPartsOfRows,  // Tasks split rows. For a few huge rows, or an empty table.
  kAcrossSlabs,  // For transposed data: each element is taken from many slabs.

  // These copy plain rows by a loop of their own, and leave what it cannot take
  // to a sink.
  kLookUp,      // Each index is checked and its row copied, in one step.
  kSmallSlabs,  // Slabs are loaded into registers, and their rows picked there.
};

inline constexpr const char* kTraversalNames[] = {
    "blocks", "parts of rows", "across slabs", "lookup", "small slabs"};

// Which loop a lookup uses. See simd/lookup_loops.h.
enum class LookupForm : uint8_t {
  kRows,       // The one for the size of its rows.
  kDense,      // Narrow rows that are next to each other in the table.
  kBased,      // Narrow rows with a base that differs for each index.
  kRegisters,  // 8-bit indices into a table that fits in registers.
};

inline constexpr const char* kLookupFormNames[] = {
    "any table", "dense table", "a base for each pick", "table in registers"};

// What is done with each block.
enum class SinkKind : uint8_t {
  kRows,         // Contiguous plain rows.
  kFewPieces,    // Strided rows, several to a call of the loop.
  kManyPieces,   // Strided rows, each a call of its own.
  kPackedBytes,  // Packed rows that are whole bytes.
  kPackedBits,
  kStrings,
  kPairs,  // Plain rows that are converted, or cut up by the output's strides.
};

inline constexpr const char* kSinkNames[] = {
    "contiguous",  "few pieces", "many pieces",  "packed bytes",
    "packed bits", "strings",    "paired pieces"};

// For kPartsOfRows, the grain counts elements.
struct CopyPlan : VisitOrder {
  Traversal traversal = Traversal::kBlocks;
  SinkKind sink = SinkKind::kRows;
  // The loop for the contiguous pieces of a row, and the store mode.
  ReadPlan row;
  bool converts = false;
  bool merges_rows = false;  // Runs of consecutive rows become one copy.

  // For kLookUp.
  LookupForm lookup = LookupForm::kRows;
  // If set, indices outside the axis go to a loop that treats them by this
  // mode, and only those that it cannot take go to the sink.
  std::optional<IndexMode> repairs = std::nullopt;
  int64_t prefetch_lookup_bytes = 0;

  // For kSmallSlabs: whether `group_slabs` slabs at a time are shuffled into
  // one vector. If not, one pattern of bytes is looked up in each slab.
  bool shuffles = false;

  // For kAcrossSlabs: the contiguous dimension of the slabs, and whether tasks
  // take steps along it, and not rows.
  uint8_t tiled_slab_dim = 0;
  bool tasks_take_lines = false;
};

// What the planner knows of the output.
struct OutputTraits {
  // Whether every line of rows starts at a multiple of kStreamBytes.
  bool is_aligned = true;
  bool converts = false;
  bool is_contiguous = true;

  // The rest are for a strided output. A line of `line_rows` rows is evenly
  // spaced, with `gap` bytes after each if they are contiguous.
  bool has_contiguous_rows = true;
  int64_t line_rows = INT64_MAX;
  int64_t gap = 0;
  bool has_even_lines = true;      // Whether the lines are evenly spaced too.
  bool fills_cache_lines = false;  // Whether each row is whole cache lines.
};

// `pieces` is the number of pieces in a row.
SinkKind ChooseSink(const Addressing& rows, int64_t pieces,
                    const Tuning& tuning);

// Whether the data is transposed so that Traversal::kAcrossSlabs is the
// fastest. That traversal writes only a contiguous output.
bool SuitsAcrossSlabs(const Addressing& rows, const Tuning& tuning);

// The output must not be empty. If `whole_output` is false, the plan will copy
// only some of the output's rows.
CopyPlan PlanCopy(const Addressing& rows, const PickTraits& picks,
                  const OutputTraits& out, const Resources& resources,
                  bool whole_output = true);

std::string ToString(const CopyPlan& plan);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_COPY_PLAN_H_
