#include "pluck/kernels/internal/gather/copy_plan.h"

#include <algorithm>
#include <iterator>

#include "absl/strings/str_cat.h"
#include "pluck/base/precondition.h"
#include "pluck/kernels/internal/layout/plan_text.h"
#include "pluck/kernels/internal/picks/row_prefetch.h"
#include "pluck/kernels/internal/simd/lookup_loops.h"
#include "pluck/kernels/internal/simd/register_loops.h"

namespace pluck::internal {
namespace {

// Tasks start at multiples of this many rows or elements, so that they share no
// byte of a packed output, and no cache line of an aligned one.
constexpr int64_t kGrain = 64;

// With fewer whole rows than this for each task, the tasks would be uneven.
constexpr int64_t kRowsInTask = 4;

// Handling a pick costs about as much as moving this many bytes.
constexpr int64_t kBytesPerPick = 16;

// The loops for small slabs read whole vectors, and so the gaps between slabs.
// A gap that is shorter than any page is sure to be mapped.
constexpr int64_t kMaxSlabStride = 4096;

// How many small slabs one step of a shuffle should take, or 0 if plain copies
// would be faster. The answer is valid for any positions of the picks within a
// slab.
int64_t ShuffledSlabsPerStep(int64_t picks, int64_t row_bytes,
                             int64_t slab_bytes, int64_t slab_stride) {
  constexpr int64_t kBytes = Shuffle::kBytes;
  const int64_t out_bytes = picks * row_bytes;
  if (out_bytes > kBytes * Shuffle::kMaxVectors) return 0;
  const int64_t rows_in_vector = kBytes % row_bytes == 0 ? kBytes / row_bytes
                                 : row_bytes % kBytes == 0
                                     ? 1
                                     : DivideUp(kBytes - 1, row_bytes) + 1;
  for (int64_t slabs = std::max<int64_t>(1, kBytes / out_bytes); slabs > 0;
       --slabs) {
    // An output vector needs at most enough windows to cover the slabs, and at
    // most one window for each of its rows.
    const int64_t windows =
        std::min({DivideUp((slabs - 1) * slab_stride + slab_bytes, kBytes),
                  slabs * picks, rows_in_vector});
    // A window costs about as much as copying a row.
    if (windows <= Shuffle::kMaxWindows &&
        DivideUp(slabs * out_bytes, kBytes) * windows <= slabs * picks) {
      return slabs;
    }
  }
  return 0;
}

// Each step fills in some fields of the plan, and reads only fields that
// earlier steps have set.
class Planner {
 public:
  Planner(const Addressing& rows, const PickTraits& picks,
          const OutputTraits& out, const Resources& resources)
      : rows_(rows),
        picks_(picks),
        out_(out),
        resources_(resources),
        tuning_(resources.tuning),
        row_bytes_(rows.BytesOf(rows.row.size())),
        out_bytes_(rows.BytesOf(rows.out_elements())) {}

  CopyPlan Plan(bool whole_output) {
    plan_.fills = picks_.mode == IndexMode::kFill;
    if (rows_.kind == ElementKind::kPlain)
      plan_.row = PlanRead(rows_.row, rows_.width, tuning_);
    plan_.sink = ChooseSink(rows_, PiecesInRow(), tuning_);
    if (plan_.row.evenly_spaced) plan_.sink = SinkKind::kManyPieces;
    if (NeedsPairs()) plan_.sink = SinkKind::kPairs;
    plan_.converts = out_.converts;
    plan_.block_rows = tuning_.block_rows;
    if (whole_output && out_.is_contiguous && !out_.converts && !plan_.fills &&
        SuitsAcrossSlabs(rows_, tuning_)) {
      PlanAcrossSlabs();
      return plan_;
    }
    ChoosePrefetches();
    ChooseTasksAndTraversal();
    ChooseStoresAndLoop();
    return plan_;
  }

 private:
  // Whether rows are contiguous in both the data and the output.
  bool HasPlainRows() const {
    return rows_.kind == ElementKind::kPlain && rows_.row.IsLine(rows_.width) &&
           out_.has_contiguous_rows;
  }

  // Whether each line of the output is its rows, end to end and unconverted.
  bool HasDenseLines() const { return out_.gap == 0 && !out_.converts; }

  // The loops that copy rows in order need a call for each line of the output.
  bool NeedsPairs() const {
    constexpr int64_t kFewestRows = 16;
    constexpr int64_t kFewestBytes = 256;
    if (out_.converts) return true;
    if (out_.is_contiguous || rows_.kind != ElementKind::kPlain) return false;
    return !HasPlainRows() || (out_.gap != 0 && row_bytes_ < kMergedRowBytes) ||
           (out_.line_rows < kFewestRows &&
            out_.line_rows * row_bytes_ < kFewestBytes);
  }

  // The most picks that one run of a lookup can take.
  int64_t DirectRun() const {
    return std::min(picks_.direct_run, out_.line_rows);
  }

  int64_t PiecesInRow() const {
    return rows_.row.IsLine(rows_.width)
               ? 1
               : rows_.row.size() / plan_.row.piece_elements;
  }

  void PlanAcrossSlabs() {
    plan_.traversal = Traversal::kAcrossSlabs;
    plan_.tiled_slab_dim = *ContiguousDim(rows_.slabs, rows_.width);
    plan_.row.tiled_dim = 0;
    plan_.tile_slabs = rows_.slabs.SizeFrom(plan_.tiled_slab_dim + 1);
    plan_.group_slabs = SlabsInGroup(rows_, tuning_);
    // Tasks that take lines write the output in order, and each needs a cache
    // line of every column.
    const int64_t lines = rows_.slabs.size() / plan_.tile_slabs;
    const int64_t line_grain = kCacheLine / rows_.width;
    const int64_t row_grain = DivideUp(kGrain, rows_.row.size());
    const int64_t by_lines = lines / line_grain;
    const int64_t by_rows = plan_.tile_slabs * rows_.picks / row_grain;
    plan_.tasks = CountTasks(resources_, 3.0 * static_cast<double>(out_bytes_),
                             std::max(by_lines, by_rows));
    plan_.tasks_take_lines = by_lines >= plan_.tasks;
    plan_.grain = plan_.tasks_take_lines ? line_grain : row_grain;
  }

  void ChoosePrefetches() {
    if (rows_.kind != ElementKind::kPlain || !rows_.row.IsLine(rows_.width))
      return;
    plan_.prefetch_rows = RowsToPrefetch(
        tuning_, rows_.data_bytes, tuning_.prefetch_min_bytes, row_bytes_);
    if (rows_.data_bytes < tuning_.prefetch_min_bytes) return;
    const int64_t table = rows_.table_bytes;
    const bool needs_most_lines =
        rows_.picks_per_table >=
        DivideUp(table, std::max(row_bytes_, kCacheLine));
    rows_come_from_afar_ =
        !needs_most_lines || table >= tuning_.prefetch_min_bytes;
    if (!rows_come_from_afar_ && row_bytes_ < kWideRowBytes) {
      // A table stays in the cache once its lines have been read, so it is
      // enough to fetch them in order.
      if (rows_.table_stride != 0 && table <= tuning_.tile_bytes) {
        plan_.prefetch_table_bytes =
            std::max(rows_.table_stride, tuning_.prefetch_slab_bytes);
      }
      plan_.prefetch_rows = 0;
    }
  }

  // A narrow row that misses the cache costs about half a cache line.
  double Traffic() const {
    const int64_t read =
        rows_come_from_afar_
            ? std::max(TrafficOfRow(rows_.table_bytes, row_bytes_),
                       kCacheLine / 2)
            : row_bytes_;
    return static_cast<double>(rows_.out_rows()) *
           (static_cast<double>(read + row_bytes_) +
            static_cast<double>(PiecesInRow()) * kBytesPerPick);
  }

  void ChooseTasksAndTraversal() {
    plan_.tasks = CountTasks(resources_, Traffic(), rows_.out_elements());
    plan_.grain = kGrain;
    const bool few_rows = rows_.out_rows() < plan_.tasks * kGrain;
    const bool splits_rows =
        plan_.tasks > 1 && rows_.row.size() >= kGrain &&
        (rows_.kind == ElementKind::kPacked
             ? few_rows
             : rows_.out_rows() < plan_.tasks * kRowsInTask);
    if (splits_rows || rows_.table_is_empty) {
      plan_.traversal = Traversal::kPartsOfRows;
    } else {
      if (few_rows && rows_.kind != ElementKind::kPacked) plan_.grain = 1;
      ChooseAmongWholeRows();
      return;
    }
    plan_.prefetch_rows = plan_.prefetch_table_bytes = 0;
  }

  void ChooseAmongWholeRows() {
    const int64_t slabs = rows_.slabs.size();
    if (HasSmallSlabs() && ChooseForSmallSlabs()) {
      plan_.traversal = Traversal::kSmallSlabs;
      plan_.prefetch_rows = plan_.prefetch_table_bytes = 0;
      return;
    }
    if (slabs > 1 && rows_.picks <= tuning_.block_rows) {
      plan_.group_slabs = SlabsInGroup(rows_, tuning_);
      return;
    }
    if (slabs > 1) {
      plan_.tile_slabs = std::clamp<int64_t>(
          tuning_.tile_bytes / std::max<int64_t>(rows_.table_bytes, 1), 1,
          slabs);
    }
    if (const std::optional<LookupForm> form = ChooseLookUp()) {
      plan_.traversal = Traversal::kLookUp;
      plan_.lookup = *form;
      plan_.prefetch_lookup_bytes = tuning_.prefetch_lookup_bytes;
      if (*form == LookupForm::kDense && picks_.direct_is_signed &&
          !plan_.fills && !NeedsPrefetching()) {
        plan_.repairs = picks_.mode;
      }
      if (*form == LookupForm::kRegisters) plan_.prefetch_table_bytes = 0;
      // The loop that prefetches rows takes no bases and no short indices.
      if (*form == LookupForm::kBased || picks_.direct_index_bytes < 4)
        plan_.prefetch_rows = 0;
    } else if (plan_.prefetch_table_bytes != 0) {
      // The next tile is fetched while this one is used.
      plan_.prefetch_table_bytes = std::max(
          plan_.prefetch_table_bytes, plan_.tile_slabs * rows_.table_stride);
    }
  }

  bool HasSmallSlabs() const {
    const auto [slabs, stride] = rows_.slabs.line();
    // With a shorter output for each slab, the loops write past its end.
    const bool suits_output =
        out_.is_contiguous || (out_.gap == 0 && out_.has_even_lines &&
                               out_.line_rows == rows_.picks &&
                               rows_.picks * row_bytes_ >= kCacheLine);
    return plan_.sink == SinkKind::kRows && suits_output &&
           rows_.table_is_contiguous && !plan_.fills &&
           rows_.slabs.rank() == 1 && slabs > 1 &&
           slabs >= tuning_.permute_min_slabs && stride >= rows_.table_bytes &&
           stride <= kMaxSlabStride;
  }

  // Whether a table of this size fits in so few registers that looking up a
  // vector of bytes in them beats copying its rows.
  bool FitsRegisters(int64_t bytes) const {
    return bytes <= kMaxRegisterBytes && row_bytes_ <= kMaxParts &&
           row_bytes_ << LogPartsFor(bytes) <= tuning_.register_parts;
  }

  // Chooses a strategy that holds the slabs in registers. Returns false if none
  // suits.
  bool ChooseForSmallSlabs() {
    const int64_t out_bytes = rows_.picks * row_bytes_;
    const int64_t stride = rows_.slabs.line().stride;
    const int64_t shuffled =
        out_.is_contiguous && rows_.picks <= tuning_.block_rows &&
                stride <= tuning_.permute_max_slab_bytes
            ? ShuffledSlabsPerStep(rows_.picks, row_bytes_, rows_.table_bytes,
                                   stride)
            : 0;
    // Each part of a slab costs about as much as copying a row.
    const bool in_registers =
        FitsRegisters(rows_.table_bytes) &&
        rows_.picks >= 2 << LogPartsFor(rows_.table_bytes);
    if (shuffled != 0 && (!in_registers || out_bytes <= Shuffle::kBytes)) {
      plan_.shuffles = true;
      plan_.group_slabs = shuffled;
    } else if (in_registers) {
      plan_.tile_slabs = std::max<int64_t>(1, tuning_.tile_bytes / stride);
    }
    return shuffled != 0 || in_registers;
  }

  // Laying the table out in planes costs about as much as looking up its bytes.
  bool SuitsPlanes() const {
    return HasPlainRows() && HasDenseLines() &&
           picks_.mode == IndexMode::kError && picks_.direct_index_bytes == 1 &&
           picks_.direct_stride == row_bytes_ && row_bytes_ <= 4 &&
           IsLaneWidth(row_bytes_) &&
           FitsRegisters(rows_.table_bytes / row_bytes_) &&
           plan_.tile_slabs == 1 &&
           DirectRun() >= tuning_.lookup_min_picks + 2 * rows_.table_bytes;
  }

  // Whether a loop that cannot prefetch rows would wait too long for them. With
  // rows wider than 8 bytes the core keeps fewer loads in flight.
  bool NeedsPrefetching() const {
    return plan_.prefetch_rows != 0 &&
           (row_bytes_ > 8 || rows_.data_bytes >= tuning_.lookup_max_bytes);
  }

  // A block of offsets adds much to the cost of plain rows, unless several
  // slabs share it.
  std::optional<LookupForm> ChooseLookUp() const {
    if (SuitsPlanes()) return LookupForm::kRegisters;
    if (!HasPlainRows() || picks_.direct_index_bytes == 0 ||
        std::min(rows_.picks, out_.line_rows) < tuning_.lookup_min_picks ||
        plan_.tile_slabs >= tuning_.shared_block_slabs) {
      return std::nullopt;
    }
    const bool suits_narrow =
        HasDenseLines() &&
        std::count(std::begin(kNarrowLookupBytes), std::end(kNarrowLookupBytes),
                   row_bytes_) != 0;
    const bool has_wide_indices = picks_.direct_index_bytes >= 4;
    if (picks_.direct_run < tuning_.lookup_min_picks) {
      if (suits_narrow && has_wide_indices && !picks_.direct_by_runs &&
          !NeedsPrefetching()) {
        return LookupForm::kBased;
      }
    } else if (suits_narrow && picks_.direct_stride == row_bytes_) {
      return LookupForm::kDense;
    } else if (has_wide_indices && plan_.prefetch_table_bytes == 0) {
      return LookupForm::kRows;
    }
    return std::nullopt;
  }

  // See Tuning::stream_min_bytes.
  int64_t Footprint() const {
    const int64_t index_bytes =
        std::min(rows_.picks, out_bytes_ / 2) * picks_.direct_index_bytes;
    return out_bytes_ +
           GapBytesFetched(rows_.out_rows(), row_bytes_, out_.gap) +
           std::min(out_bytes_, rows_.data_bytes) + index_bytes;
  }

  // A strided output is streamed only if most of its cache lines are whole.
  // Rows with gaps cannot be staged, but wide rows stream at any alignment.
  StoreMode SuitedToOutput(StoreMode stores) const {
    constexpr int64_t kFewestBytes = 1024;
    if (out_.is_contiguous || stores == StoreMode::kPlain) return stores;
    if (out_.gap == 0) {
      return out_.line_rows * row_bytes_ >= kFewestBytes ? stores
                                                         : StoreMode::kPlain;
    }
    return out_.fills_cache_lines || row_bytes_ >= kWideRowBytes
               ? StoreMode::kStreamed
               : StoreMode::kPlain;
  }

  void ChooseStoresAndLoop() {
    if (plan_.sink == SinkKind::kPackedBytes) {
      plan_.row.loop = ChooseRowLoop(tuning_, row_bytes_, StoreMode::kPlain);
    }
    if (rows_.kind != ElementKind::kPlain) return;
    if (plan_.sink == SinkKind::kPairs) {
      plan_.row.loop = ChooseRowLoop(tuning_, row_bytes_, StoreMode::kPlain);
      if (plan_.row.loop == RowLoop::kMemcpy && !out_.converts)
        plan_.prefetch_rows = 0;
      return;
    }
    const int64_t piece_bytes = plan_.row.piece_elements * rows_.width;
    const bool copies_pieces = !plan_.row.line_loop && !plan_.row.tiled_dim &&
                               !plan_.row.evenly_spaced &&
                               !rows_.table_is_empty &&
                               plan_.traversal != Traversal::kSmallSlabs;
    if (plan_.lookup != LookupForm::kRows) {
      if (plan_.lookup != LookupForm::kRegisters) {
        plan_.row.stores =
            ChooseStoreMode(tuning_, Footprint(), StoreShape::kNarrowRows);
      }
    } else if (copies_pieces) {
      plan_.row.stores = ChooseStoreMode(
          tuning_, Footprint(), StoreShapeOfRows(piece_bytes, out_.is_aligned));
    }
    plan_.row.stores = SuitedToOutput(plan_.row.stores);
    plan_.row.loop = ChooseRowLoop(tuning_, piece_bytes, plan_.row.stores);
    if (plan_.row.loop == RowLoop::kMemcpy) plan_.prefetch_rows = 0;
    plan_.merges_rows =
        plan_.traversal == Traversal::kBlocks && tuning_.merge_rows != 0 &&
        plan_.sink == SinkKind::kRows && row_bytes_ < kMergedRowBytes;
  }

  const Addressing& rows_;
  const PickTraits& picks_;
  const OutputTraits& out_;
  const Resources& resources_;
  const Tuning& tuning_;
  const int64_t row_bytes_;
  const int64_t out_bytes_;
  bool rows_come_from_afar_ = false;
  CopyPlan plan_;
};

}  // namespace

SinkKind ChooseSink(const Addressing& rows, int64_t pieces,
                    const Tuning& tuning) {
  if (rows.kind == ElementKind::kString) return SinkKind::kStrings;
  if (rows.kind == ElementKind::kPacked) {
    return rows.row_units() % 8 == 0 ? SinkKind::kPackedBytes
                                     : SinkKind::kPackedBits;
  }
  if (rows.row.IsLine(rows.width)) return SinkKind::kRows;
  return pieces <= tuning.few_pieces ? SinkKind::kFewPieces
                                     : SinkKind::kManyPieces;
}

bool SuitsAcrossSlabs(const Addressing& rows, const Tuning& tuning) {
  if (rows.data_is_contiguous || rows.kind != ElementKind::kPlain ||
      PlanRead(rows.row, rows.width, tuning).piece_elements != 1) {
    return false;
  }
  const std::optional<uint8_t> dim = ContiguousDim(rows.slabs, rows.width);
  if (!dim) return false;
  const int64_t columns =
      rows.slabs.SizeFrom(*dim + 1) * rows.picks * rows.row.size();
  return columns * rows.width >= kTileSideBytes &&
         columns * rows.slabs.dim(*dim).size >= tuning.transpose_min_elements;
}

CopyPlan PlanCopy(const Addressing& rows, const PickTraits& picks,
                  const OutputTraits& out, const Resources& resources,
                  bool whole_output) {
  PLUCK_PRECONDITION(rows.picks > 0);
  return Planner(rows, picks, out, resources).Plan(whole_output);
}

std::string ToString(const CopyPlan& plan) {
  std::string text = NameIn(kTraversalNames, plan.traversal);
  const auto add = [&](bool applies, const auto&... words) {
    if (applies) absl::StrAppend(&text, ", ", words...);
  };
  const bool has_own_loop = plan.traversal == Traversal::kSmallSlabs ||
                            plan.lookup != LookupForm::kRows;
  const bool pairs = plan.sink == SinkKind::kPairs;
  const bool has_row_loop = !has_own_loop && !pairs &&
                            plan.sink != SinkKind::kPackedBits &&
                            plan.sink != SinkKind::kStrings;
  add(plan.traversal == Traversal::kBlocks && plan.group_slabs > 1,
      "slab groups");
  add(plan.traversal == Traversal::kSmallSlabs,
      plan.shuffles ? "shuffle" : "slabs in registers");
  add(plan.converts, "converts");
  add(pairs ? plan.traversal != Traversal::kLookUp
            : plan.sink != SinkKind::kRows && !plan.row.tiled_dim,
      NameIn(kSinkNames, plan.sink));
  add(has_row_loop, ToString(plan.row));
  add(plan.lookup != LookupForm::kRows, NameIn(kLookupFormNames, plan.lookup));
  add(plan.lookup == LookupForm::kDense && !plan.repairs && !plan.fills &&
          plan.prefetch_rows != 0,
      "no repairing loop");
  add(plan.merges_rows, "merge runs");
  add(plan.fills, "fills");
  add(true, NameIn(kStoreModeNames, plan.row.stores));
  add(plan.prefetch_rows != 0, "prefetch ", Counted(plan.prefetch_rows, "row"));
  add(plan.prefetch_table_bytes != 0, "prefetch tables up to ",
      Counted(plan.prefetch_table_bytes, "byte"), " ahead");
  add(true, Counted(plan.tasks, "task"));
  return text;
}

}  // namespace pluck::internal
