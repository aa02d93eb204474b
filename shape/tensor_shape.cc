#include "pluck/shape/tensor_shape.h"

#include <algorithm>
#include <ostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pluck/base/status.h"

namespace pluck {
namespace {

absl::Span<const int64_t> Clamped(absl::Span<const int64_t> dims, size_t start,
                                  size_t end) {
  end = std::min(end, dims.size());
  start = std::min(start, end);
  return {dims.data() + start, end - start};
}

}  // namespace

TensorShape::TensorShape(const std::vector<int64_t>& dims, size_t start,
                         size_t end) {
  Assign(Clamped(dims, start, end));
}

TensorShape& TensorShape::operator=(const TensorShape& other) {
  if (this != &other) Assign(other.GetDims());
  return *this;
}

TensorShape& TensorShape::operator=(TensorShape&& other) noexcept {
  if (this != &other) Take(other);
  return *this;
}

TensorShape TensorShape::FromExistingBuffer(absl::Span<const int64_t> dims) {
  TensorShape shape;
  if (!dims.empty()) {
    shape.dims_ = dims.data();
    shape.rank_ = dims.size();
  }
  return shape;
}

void TensorShape::AssignToHeap(absl::Span<const int64_t> dims) {
  auto copy = std::make_unique<int64_t[]>(dims.size());
  std::copy(dims.begin(), dims.end(), copy.get());
  heap_ = std::move(copy);
  dims_ = heap_.get();
  rank_ = dims.size();
}

void TensorShape::Take(TensorShape& other) {
  if (other.dims_ == other.inline_) {
    Assign(other.GetDims());
  } else {
    // `other` may be borrowing this shape's heap, which must then stay.
    if (other.dims_ == other.heap_.get()) heap_ = std::move(other.heap_);
    dims_ = other.dims_;
    rank_ = other.rank_;
  }
  other.dims_ = other.inline_;
  other.rank_ = 0;
}

void TensorShape::CopyDims(int64_t* out, size_t start, size_t count) const {
  const auto rest = Clamped(GetDims(), start, rank_);
  std::copy_n(rest.begin(), std::min(count, rest.size()), out);
}

int64_t TensorShape::SizeHelper(size_t start, size_t end) const {
  if (start > end || end > rank_) return -1;
  int64_t size = 1;
  bool overflow = false;
  bool empty = false;
  for (size_t i = start; i < end; ++i) {
    if (dims_[i] < 0) return -1;
    empty |= dims_[i] == 0;
    overflow |= __builtin_mul_overflow(size, dims_[i], &size);
  }
  return overflow && !empty ? -1 : size;
}

absl::StatusOr<int64_t> TensorShape::CheckedSize(size_t start,
                                                 size_t end) const {
  const int64_t size = SizeHelper(start, end);
  if (size >= 0) return size;
  if (start > end || end > rank_) {
    return internal::Invalid("dimensions [", start, ", ", end,
                             ") are not a range of shape ", *this);
  }
  for (size_t i = start; i < end; ++i) {
    if (dims_[i] < 0) {
      return internal::Invalid("dimension ", i, " of shape ", *this,
                               " is unknown (negative)");
    }
  }
  return internal::Invalid("the size of shape ", *this, " overflows int64");
}

TensorShape TensorShape::Slice(size_t start, size_t end) const {
  return Clamped(GetDims(), start, end);
}

std::string TensorShape::ToString() const {
  return absl::StrCat("{", absl::StrJoin(GetDims(), ","), "}");
}

std::ostream& operator<<(std::ostream& out, const TensorShape& shape) {
  return out << shape.ToString();
}

}  // namespace pluck
