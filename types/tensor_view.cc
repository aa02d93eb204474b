#include "pluck/types/tensor_view.h"

#include <string>

#include "absl/strings/str_join.h"
#include "pluck/base/status.h"
#include "pluck/shape/output_shape.h"

namespace pluck {
namespace {

using internal::Invalid;

// No address space is this large, and sums of a few such offsets cannot wrap.
constexpr int64_t kMaxSpan = int64_t{1} << 59;

bool IsElementType(MLDataType type) {
  return type != nullptr && type->IsPrimitiveDataType();
}

bool IsMisalignedString(MLDataType type, const void* data,
                        absl::Span<const int64_t> strides) {
  if (type->element_type() != ElementType::kString) return false;
  auto bits = reinterpret_cast<uintptr_t>(data);
  for (const int64_t stride : strides) bits |= stride;
  return bits % alignof(std::string) != 0;
}

}  // namespace

void TensorView::Measure(absl::Span<const int64_t> byte_strides) {
  const int64_t size = shape_.Size();
  if (!byte_strides.empty()) {
    strides_.assign(byte_strides.begin(), byte_strides.end());
    if (strides_.size() != shape_.NumDimensions()) return;
  }
  if (size < 0 || !IsElementType(type_) || shape_.NumDimensions() > kMaxRank) {
    return;
  }
  if (size == 0) {
    strides_.clear();
    size_ = 0;
    return;
  }
  int64_t bits;
  if (data_ == nullptr ||
      __builtin_mul_overflow(size, type_->BitWidth(), &bits) ||
      bits / 8 > kMaxSpan || IsMisalignedString(type_, data_, strides_)) {
    return;
  }
  begin_ = reinterpret_cast<uintptr_t>(data_);
  end_ = begin_ + (bits + 7) / 8;
  if (strides_.empty() || MeasureStrides(size)) size_ = size;
}

bool TensorView::MeasureStrides(int64_t size) {
  if (type_->BitWidth() < 8) return false;
  const int64_t width = (end_ - begin_) / size;
  int64_t dense_stride = width;
  bool dense = true;
  int64_t lowest = 0;
  int64_t highest = 0;
  for (size_t i = strides_.size(); i-- > 0;) {
    const int64_t dim = shape_.GetDims()[i];
    if (dim == 1) strides_[i] = 0;  // It is never stepped along.
    dense &= dim == 1 || strides_[i] == dense_stride;
    dense_stride *= dim;
    int64_t reach;
    if (__builtin_mul_overflow(dim - 1, strides_[i], &reach) ||
        reach > kMaxSpan || reach < -kMaxSpan) {
      return false;
    }
    (reach < 0 ? lowest : highest) += reach;
    if (highest - lowest > kMaxSpan) return false;
  }
  if (dense) strides_.clear();
  end_ = begin_ + highest + width;
  begin_ += lowest;
  return begin_ < end_;
}

absl::Status TensorView::Diagnose() const {
  const char* name = DataType::ToString(type_);
  if (!IsElementType(type_)) {
    return Invalid(name, " is not the type of an element");
  }
  PLUCK_RETURN_IF_ERROR(internal::CheckRank(shape_.NumDimensions()));
  PLUCK_RETURN_IF_ERROR(shape_.CheckedSize().status());
  if (!strides_.empty() && strides_.size() != shape_.NumDimensions()) {
    return Invalid("there are ", strides_.size(), " strides for shape ",
                   shape_);
  }
  if (data_ == nullptr) {
    return Invalid("the pointer is null, but shape ", shape_, " has elements");
  }
  if (IsMisalignedString(type_, data_, strides_)) {
    return Invalid("strings must be aligned to ", alignof(std::string),
                   " bytes");
  }
  if (!strides_.empty() && type_->BitWidth() < 8) {
    return Invalid("the packed type ", name, " cannot have byte strides");
  }
  return Invalid("the extent of ", name, " ", shape_,
                 strides_.empty() ? "" : " with byte strides ",
                 absl::StrJoin(strides_, ","),
                 " overflows the limit of 2^59 bytes");
}

absl::Status TensorView::CheckAs(MLDataType type, size_t alignment) const {
  PLUCK_RETURN_IF_ERROR(Validate());
  if (type != type_) {
    return Invalid("the elements are ", DataType::ToString(type_), ", not ",
                   DataType::ToString(type));
  }
  if (!is_contiguous() || begin_ % alignment != 0) {
    return Invalid("the elements are not contiguous and aligned to ", alignment,
                   " bytes");
  }
  return absl::OkStatus();
}

}  // namespace pluck
