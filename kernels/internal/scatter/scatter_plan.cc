#include "pluck/kernels/internal/scatter/scatter_plan.h"

#include <algorithm>
#include <cstdlib>

#include "absl/numeric/bits.h"
#include "absl/strings/str_cat.h"
#include "pluck/kernels/internal/layout/piece_pairs.h"
#include "pluck/kernels/internal/layout/plan_text.h"
#include "pluck/kernels/internal/layout/stack_array.h"
#include "pluck/kernels/internal/picks/row_prefetch.h"

namespace pluck::internal {
namespace {

// Handling a pick costs about as much as moving this many bytes.
constexpr double kBytesPerPick = 16;

// These are log2 of a stripe's bytes. A stripe is normally a page, so that a
// bucket needs few entries of the TLB. A small destination gets shorter
// stripes, so that it still has many. Tasks that shared a cache line would wait
// for each other.
constexpr int kLongestStripe = 12;
constexpr int kShortestStripe = 6;

// Each step fills in some fields of the plan, and reads only fields that
// earlier steps have set.
class Planner {
 public:
  Planner(const Addressing& rows, const RowLayout& updates,
          const ScatterTraits& traits, const Resources& resources)
      : rows_(rows),
        updates_(updates),
        traits_(traits),
        resources_(resources),
        tuning_(resources.tuning),
        row_bytes_(rows.BytesOf(rows.row.size())) {}

  ScatterPlan Plan(const Arithmetic& arithmetic) {
    plan_.arithmetic = arithmetic;
    plan_.converts = traits_.converts;
    plan_.picks_updates = traits_.source_bytes != 0;
    plan_.has_weights = traits_.has_weights;
    ChooseRead();
    if (SuitsExpand()) {
      PlanExpand();
      return plan_;
    }
    ChooseOwnership();
    ChooseLoop();
    ChooseOrder();
    plan_.direct = SuitsDirect();
    return plan_;
  }

 private:
  // In a transposed tensor it is the columns that are contiguous.
  static bool IsTransposed(int64_t row_stride, const StridedLayout& row) {
    return row_stride != 0 &&
           std::abs(row_stride) < std::abs(row.line().stride);
  }

  int64_t PieceElements() const {
    return PiecePairs::ElementsInPiece({rows_.row, rows_.width},
                                       {updates_.row, updates_.width});
  }

  void ChooseRead() {
    if (rows_.kind != ElementKind::kPlain) {
      plan_.read = UpdateRead::kElements;
      return;
    }
    if (updates_.has_contiguous_rows() && rows_.row.IsLine(rows_.width)) return;
    plan_.by_columns =
        IsTransposed(updates_.rows.line().stride, updates_.row) ||
        std::abs(rows_.row.line().stride) >= kCacheLine + rows_.width;
    // Staging joins the updates into pieces as long as the destination's. With
    // picked updates, the stack has room only if that piece is the whole row.
    const auto [size, stride] = rows_.row.line();
    const bool stages =
        stride == rows_.width && size > PiecePairs::kFewPieces &&
        PieceElements() < size && PieceElements() * rows_.width < kCacheLine &&
        !plan_.by_columns && !plan_.has_weights &&
        (!plan_.picks_updates || size == rows_.row.size()) &&
        rows_.out_elements() > kTinyElements;
    plan_.read = stages ? UpdateRead::kStaged : UpdateRead::kPieces;
  }

  // The cost of expanding grows with the bytes of the destination, and the cost
  // of picking rows grows with the hits.
  bool SuitsExpand() const {
    return traits_.mask_size >= 64 && plan_.read == UpdateRead::kRows &&
           traits_.has_dense_rows && !traits_.converts &&
           IsLaneWidth(row_bytes_) &&
           4 * rows_.picks >=
               traits_.mask_size / 64 * tuning_.expand_word_bits * row_bytes_;
  }

  void PlanExpand() {
    plan_.ownership = Ownership::kWords;
    plan_.order.tasks = CountTasks(
        resources_,
        static_cast<double>(2 * rows_.data_bytes + rows_.picks * row_bytes_),
        DivideUp(traits_.mask_size, 64 * tuning_.chunk_words));
  }

  // A narrow row of a table beyond the cache costs a cache line.
  double Traffic() const {
    const bool is_far = std::max(rows_.table_bytes, traits_.source_bytes) >=
                        tuning_.scatter_split_bytes;
    const int64_t touched =
        is_far ? std::max(row_bytes_, kCacheLine) : row_bytes_;
    return static_cast<double>(rows_.out_rows()) *
           (static_cast<double>(touched + row_bytes_) + kBytesPerPick);
  }

  void ChooseOwnership() {
    VisitOrder& order = plan_.order;
    // Packed elements get one task, because tasks must not share a byte.
    if (rows_.kind == ElementKind::kPacked) return;
    const int64_t wanted =
        CountTasks(resources_, Traffic(), rows_.out_elements());
    if (wanted == 1) return;
    const int64_t threads = std::min(wanted, resources_.threads());

    const int64_t grain = traits_.mask_size != 0 ? 1 : rows_.picks_per_table;
    const int64_t ranges = rows_.out_rows() / grain;
    const int64_t columns =
        std::min(threads, row_bytes_ / tuning_.scatter_column_bytes);
    // With several ranges for each thread, an uneven split matters little.
    const bool ranges_suffice = ranges >= 2 * threads || ranges == threads;
    // Owning whole rows is faster than owning columns, which breaks up
    // sequential memory access.
    const int64_t stripes = std::min(
        rows_.table_bytes / std::max(row_bytes_, kCacheLine), rows_.picks);
    const int64_t busy = std::min(threads, stripes / 2);
    if (!ranges_suffice && busy >= std::max(columns, ThreadsToRepaySorting()) &&
        CanPartition()) {
      PlanPartition(threads);
    } else if (ranges > 1 && ranges >= columns) {
      order.tasks = std::min(wanted, ranges);
      order.grain = grain;
    } else if (columns > 1) {
      OwnColumns(columns);
    }
  }

  // Sorting an update costs about as much as applying three narrow ones that
  // the cache holds. Then each row of updates is fetched out of order, unless
  // it is so narrow that the sort carries it, or is picked anyway. The more
  // that an update costs in any case, the fewer threads repay all that.
  int64_t ThreadsToRepaySorting() const {
    constexpr int64_t kLongRowBytes = 2048;
    const int64_t reach = std::max(rows_.table_bytes, traits_.source_bytes);
    const auto is_beyond = [&](int64_t times) {
      return reach / times >= tuning_.scatter_split_bytes;
    };
    if (plan_.picks_updates)
      return is_beyond(row_bytes_ >= kCacheLine ? 8 : 32) ? 2
             : is_beyond(1)                               ? 4
                                                          : 8;
    if (row_bytes_ >= 8 * kCacheLine)
      return is_beyond(row_bytes_ >= kLongRowBytes ? 2 : 8) ? 2 : 4;
    return is_beyond(1) || row_bytes_ >= 2 * kCacheLine ? 6 : 8;
  }

  // The low bits that are zero in every row's offset.
  int KeyShift() const {
    return absl::countr_zero(static_cast<uint64_t>(
        traits_.stride_bits != 0 ? traits_.stride_bits : row_bytes_));
  }

  // A partition's key must fit in 32 bits.
  bool CanPartition() const {
    return traits_.may_partition && rows_.slabs.size() == 1 &&
           rows_.picks <= INT32_MAX &&
           std::max(rows_.data_bytes, traits_.highest - traits_.lowest) >>
               KeyShift() <= UINT32_MAX;
  }

  void OwnColumns(int64_t tasks) {
    plan_.ownership = Ownership::kColumns;
    plan_.order.tasks = tasks;
    plan_.order.grain = DivideUp(kCacheLine, rows_.width);
  }

  // With several buckets for each thread, a popular bucket can have a thread to
  // itself.
  void PlanPartition(int64_t threads) {
    plan_.ownership = Ownership::kPartition;
    plan_.order.tasks = threads;
    plan_.stripes.buckets = std::clamp<int64_t>(4 * threads, 32, kMaxBuckets);
    plan_.stripes.key_origin = traits_.lowest;
    plan_.stripes.key_shift = KeyShift();
    const int64_t stripe = rows_.data_bytes / (64 * plan_.stripes.buckets);
    plan_.stripes.shift = std::clamp(
        static_cast<int>(absl::bit_width(static_cast<uint64_t>(stripe))),
        kShortestStripe, kLongestStripe);
  }

  void ChooseLoop() {
    if (plan_.read == UpdateRead::kElements) return;
    const int64_t piece = rows_.width * (plan_.read == UpdateRead::kPieces
                                             ? PieceElements()
                                             : rows_.row.line().size);
    const bool assigns = plan_.arithmetic.combine == Combine::kAssign;
    const bool whole_pieces = plan_.ownership != Ownership::kColumns &&
                              plan_.read != UpdateRead::kStaged;
    if (assigns && whole_pieces) plan_.arithmetic = Assigning(piece);
    plan_.loop = assigns && !plan_.converts &&
                         piece >= std::max(tuning_.memcpy_min_bytes, kCacheLine)
                     ? UpdateLoop::kMemcpy
                     : ChooseUpdateLoop(plan_.arithmetic, piece);
    // A small table that is densely updated stays in the cache once it has been
    // read.
    const bool is_dense = rows_.picks_per_table >=
                          rows_.table_bytes / std::max(row_bytes_, kCacheLine);
    int64_t reach = is_dense ? rows_.table_bytes : rows_.data_bytes;
    // Updates that are picked or sorted are not read in order either.
    reach = std::max(reach, traits_.source_bytes);
    // The core itself overlaps the loads of narrow picked rows, if a cache has
    // them.
    if (plan_.picks_updates && row_bytes_ <= kShortVectorBytes) reach /= 8;
    if (plan_.ownership == Ownership::kPartition)
      reach = IsLaneWidth(row_bytes_) && !plan_.picks_updates
                  ? reach / plan_.stripes.buckets
                  : INT64_MAX;
    if (plan_.loop != UpdateLoop::kMemcpy) {
      plan_.prefetch_rows = RowsToPrefetch(
          tuning_, reach, tuning_.scatter_prefetch_bytes, row_bytes_);
    }
  }

  void ChooseOrder() {
    VisitOrder& order = plan_.order;
    order.fills = traits_.drops;
    order.block_rows = tuning_.block_rows;
    // The block shares the stack with the stage, and with the lists of weights
    // and picked updates.
    const bool stages = plan_.read == UpdateRead::kStaged;
    const bool has_extras = plan_.picks_updates || plan_.has_weights;
    if (stages || has_extras)
      order.block_rows =
          std::min(order.block_rows, kMaxBlockRows / (stages ? 4 : 2));
    const int64_t slabs = rows_.slabs.size();
    if (slabs == 1) return;
    // A packed table may be less than a byte.
    order.tile_slabs = std::clamp<int64_t>(
        tuning_.tile_bytes / std::max<int64_t>(rows_.table_bytes, 1), 1, slabs);
    // Dropping picks from a whole group takes lists that do not fit beside the
    // stage.
    if (rows_.picks > order.block_rows || has_extras ||
        (stages && traits_.drops))
      return;
    order.group_slabs = SlabsInGroup(rows_, tuning_);
  }

  // Picks that fit in one block stay off the direct loop: a block is resolved
  // only once, and so needs no separate pass to check the indices.
  bool SuitsDirect() const {
    if (plan_.ownership != Ownership::kRanges ||
        plan_.read != UpdateRead::kRows ||
        rows_.picks <= plan_.order.block_rows)
      return false;
    if (plan_.picks_updates)
      return traits_.direct_run != 0 && rows_.slabs.size() == 1;
    return HasDirectLoop(plan_.arithmetic, row_bytes_,
                         traits_.has_dense_rows) &&
           updates_.gap() == 0 &&
           rows_.slabs.size() < tuning_.shared_block_slabs &&
           std::min(traits_.direct_run, updates_.rows.line().size) >=
               tuning_.lookup_min_picks;
  }

  const Addressing& rows_;
  const RowLayout& updates_;
  const ScatterTraits& traits_;
  const Resources& resources_;
  const Tuning& tuning_;
  const int64_t row_bytes_;
  ScatterPlan plan_;
};

}  // namespace

ScatterTraits TraitsOf(const TensorView& destination,
                       const RowLayout& updates) {
  ScatterTraits traits;
  traits.converts = destination.type() != updates.type;
  const auto strides = destination.byte_strides();
  for (size_t i = 0; i < strides.size(); ++i) {
    (strides[i] < 0 ? traits.lowest : traits.highest) +=
        (destination.shape()[i] - 1) * strides[i];
    traits.stride_bits |= strides[i];
  }
  return traits;
}

ScatterPlan PlanScatter(const Addressing& rows, const RowLayout& updates,
                        const Arithmetic& arithmetic,
                        const ScatterTraits& traits,
                        const Resources& resources) {
  return Planner(rows, updates, traits, resources).Plan(arithmetic);
}

std::string ToString(const ScatterPlan& plan) {
  std::string text = NameIn(kOwnershipNames, plan.ownership);
  const auto add = [&](bool applies, const auto&... words) {
    if (applies) absl::StrAppend(&text, ", ", words...);
  };
  const bool has_rows = plan.ownership != Ownership::kWords;
  add(has_rows, plan.direct                  ? "direct"
                : plan.order.group_slabs > 1 ? "slab groups"
                                             : "blocks");
  add(has_rows, NameIn(kUpdateReadNames, plan.read));
  add(has_rows && plan.read != UpdateRead::kElements,
      plan.converts ? "converts" : NameIn(kUpdateLoopNames, plan.loop));
  add(plan.picks_updates, "picked updates");
  add(plan.has_weights, "weights");
  add(plan.order.fills, "drops");
  add(plan.prefetch_rows != 0, "prefetch ", Counted(plan.prefetch_rows, "row"));
  add(true, Counted(plan.order.tasks, "task"));
  return text;
}

}  // namespace pluck::internal
