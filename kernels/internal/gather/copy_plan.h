// The plan of a copy of rows: every choice that the gathers and Compress make.
//
//   const CopyPlan plan = PlanCopy(rows, traits, alignment, resources);
//   ToString(plan);  // "blocks, wide rows, plain stores, 16 tasks"

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_COPY_PLAN_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_COPY_PLAN_H_

#include <cstdint>
#include <optional>
#include <string>

#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/layout/strided_reader.h"
#include "pluck/kernels/internal/masks/chunk_tasks.h"
#include "pluck/kernels/internal/masks/decoding.h"
#include "pluck/kernels/internal/picks/picks.h"
#include "pluck/kernels/internal/simd/lookup_loops.h"

namespace pluck::internal {

// The order in which the work is done.
enum class Traversal : uint8_t {
  // These hand blocks of offsets to a sink.
  kBlocks,       // Each block of picks is applied to a tile of slabs.
  kSlabGroups,   // All picks fit in a block, which is laid over several slabs.
  kPartsOfRows,  // Few huge rows: tasks take ranges of elements.
  kAcrossSlabs,  // Transposed data: each element is taken from many slabs at
                 // once.
  kFillOnly,     // The data is empty, so every pick takes the fill value.

  // These copy plain rows by a loop of their own.
  kTiny,       // A few rows, with no planning. See tiny_gather.h.
  kLookUp,     // Each index is checked and its row copied, in one step.
  kPlanes,     // The same for indices of one byte, from a table in registers.
  kRegisters,  // Each small slab is held in registers while its rows are
               // picked.
  kShuffle,    // Several small slabs at a time are shuffled into one vector.
  kCompress,   // Whole vectors are loaded, and the rows with no hit dropped.
};

inline constexpr const char* kTraversalNames[] = {"blocks",
                                                  "slab groups",
                                                  "parts of rows",
                                                  "across slabs",
                                                  "fill only",
                                                  "tiny",
                                                  "lookup",
                                                  "table in registers",
                                                  "slabs in registers",
                                                  "shuffle",
                                                  "compress"};

inline constexpr const char* kLookupFormNames[] = {
    "dense table", "strided table", "a base for each pick", "clipped indices",
    "wrapped indices"};

// What is done with each block.
enum class SinkKind : uint8_t {
  kRows,         // Contiguous plain rows.
  kFewPieces,    // Strided rows, several to a call of the loop.
  kManyPieces,   // Strided rows, each a call of its own.
  kPackedBytes,  // Packed rows that are whole bytes.
  kPackedBits,
  kStrings,
};

inline constexpr const char* kSinkNames[] = {"contiguous",  "few pieces",
                                             "many pieces", "packed bytes",
                                             "packed bits", "strings"};

struct CopyPlan {
  Traversal traversal = Traversal::kBlocks;
  SinkKind sink = SinkKind::kRows;
  // The loop for the contiguous pieces of a row, and the store mode.
  ReadPlan row;

  LookupForm lookup = LookupForm::kDense;
  // For kCompress of strided data: how it is first copied to a buffer.
  std::optional<ReadPlan> candidates;

  // Choices that follow the data.
  bool fills = false;        // Picks may take the fill value.
  bool merges_rows = false;  // Runs of consecutive rows become one copy.
  bool sorted = false;       // The indices look sorted, so none is prefetched.
  DecodePlan decode;         // For the hits of a mask.

  // How far ahead each of these is prefetched, or 0.
  int64_t prefetch_rows = 0;
  int64_t prefetch_table_bytes = 0;  // The tables, in order.
  int64_t prefetch_lookup_bytes = 0;

  int64_t block_rows = 1;
  int64_t tile_slabs = 1;   // For kBlocks.
  int64_t group_slabs = 1;  // For kSlabGroups, or in one step of kShuffle.

  // For kAcrossSlabs: the contiguous dimension of the slabs, and whether tasks
  // take steps along it, and not rows.
  uint8_t tiled_slab_dim = 0;
  bool tasks_take_lines = false;

  // Tasks start at multiples of `grain` rows; of elements for kPartsOfRows and
  // kFillOnly. For kCompress they share the mask's chunks by `costs`.
  int64_t tasks = 1;
  int64_t grain = 1;
  ChunkCosts costs;
};

// The largest power of two that divides each address, up to kCacheLine.
struct Alignment {
  int64_t data = kCacheLine;
  int64_t out = kCacheLine;
};

inline Alignment AlignmentOf(const void* data, const void* out) {
  const auto of = [](const void* pointer) {
    const uintptr_t bits = reinterpret_cast<uintptr_t>(pointer) | kCacheLine;
    return static_cast<int64_t>(bits & -bits);
  };
  return {of(data), of(out)};
}

// `pieces` is how many a row has.
SinkKind ChooseSink(const Addressing& rows, int64_t pieces,
                    const Tuning& tuning);

// `group_slabs` for Traversal::kSlabGroups.
int64_t SlabsInGroup(const Addressing& rows, const Tuning& tuning);

// The output is not empty. Unless `whole_output`, only some of its rows will be
// copied by this plan.
CopyPlan PlanCopy(const Addressing& rows, const PickTraits& picks,
                  const Alignment& alignment, const Resources& resources,
                  bool whole_output = true);

std::string ToString(const CopyPlan& plan);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_COPY_PLAN_H_
