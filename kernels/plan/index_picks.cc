#include "pluck/kernels/plan/index_picks.h"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <type_traits>
#include <vector>

#include "absl/numeric/bits.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pluck/kernels/plan/tasks.h"

namespace pluck::internal {
namespace {

// Strided or misaligned indices are copied this many at a time.
constexpr int64_t kPartValues = 512;

// What clipping or wrapping makes of an index, on an axis that is not empty.
template <typename T>
int64_t Repair(T value, int64_t size, IndexMode mode) {
  if (mode == IndexMode::kClip) {
    return static_cast<int64_t>(
        std::min<uint64_t>(std::max<T>(value, 0), size - 1));
  }
  if constexpr (std::is_signed_v<T>) {
    const int64_t rest = value % size;
    return rest < 0 ? rest + size : rest;
  } else {
    return static_cast<int64_t>(value % static_cast<uint64_t>(size));
  }
}

}  // namespace

IndexPicks::IndexPicks(const Context& context, const TensorView& data,
                       size_t first_axis, size_t depth,
                       const TensorView& indices, const Walk& order,
                       IndexMode mode, const Walk* base)
    : context_(context),
      loops_(GetIndexLoops(TargetOf(context))),
      data_(data),
      indices_(indices),
      order_(order),
      base_(base),
      first_axis_(first_axis),
      depth_(static_cast<int64_t>(depth)),
      width_(UnitsPerElement(indices.type())),
      mode_(mode),
      in_place_(order.IsLine(width_) &&
                (reinterpret_cast<uintptr_t>(indices.data()) & (width_ - 1)) ==
                    0) {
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
  constexpr bool kSigned = std::is_signed_v<T>;
  const Strides strides(data_);
  bool narrow = true;
  for (int64_t k = 0; k < depth_; ++k) {
    const int64_t size = data_.shape()[first_axis_ + k];
    const int64_t stride = strides[first_axis_ + k];
    axes_[k] = {size, stride, kSigned && mode_ != IndexMode::kClip ? size : 0};
    narrow &= size <= kNarrow && std::abs(stride) <= kNarrow;
  }
  scalar_loop_ = &IndexPicks::ResolveEach<T>;
  if (narrow && depth_ == 1) {
    vector_loop_ = loops_.singles[kSigned][absl::countr_zero(sizeof(T))];
  } else if (narrow && depth_ <= 4 && kSigned && sizeof(T) >= 4) {
    vector_loop_ = loops_.tuples[sizeof(T) == 8][depth_ - 2];
  }
}

bool IndexPicks::Resolve(int64_t first, int64_t count, Block& block) {
  block.fill_count = 0;
  const int64_t step = in_place_ ? count : kPartValues / depth_;
  for (int64_t at = 0; at < count; at += step) {
    if (!ResolvePart(first + at, std::min(step, count - at), at, block)) {
      return false;
    }
  }
  if (base_ != nullptr) base_->AddOffsets(loops_, first, count, block.offsets);
  return true;
}

bool IndexPicks::ResolvePart(int64_t first, int64_t count, int64_t at,
                             Block& block) {
  alignas(kCacheLine) uint8_t copy[kPartValues * sizeof(int64_t)];
  const auto* values = static_cast<const uint8_t*>(indices_.data());
  if (in_place_) {
    values += first * depth_ * width_;
  } else {
    order_.Read(values, width_, first * depth_, count * depth_, copy);
    values = copy;
  }
  int64_t done = 0;
  if (vector_loop_ != nullptr) {
    done = static_cast<int64_t>(
        vector_loop_(values, count, axes_, block.offsets + at));
  }
  return done == count ||
         (this->*scalar_loop_)(values + done * depth_ * width_, first + done,
                               count - done, at + done, block);
}

// The ends of vectors, blocks with an index out of range, and axes too long for
// 32-bit multiplication.
template <typename T>
bool IndexPicks::ResolveEach(const uint8_t* values, int64_t first,
                             int64_t count, int64_t at, Block& block) {
  // Volatile, so that the value that is checked is the value that is used.
  const auto* next = reinterpret_cast<const volatile T*>(values);
  for (int64_t i = 0; i < count; ++i) {
    int64_t offset = 0;
    for (int64_t k = 0; k < depth_; ++k) {
      const IndexedAxis& axis = axes_[k];
      const T value = *next++;
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8 is a number here.
      auto index = static_cast<int64_t>(value);
      if (index < 0) index += axis.wrap;
      if (index < 0 || index >= axis.size) {
        if (mode_ == IndexMode::kFill) {
          block.fills[block.fill_count++] = static_cast<uint16_t>(at + i);
          index = 0;
        } else if (mode_ != IndexMode::kError && axis.size > 0) {
          index = Repair(value, axis.size, mode_);
        } else {
          Reject((first + i) * depth_ + k, value);
          return false;
        }
      }
      offset += index * axis.stride;
    }
    block.offsets[at + i] = offset;
  }
  return true;
}

void IndexPicks::Reject(int64_t position, absl::int128 value) {
  const std::lock_guard lock(mutex_);
  if (!bad_ || position < bad_->position) bad_ = BadIndex{position, value};
}

Picks::Run IndexPicks::RunAt(int64_t first) const {
  constexpr int64_t kShortest = 64;
  // With a vector loop the axis is short enough that no negative index, read as
  // unsigned, is inside it.
  if (!in_place_ || width_ < 4 || depth_ != 1 || vector_loop_ == nullptr)
    return {};
  const void* const indices =
      static_cast<const uint8_t*>(indices_.data()) + first * width_;
  if (base_ == nullptr)
    return {order_.size() - first, indices, width_, 0, axes_[0]};
  const int64_t line = base_->line_size();
  if (base_->line_stride() != 0 || line < kShortest) return {};
  return {line - first % line, indices, width_, base_->Offset(first), axes_[0]};
}

Upcoming IndexPicks::Memory(int64_t first, int64_t count) const {
  if (!in_place_) return {};
  const auto pick_bytes = static_cast<size_t>(depth_ * width_);
  return {reinterpret_cast<uintptr_t>(indices_.data()) + first * pick_bytes,
          count * pick_bytes};
}

void IndexPicks::ResolveAll() {
  const int64_t total = order_.size() / depth_;
  const auto traffic = static_cast<double>(order_.size() * width_);
  ForEachRange(
      context_, CountTasks(context_, traffic, total), total, 1,
      [&](int64_t begin, int64_t end) {
        Block block;
        while (begin < end &&
               Resolve(begin, std::min(kMaxBlockRows, end - begin), block)) {
          begin += kMaxBlockRows;
        }
      });
}

absl::Status IndexPicks::Outcome(
    absl::FunctionRef<int64_t(int64_t)> locate) const {
  if (!bad_) return absl::OkStatus();
  std::vector<int64_t> coordinates(indices_.shape().NumDimensions());
  int64_t position = locate(bad_->position);
  for (size_t i = coordinates.size(); i-- > 0;) {
    coordinates[i] = position % indices_.shape()[i];
    position /= indices_.shape()[i];
  }
  const size_t axis = first_axis_ + bad_->position % depth_;
  const int64_t size = data_.shape()[axis];
  return absl::OutOfRangeError(
      absl::StrCat("index ", bad_->value, " at position [",
                   absl::StrJoin(coordinates, ","), "] is outside ",
                   size == 0 ? "the empty range"
                             : absl::StrCat("[", -size, ", ", size - 1, "]"),
                   " (axis ", axis, " of ", data_.shape(), ")"));
}

}  // namespace pluck::internal
