#include "pluck/kernels/rows/copy_plan.h"

#include <algorithm>
#include <iterator>

#include "absl/numeric/bits.h"
#include "absl/strings/str_cat.h"
#include "pluck/base/precondition.h"
#include "pluck/kernels/layout/plan_text.h"
#include "pluck/kernels/simd/lookup_loops.h"

namespace pluck::internal {
namespace {

// Tasks start at multiples of this many rows or elements, so that they share no
// byte of a packed output, and no cache line of an aligned one.
constexpr int64_t kGrain = 64;

// Handling a pick costs about as much as moving this many bytes.
constexpr int64_t kBytesPerPick = 16;

int64_t PiecesInRow(const Addressing& rows) {
  return rows.row.IsLine(rows.width)
             ? 1
             : rows.row.size() / PieceElements(rows.row, rows.width);
}

// How many small slabs one step of a shuffle should take, or 0 if plain copies
// would be faster. It holds wherever in the slab the picks turn out to be.
int64_t ShuffledSlabsPerStep(int64_t picks, int64_t row_bytes,
                             int64_t slab_bytes) {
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
    const int64_t windows = std::min(
        {DivideUp(slabs * slab_bytes, kBytes), slabs * picks, rows_in_vector});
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

  CopyPlan Plan() {
    plan_.fills = picks_.fills;
    plan_.decode = PlanDecoding(tuning_, picks_.can_compress_bytes);
    plan_.sink = ChooseSink(rows_, tuning_);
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

  bool SuitsCompress() const {
    return picks_.mask_size != 0 && HasPlainRows() &&
           rows_.data_is_contiguous && rows_.slabs.size() == 1 &&
           row_bytes_ <= 8 &&
           absl::has_single_bit(static_cast<uint64_t>(row_bytes_)) &&
           rows_.picks >= picks_.mask_size / 64 * tuning_.dense_word_bits;
  }

  void PlanCompress() {
    plan_.traversal = Traversal::kCompress;
    plan_.row.stores =
        ChooseStoreMode(tuning_, out_bytes_, StoreShape::kUnalignedVectors);
    plan_.row.loop = ChooseRowLoop(tuning_, row_bytes_, StoreMode::kPlain);
    plan_.costs = {64 * row_bytes_, row_bytes_};
    const int64_t words = DivideUp(picks_.mask_size, 64);
    plan_.tasks = CountTasks(resources_, plan_.costs.Of(words, rows_.picks),
                             DivideUp(words, tuning_.chunk_words));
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
    if (needs_most_lines && rows_.data_is_contiguous &&
        table <= tuning_.tile_bytes && table < rows_.data_bytes &&
        row_bytes_ < kWideRowBytes) {
      plan_.prefetch_table_bytes = std::max(table, tuning_.prefetch_slab_bytes);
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
            static_cast<double>(PiecesInRow(rows_)) * kBytesPerPick);
  }

  void ChooseTasksAndTraversal() {
    plan_.tasks = CountTasks(resources_, Traffic(), rows_.out_elements());
    plan_.grain = kGrain;
    plan_.block_rows = tuning_.block_rows;
    const bool few_rows = rows_.out_rows() < plan_.tasks * kGrain;
    if (rows_.table_is_empty) {
      plan_.traversal = Traversal::kFillOnly;
    } else if (plan_.tasks > 1 && few_rows && rows_.row.size() >= kGrain) {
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
    if (slabs > 1 && rows_.picks <= tuning_.block_rows) {
      const int64_t shuffled =
          SuitsShuffle()
              ? ShuffledSlabsPerStep(rows_.picks, row_bytes_, rows_.table_bytes)
              : 0;
      if (shuffled != 0) {
        plan_.traversal = Traversal::kShuffle;
        plan_.group_slabs = shuffled;
        plan_.prefetch_rows = plan_.prefetch_table_bytes = 0;
      } else {
        plan_.traversal = Traversal::kSlabGroups;
        plan_.group_slabs = std::min(tuning_.block_rows / rows_.picks,
                                     OffsetPattern::kCapacity);
      }
      return;
    }
    if (slabs > 1) {
      plan_.tile_slabs = std::clamp<int64_t>(
          tuning_.tile_bytes / std::max<int64_t>(rows_.table_bytes, 1), 1,
          slabs);
    }
    if (SuitsLookUp()) {
      plan_.traversal = Traversal::kLookUp;
      plan_.sorted = plan_.prefetch_rows != 0;
      plan_.prefetch_rows = 0;
      plan_.prefetch_lookup_bytes = tuning_.prefetch_lookup_bytes;
    } else if (plan_.prefetch_table_bytes != 0) {
      // The next tile is fetched while this one is used.
      plan_.prefetch_table_bytes = std::max(
          plan_.prefetch_table_bytes, plan_.tile_slabs * rows_.table_bytes);
    }
  }

  bool SuitsShuffle() const {
    return HasPlainRows() && rows_.data_is_contiguous && !picks_.fills &&
           rows_.slabs.size() >= tuning_.permute_min_slabs &&
           rows_.table_bytes <= tuning_.permute_max_slab_bytes;
  }

  // A block of offsets adds a third to the cost of narrow rows, unless several
  // slabs share it or it lets their rows be prefetched.
  bool SuitsLookUp() const {
    return HasPlainRows() && picks_.direct_run >= tuning_.lookup_min_picks &&
           picks_.direct_stride == row_bytes_ &&
           std::count(std::begin(kLookupRowBytes), std::end(kLookupRowBytes),
                      row_bytes_) != 0 &&
           plan_.tile_slabs == 1 &&
           (plan_.prefetch_rows == 0 || picks_.sorted) &&
           !SuitsHardwareGather();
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
    const int64_t piece_bytes =
        PieceElements(rows_.row, rows_.width) * rows_.width;
    StoreMode stores = StoreMode::kPlain;
    if (plan_.traversal == Traversal::kLookUp) {
      stores = ChooseStoreMode(tuning_, out_bytes_, StoreShape::kNarrowRows);
    } else if (plan_.traversal != Traversal::kShuffle &&
               plan_.traversal != Traversal::kFillOnly) {
      stores = ChooseStoreMode(
          tuning_, out_bytes_,
          StoreShapeOfRows(piece_bytes, alignment_.out >= kStreamBytes));
    }
    plan_.row = PlanRead(rows_.row, rows_.width, tuning_, stores);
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

SinkKind ChooseSink(const Addressing& rows, const Tuning& tuning) {
  if (rows.kind == ElementKind::kString) return SinkKind::kStrings;
  if (rows.kind == ElementKind::kPacked) {
    return rows.row_units() % 8 == 0 ? SinkKind::kPackedBytes
                                     : SinkKind::kPackedBits;
  }
  const int64_t pieces = PiecesInRow(rows);
  if (pieces == 1) return SinkKind::kRows;
  return pieces <= tuning.few_pieces ? SinkKind::kFewPieces
                                     : SinkKind::kManyPieces;
}

CopyPlan PlanCopy(const Addressing& rows, const PickTraits& picks,
                  const Alignment& alignment, const Resources& resources) {
  PLUCK_PRECONDITION(rows.picks > 0);
  return Planner(rows, picks, alignment, resources).Plan();
}

std::string ToString(const CopyPlan& plan) {
  std::string text = NameIn(kTraversalNames, plan.traversal);
  const auto add = [&](bool applies, const auto&... words) {
    if (applies) absl::StrAppend(&text, ", ", words...);
  };
  const bool has_row_loop = plan.sink != SinkKind::kPackedBits &&
                            plan.sink != SinkKind::kStrings &&
                            plan.traversal != Traversal::kFillOnly &&
                            plan.traversal != Traversal::kTiny;
  add(plan.sink != SinkKind::kRows, NameIn(kSinkNames, plan.sink));
  add(has_row_loop, NameIn(kRowLoopNames, plan.row.loop));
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
