#include "pluck/kernels/internal/gather/copy_plan.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "absl/strings/str_cat.h"
#include "pluck/base/precondition.h"
#include "pluck/kernels/internal/layout/plan_text.h"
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
// would be faster. It holds wherever in the slab the picks turn out to be.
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
    // A vector needs no more windows than cover the slabs, or than it has rows.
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

// Each step fills in some fields of the plan, and reads only those before it.
class Planner {
 public:
  Planner(const Addressing& rows, const PickTraits& picks,
          const Alignment& alignment, const Resources& resources)
      : rows_(rows),
        picks_(picks),
        alignment_(alignment),
        resources_(resources),
        tuning_(resources.tuning),
        row_bytes_(rows.BytesOf(rows.row.size())),
        out_bytes_(rows.BytesOf(rows.out_elements())) {}

  CopyPlan Plan(bool whole_output) {
    plan_.fills = picks_.mode == IndexMode::kFill;
    plan_.decode = PlanDecoding(tuning_, picks_.compression);
    if (rows_.kind == ElementKind::kPlain)
      plan_.row = PlanRead(rows_.row, rows_.width, tuning_);
    plan_.sink = ChooseSink(rows_, PiecesInRow(), tuning_);
    if (plan_.row.evenly_spaced) plan_.sink = SinkKind::kManyPieces;
    plan_.block_rows = tuning_.block_rows;
    if (whole_output && SuitsAcrossSlabs()) {
      PlanAcrossSlabs();
      return plan_;
    }
    if (SuitsCompress()) {
      PlanCompress();
      return plan_;
    }
    ChoosePrefetches();
    ChooseTasksAndTraversal();
    ChooseStoresAndLoop();
    return plan_;
  }

 private:
  bool HasPlainRows() const { return plan_.sink == SinkKind::kRows; }

  int64_t PiecesInRow() const {
    return rows_.row.IsLine(rows_.width)
               ? 1
               : rows_.row.size() / plan_.row.piece_elements;
  }

  bool SuitsAcrossSlabs() const {
    if (rows_.data_is_contiguous || rows_.kind != ElementKind::kPlain ||
        plan_.fills || plan_.row.piece_elements != 1) {
      return false;
    }
    const std::optional<uint8_t> dim = ContiguousDim(rows_.slabs, rows_.width);
    if (!dim) return false;
    const int64_t columns =
        rows_.slabs.SizeFrom(*dim + 1) * rows_.picks * rows_.row.size();
    return columns * rows_.width >= kTileSideBytes &&
           columns * rows_.slabs.dim(*dim).size >=
               tuning_.transpose_min_elements;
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

  bool SuitsCompress() const {
    if (picks_.candidates == nullptr || !HasPlainRows() ||
        (!IsLaneWidth(row_bytes_) && row_bytes_ != 16)) {
      return false;
    }
    // Slabs can share the offsets of a sparse or short mask instead.
    if (rows_.slabs.size() > 1 && (rows_.picks <= tuning_.block_rows / 2 ||
                                   4 * rows_.picks < picks_.mask_size)) {
      return false;
    }
    // Where each row is fetched by itself in any case, fetching them all pays
    // only if most are kept, or if short lines make it slow to find each hit.
    const StridedLayout& candidates = *picks_.candidates;
    const ReadPlan read = PlanRead(candidates, row_bytes_, tuning_);
    const bool fetched_singly =
        candidates.line().size >= 64 &&
        (read.is_scalar() || (read.line_loop && row_bytes_ == 8));
    const int64_t least =
        std::max<int64_t>(tuning_.dense_word_bits, fetched_singly ? 32 : 0);
    return rows_.picks >= picks_.mask_size / 64 * least;
  }

  void PlanCompress() {
    plan_.traversal = Traversal::kCompress;
    if (!picks_.candidates->IsLine(row_bytes_)) {
      plan_.candidates = PlanRead(*picks_.candidates, row_bytes_, tuning_);
    }
    plan_.row.stores =
        ChooseStoreMode(tuning_, out_bytes_, StoreShape::kNarrowRows);
    plan_.costs = {64 * (row_bytes_ + (plan_.candidates ? 4 : 1)), row_bytes_};
    const int64_t slabs = rows_.slabs.size();
    const int64_t words = DivideUp(picks_.mask_size, 64);
    plan_.tasks =
        CountTasks(resources_, plan_.costs.Of(slabs * words, rows_.out_rows()),
                   slabs * DivideUp(words, tuning_.chunk_words));
  }

  void ChoosePrefetches() {
    if (!HasPlainRows() || rows_.data_bytes < tuning_.prefetch_min_bytes)
      return;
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
    } else if (row_bytes_ <= tuning_.prefetch_max_row_bytes) {
      plan_.prefetch_rows = std::min(
          tuning_.prefetch_rows, DivideUp(tuning_.prefetch_bytes, row_bytes_));
    }
  }

  // A narrow row that comes from afar costs about half a cache line.
  double Traffic() const {
    const int64_t read = rows_come_from_afar_
                             ? std::max(row_bytes_, kCacheLine / 2)
                             : row_bytes_;
    return static_cast<double>(rows_.out_rows()) *
           (static_cast<double>(read + row_bytes_) +
            static_cast<double>(PiecesInRow()) * kBytesPerPick);
  }

  void ChooseTasksAndTraversal() {
    plan_.tasks = CountTasks(resources_, Traffic(), rows_.out_elements());
    plan_.grain = kGrain;
    const bool few_rows = rows_.out_rows() < plan_.tasks * kGrain;
    if (rows_.table_is_empty) {
      plan_.traversal = Traversal::kFillOnly;
    } else if (plan_.tasks > 1 && rows_.row.size() >= kGrain &&
               (rows_.kind == ElementKind::kPacked
                    ? few_rows
                    : rows_.out_rows() < plan_.tasks * kRowsInTask)) {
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
      plan_.prefetch_rows = plan_.prefetch_table_bytes = 0;
      return;
    }
    if (slabs > 1 && rows_.picks <= tuning_.block_rows) {
      plan_.traversal = Traversal::kSlabGroups;
      plan_.group_slabs = SlabsInGroup(rows_, tuning_);
      return;
    }
    if (slabs > 1) {
      plan_.tile_slabs = std::clamp<int64_t>(
          tuning_.tile_bytes / std::max<int64_t>(rows_.table_bytes, 1), 1,
          slabs);
    }
    if (SuitsPlanes()) {
      plan_.traversal = Traversal::kPlanes;
      plan_.prefetch_rows = plan_.prefetch_table_bytes = 0;
    } else if (const std::optional<LookupForm> form = ChooseLookUp()) {
      plan_.traversal = Traversal::kLookUp;
      plan_.lookup = *form;
      plan_.sorted = NeedsPrefetching();
      plan_.prefetch_rows = 0;
      plan_.prefetch_lookup_bytes = tuning_.prefetch_lookup_bytes;
    } else if (plan_.prefetch_table_bytes != 0) {
      // The next tile is fetched while this one is used.
      plan_.prefetch_table_bytes = std::max(
          plan_.prefetch_table_bytes, plan_.tile_slabs * rows_.table_stride);
    }
  }

  bool HasSmallSlabs() const {
    const auto [slabs, stride] = rows_.slabs.line();
    return HasPlainRows() && rows_.table_is_contiguous && !plan_.fills &&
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

  // Returns whether a strategy in registers suits.
  bool ChooseForSmallSlabs() {
    const int64_t out_bytes = rows_.picks * row_bytes_;
    const int64_t stride = rows_.slabs.line().stride;
    const int64_t shuffled =
        rows_.picks <= tuning_.block_rows &&
                stride <= tuning_.permute_max_slab_bytes
            ? ShuffledSlabsPerStep(rows_.picks, row_bytes_, rows_.table_bytes,
                                   stride)
            : 0;
    // Each part of a slab costs about as much as copying a row.
    const bool in_registers =
        FitsRegisters(rows_.table_bytes) &&
        rows_.picks >= 2 << LogPartsFor(rows_.table_bytes);
    if (shuffled != 0 && (!in_registers || out_bytes <= Shuffle::kBytes)) {
      plan_.traversal = Traversal::kShuffle;
      plan_.group_slabs = shuffled;
    } else if (in_registers) {
      plan_.traversal = Traversal::kRegisters;
      plan_.tile_slabs = std::max<int64_t>(1, tuning_.tile_bytes / stride);
    }
    return shuffled != 0 || in_registers;
  }

  // Laying the table out in planes costs about as much as looking up its bytes.
  bool SuitsPlanes() const {
    return HasPlainRows() && picks_.mode == IndexMode::kError &&
           picks_.direct_index_bytes == 1 &&
           picks_.direct_stride == row_bytes_ && row_bytes_ <= 4 &&
           IsLaneWidth(row_bytes_) &&
           FitsRegisters(rows_.table_bytes / row_bytes_) &&
           plan_.tile_slabs == 1 &&
           picks_.direct_run >=
               tuning_.lookup_min_picks + 2 * rows_.table_bytes;
  }

  // Whether rows would come too late without it. Wider rows than a lane leave
  // the core fewer loads in flight.
  bool NeedsPrefetching() const {
    return plan_.prefetch_rows != 0 &&
           (row_bytes_ > 8 || rows_.data_bytes >= tuning_.lookup_max_bytes);
  }

  // A block of offsets doubles the cost of narrow rows, unless several slabs
  // share it or it lets their rows be prefetched.
  std::optional<LookupForm> ChooseLookUp() const {
    if (!HasPlainRows() || picks_.direct_index_bytes == 0 ||
        rows_.picks < tuning_.lookup_min_picks ||
        plan_.tile_slabs >= tuning_.shared_block_slabs ||
        (NeedsPrefetching() && !picks_.sorted) || SuitsHardwareGather()) {
      return std::nullopt;
    }
    const bool has_long_runs = picks_.direct_run >= tuning_.lookup_min_picks;
    if (picks_.mode != IndexMode::kError) {
      if (plan_.fills || !has_long_runs || picks_.direct_stride != row_bytes_ ||
          !IsLaneWidth(row_bytes_) || picks_.direct_index_bytes < 4 ||
          !picks_.direct_is_signed || plan_.tile_slabs > 2) {
        return std::nullopt;
      }
      return picks_.mode == IndexMode::kClip ? LookupForm::kClipped
                                             : LookupForm::kWrapped;
    }
    if (std::count(std::begin(kLookupRowBytes), std::end(kLookupRowBytes),
                   row_bytes_) == 0)
      return std::nullopt;
    if (has_long_runs && picks_.direct_stride == row_bytes_)
      return LookupForm::kDense;
    if (picks_.direct_index_bytes < 4 ||
        (!has_long_runs && picks_.direct_by_runs))
      return std::nullopt;
    return has_long_runs ? LookupForm::kStrided : LookupForm::kBased;
  }

  bool SuitsHardwareGather() const {
    return tuning_.hardware_gather != 0 && HasPlainRows() &&
           (row_bytes_ == 4 || row_bytes_ == 8) && rows_.data_is_contiguous &&
           rows_.data_bytes < (int64_t{1} << 31) &&
           alignment_.data >= row_bytes_ && plan_.prefetch_rows == 0;
  }

  void ChooseStoresAndLoop() {
    if (plan_.sink == SinkKind::kPackedBytes) {
      plan_.row.loop = ChooseRowLoop(tuning_, row_bytes_, StoreMode::kPlain);
    }
    if (rows_.kind != ElementKind::kPlain) return;
    const int64_t piece_bytes = plan_.row.piece_elements * rows_.width;
    const bool copies_pieces = !plan_.row.line_loop && !plan_.row.tiled_dim &&
                               !plan_.row.evenly_spaced &&
                               (plan_.traversal == Traversal::kBlocks ||
                                plan_.traversal == Traversal::kSlabGroups ||
                                plan_.traversal == Traversal::kPartsOfRows);
    if (plan_.traversal == Traversal::kLookUp) {
      plan_.row.stores =
          ChooseStoreMode(tuning_, out_bytes_, StoreShape::kNarrowRows);
    } else if (copies_pieces) {
      plan_.row.stores = ChooseStoreMode(
          tuning_, out_bytes_,
          StoreShapeOfRows(piece_bytes, alignment_.out >= kStreamBytes));
    }
    plan_.row.loop = ChooseRowLoop(tuning_, piece_bytes, plan_.row.stores);
    if (plan_.row.loop == RowLoop::kMemcpy) plan_.prefetch_rows = 0;
    if (plan_.traversal != Traversal::kBlocks &&
        plan_.traversal != Traversal::kSlabGroups) {
      return;
    }
    if (SuitsHardwareGather()) {
      plan_.row.loop = row_bytes_ == 4 ? RowLoop::kGather4 : RowLoop::kGather8;
    } else {
      plan_.merges_rows = tuning_.merge_rows != 0 && HasPlainRows() &&
                          row_bytes_ < kMergedRowBytes;
    }
  }

  const Addressing& rows_;
  const PickTraits& picks_;
  const Alignment& alignment_;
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

int64_t SlabsInGroup(const Addressing& rows, const Tuning& tuning) {
  // Each group costs a call, and each offset in the list a few instructions.
  // Their sum is least near this many rows, which matters to a small output.
  const auto best =
      static_cast<int64_t>(6 * std::sqrt(static_cast<double>(rows.out_rows())));
  return std::clamp<int64_t>(std::min(tuning.block_rows, best) / rows.picks, 1,
                             OffsetPattern::kCapacity);
}

CopyPlan PlanCopy(const Addressing& rows, const PickTraits& picks,
                  const Alignment& alignment, const Resources& resources,
                  bool whole_output) {
  PLUCK_PRECONDITION(rows.picks > 0);
  return Planner(rows, picks, alignment, resources).Plan(whole_output);
}

std::string ToString(const CopyPlan& plan) {
  std::string text = NameIn(kTraversalNames, plan.traversal);
  const auto add = [&](bool applies, const auto&... words) {
    if (applies) absl::StrAppend(&text, ", ", words...);
  };
  const bool has_own_loop = plan.traversal >= Traversal::kTiny ||
                            plan.traversal == Traversal::kFillOnly;
  const bool has_row_loop = !has_own_loop &&
                            plan.sink != SinkKind::kPackedBits &&
                            plan.sink != SinkKind::kStrings;
  add(plan.sink != SinkKind::kRows && !plan.row.tiled_dim,
      NameIn(kSinkNames, plan.sink));
  add(has_row_loop, ToString(plan.row));
  add(plan.traversal == Traversal::kLookUp,
      NameIn(kLookupFormNames, plan.lookup));
  if (plan.candidates) add(true, "copies of ", ToString(*plan.candidates));
  add(plan.sorted, "sorted indices");
  add(plan.merges_rows, "merge runs");
  add(plan.fills, "fills");
  add(true, NameIn(kStoreModeNames, plan.row.stores));
  add(plan.prefetch_rows != 0, "prefetch ", Counted(plan.prefetch_rows, "row"));
  add(plan.prefetch_table_bytes != 0, "prefetch tables");
  add(true, Counted(plan.tasks, "task"));
  return text;
}

}  // namespace pluck::internal
