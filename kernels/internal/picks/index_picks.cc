#include "pluck/kernels/internal/picks/index_picks.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <type_traits>
#include <vector>

#include "absl/numeric/bits.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pluck/base/precondition.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/picks/first_bad_index.h"
#include "pluck/kernels/internal/picks/repair_index.h"

namespace pluck::internal {
namespace {

// Strided or misaligned indices are copied this many at a time. Each copy of
// single indices then starts at a word of Block::fills.
constexpr int64_t kCopiedValues = 512;
static_assert(kCopiedValues % 64 == 0 && kCopiedValues >= kMaxRank);

// A padding index may be outside the axis, so it must not stop the loop.
Outside LoopFor(IndexMode mode, bool has_padding) {
  switch (mode) {
    case IndexMode::kClip:
      return Outside::kClip;
    case IndexMode::kWrap:
      return Outside::kWrap;
    case IndexMode::kFill:
      return Outside::kMark;
    case IndexMode::kError:
      break;
  }
  return has_padding ? Outside::kMark : Outside::kStop;
}

}  // namespace

IndexPicks::IndexPicks(const Context& context, const TensorView& data,
                       const TensorView& indices, const IndexLayout& layout,
                       const IndexRule& rule)
    : loops_(GetIndexLoops(TargetOf(context))),
      data_(data),
      indices_(indices),
      layout_(layout),
      depth_(static_cast<int64_t>(layout.depth)),
      width_(UnitsPerElement(indices.type())),
      mode_(rule.mode),
      marks_(rule.marks()),
      padding_(rule.padding) {
  if (!layout.values.IsLine(width_) ||
      (reinterpret_cast<uintptr_t>(indices.data()) & (width_ - 1)) != 0) {
    reader_.emplace(TargetOf(context),
                    PlanRead(layout.values, width_, TuningOf(context)),
                    layout.values, width_);
  }
  if (!layout.bases.IsLine(0)) bases_.emplace(layout.bases);
  switch (indices.type()->element_type()) {
    case ElementType::kInt8:
      ChooseLoops<int8_t>();
      break;
    case ElementType::kInt16:
      ChooseLoops<int16_t>();
      break;
    case ElementType::kInt32:
      ChooseLoops<int32_t>();
      break;
    case ElementType::kUInt8:
      ChooseLoops<uint8_t>();
      break;
    case ElementType::kUInt16:
      ChooseLoops<uint16_t>();
      break;
    case ElementType::kUInt32:
      ChooseLoops<uint32_t>();
      break;
    case ElementType::kUInt64:
      ChooseLoops<uint64_t>();
      break;
    default:
      ChooseLoops<int64_t>();
  }
}

template <typename T>
void IndexPicks::ChooseLoops() {
  constexpr int64_t kNarrow = std::numeric_limits<int32_t>::max();
  is_signed_ = std::is_signed_v<T>;
  if (padding_ && absl::int128(static_cast<T>(*padding_)) != *padding_)
    padding_.reset();
  const Strides strides(data_);
  bool narrow = true;
  for (int64_t k = 0; k < depth_; ++k) {
    const int64_t size = data_.shape()[layout_.first_axis + k];
    const int64_t stride = strides[layout_.first_axis + k];
    axes_[k] = {size, stride,
                is_signed_ && mode_ != IndexMode::kClip ? size : 0};
    narrow &= size > 0 && size <= kNarrow && std::abs(stride) <= kNarrow;
  }
  scalar_loop_ = &IndexPicks::ResolveEach<T>;
  if (narrow && depth_ == 1) {
    const Outside outside = LoopFor(mode_, padding_.has_value());
    vector_loop_ = loops_.singles[static_cast<int>(outside)][is_signed_]
                                 [absl::countr_zero(sizeof(T))];
  } else if (narrow && depth_ <= 4 && !padding_) {
    vector_loop_ =
        loops_.tuples[is_signed_][absl::countr_zero(sizeof(T))][depth_ - 2];
  }
}

std::optional<BadIndex> IndexPicks::Resolve(int64_t first, int64_t count,
                                            Block& block) const {
  PLUCK_PRECONDITION(count <= block.capacity &&
                     (first + count) * depth_ <= layout_.values.size());
  if (marks_) std::memset(block.fills, 0, sizeof(block.fills));
  const std::optional<BadIndex> bad =
      reader_ ? ResolveCopies(first, count, block)
              : ResolveValues(values() + first * depth_ * width_, first, count,
                              0, block);
  if (bad || !bases_) return bad;
  bases_->ForEachRun(
      first, count,
      [&](int64_t base, int64_t start, int64_t done, int64_t length) {
        loops_.add(base, bases_->offsets() + start, length,
                   block.offsets + done);
      });
  return std::nullopt;
}

std::optional<BadIndex> IndexPicks::ResolveCopies(int64_t first, int64_t count,
                                                  Block& block) const {
  PLUCK_STACK_ARRAY(uint8_t, copy,
                    std::min(kCopiedValues, count * depth_) * width_);
  const int64_t step = kCopiedValues / depth_;
  for (int64_t at = 0; at < count; at += step) {
    const int64_t part = std::min(step, count - at);
    reader_->Read(values(), (first + at) * depth_, part * depth_, copy);
    if (auto bad = ResolveValues(copy, first + at, part, at, block)) return bad;
  }
  return std::nullopt;
}

std::optional<BadIndex> IndexPicks::ResolveValues(const uint8_t* values,
                                                  int64_t first, int64_t count,
                                                  int64_t at,
                                                  Block& block) const {
  int64_t done = 0;
  if (vector_loop_ != nullptr) {
    done = static_cast<int64_t>(vector_loop_(
        values, count, axes_, block.offsets + at, block.fills + at / 64));
    if (padding_ && !MarkPadding(values, done, block.fills + at / 64)) done = 0;
  }
  if (done == count) return std::nullopt;
  return (this->*scalar_loop_)(values + done * depth_ * width_, first + done,
                               count - done, at + done, block);
}

bool IndexPicks::MarkPadding(const uint8_t* values, int64_t count,
                             uint64_t* marks) const {
  uint64_t padded[Block::kMostPicks / 64];
  loops_.find[Log2(width_)](values, count, *padding_, padded);
  uint64_t outside = 0;
  for (int64_t i = 0; i < DivideUp(count, 64); ++i) {
    outside |= marks[i] & ~padded[i];
    marks[i] |= padded[i];
  }
  return outside == 0 || mode_ == IndexMode::kFill;
}

// The scalar path. It handles the indices after the last whole vector, blocks
// with a bad index or an index that wraps several times, and axes too long for
// 32-bit multiplication.
template <typename T>
std::optional<BadIndex> IndexPicks::ResolveEach(const uint8_t* values,
                                                int64_t first, int64_t count,
                                                int64_t at,
                                                Block& block) const {
  // Volatile, so that the value that is checked is the value that is used.
  const auto* next = reinterpret_cast<const volatile T*>(values);
  const auto mark = [&](int64_t i) {
    block.fills[(at + i) / 64] |= uint64_t{1} << (at + i) % 64;
  };
  for (int64_t i = 0; i < count; ++i) {
    if (padding_ && std::any_of(next, next + depth_, [&](T value) {
          return value == static_cast<T>(*padding_);
        })) {
      mark(i);
      block.offsets[at + i] = 0;
      next += depth_;
      continue;
    }
    int64_t offset = 0;
    for (int64_t k = 0; k < depth_; ++k) {
      const IndexedAxis& axis = axes_[k];
      const T value = *next++;
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8 is a number here.
      auto index = static_cast<int64_t>(value);
      index += axis.wrap & (index >> 63);
      if (index < 0 || index >= axis.size) {
        if (mode_ == IndexMode::kFill) {
          mark(i);
          index = 0;
        } else if (mode_ != IndexMode::kError && axis.size > 0) {
          index = RepairIndex(value, axis.size, mode_);
        } else {
          return BadIndex{(first + i) * depth_ + k, value};
        }
      }
      offset += index * axis.stride;
    }
    block.offsets[at + i] = offset;
  }
  return std::nullopt;
}

PrefetchRange IndexPicks::MemoryOf(int64_t first, int64_t count) const {
  if (reader_) return {};
  const auto pick_bytes = static_cast<size_t>(depth_ * width_);
  return {reinterpret_cast<uintptr_t>(values()) + first * pick_bytes,
          count * pick_bytes};
}

bool IndexPicks::AreSurelyInside(int64_t first, int64_t count) const {
  return depth_ == 1 && !reader_ && width_ >= 4 &&
         loops_.AreBelow(values() + first * width_, width_, count,
                         LimitOf(axes_[0].size, width_, is_signed_));
}

PickRuns IndexPicks::RunAt(const uint8_t* table, int64_t first,
                           int64_t count) const {
  return {table, axes_[0].stride, LimitOf(axes_[0].size, width_, is_signed_),
          values() + layout_.values.Offset(first), static_cast<size_t>(count)};
}

PickRuns IndexPicks::RunsFrom(const uint8_t* slab, int64_t first,
                              int64_t count) const {
  if (!bases_) return RunAt(slab, first, count);
  // All the picks in one line of the bases have the same base.
  const StridedLayout& bases = layout_.bases;
  const int64_t line = bases.line().size;
  PickRuns runs = RunAt(slab + bases.Offset(first), first,
                        std::min(count, line - first % line));
  if (static_cast<int64_t>(runs.count) == line && !reader_) {
    const StridedLayout::Dim across = bases.dim(bases.rank() - 2);
    runs.runs =
        std::min(count / line, across.size - first / line % across.size);
    runs.table_step = across.stride;
    runs.index_step = line * width_;
  }
  return runs;
}

PickRuns IndexPicks::BasedRunFrom(const uint8_t* slab, int64_t first,
                                  int64_t count) const {
  const OffsetPattern::Run run = bases_->RunAt(first);
  PickRuns picks = RunAt(slab + run.base, first, std::min(count, run.length));
  picks.bases = bases_->offsets() + run.start;
  return picks;
}

PickTraits IndexPicks::Traits() const {
  PickTraits traits;
  traits.mode = marks_ ? IndexMode::kFill : mode_;
  const auto [size, stride] = layout_.bases.line();
  const int64_t run = !bases_ ? layout_.values.size() : stride == 0 ? size : 0;
  // A loop would not stop at a padding index that is inside the axis.
  const bool pads_inside =
      padding_ && *padding_ >= 0 && *padding_ < axes_[0].size;
  if (depth_ == 1 && !pads_inside && (!reader_ || HasAlignedRuns(run))) {
    traits.direct_index_bytes = width_;
    traits.direct_stride = axes_[0].stride;
    traits.direct_run = run;
    traits.direct_is_signed = is_signed_;
    traits.direct_by_runs = reader_.has_value();
  }
  return traits;
}

// Whether each `run` indices are an aligned array, as those of a batch are.
bool IndexPicks::HasAlignedRuns(int64_t run) const {
  const StridedLayout& layout = layout_.values;
  auto address_bits = reinterpret_cast<uintptr_t>(values());
  for (size_t i = 0; i < layout.rank(); ++i)
    address_bits |= layout.dim(i).stride;
  return run != 0 && layout.line().stride == width_ &&
         layout.line().size % run == 0 && (address_bits & (width_ - 1)) == 0;
}

TensorView RowNumbers(const TensorShape& shape) {
  static constexpr uint8_t kNothing = 0;
  const int64_t strides[kMaxRank] = {1};
  return {&kNothing, shape, {strides, shape.NumDimensions()}};
}

absl::Status IndexStatus(const TensorView& data, const TensorView& indices,
                         const IndexLayout& layout,
                         const std::optional<BadIndex>& bad) {
  if (!bad) return absl::OkStatus();
  return IndexError(data, indices,
                    layout.first_axis + bad->position % layout.depth,
                    {layout.PositionInIndices(bad->position), bad->value});
}

absl::Status IndexError(const TensorView& data, const TensorView& indices,
                        size_t axis, const BadIndex& bad) {
  std::vector<int64_t> coordinates(indices.shape().NumDimensions());
  int64_t position = bad.position;
  for (size_t i = coordinates.size(); i-- > 0;) {
    coordinates[i] = position % indices.shape()[i];
    position /= indices.shape()[i];
  }
  const int64_t size = data.shape()[axis];
  return absl::OutOfRangeError(
      absl::StrCat("index ", bad.value, " at position [",
                   absl::StrJoin(coordinates, ","), "] is outside ",
                   size == 0 ? "the empty range"
                             : absl::StrCat("[", -size, ", ", size - 1, "]"),
                   " (axis ", axis, " of ", data.shape(), ")"));
}

absl::Status CheckEveryIndex(const Context& context, const TensorView& data,
                             size_t first_axis, size_t depth,
                             const TensorView& indices, const IndexRule& rule) {
  const bool takes_any_index =
      rule.mode == IndexMode::kFill ||
      (rule.mode != IndexMode::kError &&
       data.shape().SizeHelper(first_axis, first_axis + depth) != 0);
  if (indices.size() == 0 || takes_any_index) return absl::OkStatus();
  // Only the first position of a broadcast dimension is checked. A bad index is
  // still reported at the same coordinates, however long the dimension is.
  const auto dims = indices.shape().GetDims();
  const Strides strides(indices);
  PLUCK_STACK_ARRAY(int64_t, kept, dims.size());
  for (size_t i = 0; i < dims.size(); ++i) {
    const bool is_tuple = depth > 1 && i + 1 == dims.size();
    kept[i] = strides[i] == 0 && !is_tuple ? 1 : dims[i];
  }
  const TensorView distinct(indices.type(), indices.data(),
                            TensorShape(kept, dims.size()),
                            indices.byte_strides());
  const IndexLayout layout = {first_axis, depth, StridedLayout(distinct)};
  const IndexPicks picks(context, data, distinct, layout, rule);
  const int64_t total = distinct.size() / static_cast<int64_t>(depth);
  const auto traffic =
      static_cast<double>(distinct.size() * picks.index_bytes());
  FirstBadIndex first_bad;
  ForEachRange(context, CountTasks(Resources(context), traffic, total), total,
               1, [&](int64_t begin, int64_t end) {
                 PLUCK_BLOCK(block, std::min(kMaxBlockRows, end - begin));
                 // Parts are checked from last to first, so that the first
                 // indices are still in the cache when a scatter reads them
                 // again.
                 constexpr int64_t kPart = 64 * kMaxBlockRows;
                 for (; begin < end; end -= kPart) {
                   int64_t at = std::max(begin, end - kPart);
                   if (picks.AreSurelyInside(at, end - at)) continue;
                   std::optional<BadIndex> bad;
                   for (; at < end && !bad; at += kMaxBlockRows) {
                     bad = picks.Resolve(at, std::min(kMaxBlockRows, end - at),
                                         block);
                   }
                   first_bad.Offer(bad);
                 }
               });
  return IndexStatus(data, distinct, layout, first_bad.get());
}

}  // namespace pluck::internal
