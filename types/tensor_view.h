// Views of tensors in memory that somebody else owns.
//
//   float table[] = {0, 1, 10, 11, 20, 21};
//   const TensorView rows(table, {3, 2});
//   const TensorView transposed(table, {2, 3}, /*byte_strides=*/{4, 8});
//   const MutableTensorView last_column(table + 1, {3}, {8});

#ifndef PLUCK_TYPES_TENSOR_VIEW_H_
#define PLUCK_TYPES_TENSOR_VIEW_H_

#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "pluck/shape/tensor_shape.h"
#include "pluck/types/data_type.h"

namespace pluck {

namespace internal {
// Marks the arguments of a view as known to be valid.
struct Trusted {
  explicit Trusted() = default;  // So that `{}` is not one.
};
}  // namespace internal

// A read-only tensor: row-major, or with signed strides in bytes. The data may
// sit at any address, except that strings are constructed std::strings. The
// view keeps its own copy of the shape and the strides.
//
// Construction never fails. A view that makes no sense (an unknown dimension,
// a null pointer, strides on a packed type...) is refused by whatever is given
// it, and Validate() says why.
class TensorView {
 public:
  // `type` is a primitive type. With strides, `data` points to the element
  // whose coordinates are all 0.
  TensorView(MLDataType type, const void* data, const TensorShape& shape,
             absl::Span<const int64_t> byte_strides = {})
      : type_(type), data_(data), shape_(shape) {
    if (!byte_strides.empty() || !MeasureQuickly(shape.GetDims()))
      Measure(byte_strides);
  }

  template <typename T, typename = std::enable_if_t<internal::kIsElement<T>>>
  TensorView(const T* data, const TensorShape& shape,
             absl::Span<const int64_t> byte_strides = {})
      : TensorView(DataType::GetType<T>(), data, shape, byte_strides) {}

  // The same, for a shape in braces. With its rank a constant, making the view
  // is a few stores, which matters to a short call.
  template <size_t kRank>
  [[gnu::flatten]] TensorView(MLDataType type, const void* data,
                              const int64_t (&dims)[kRank])
      : type_(type), data_(data), shape_(dims, kRank) {
    if (!MeasureQuickly({dims, kRank})) Measure({});
  }

  template <typename T, size_t kRank,
            typename = std::enable_if_t<internal::kIsElement<T>>>
  [[gnu::flatten]] TensorView(const T* data, const int64_t (&dims)[kRank])
      : TensorView(DataType::GetType<T>(), data, dims) {}

  // Internal. For a contiguous tensor of whole bytes that is known to be valid.
  TensorView(internal::Trusted /*tag*/, MLDataType type, const void* data,
             absl::Span<const int64_t> dims)
      : type_(type), data_(data), size_(1), shape_(dims) {
    for (const int64_t dim : dims) size_ *= dim;
    if (size_ == 0) return;
    begin_ = reinterpret_cast<uintptr_t>(data);
    end_ = begin_ + size_ * type->BitWidth() / 8;
  }

  MLDataType type() const { return type_; }
  const void* data() const { return data_; }
  const TensorShape& shape() const { return shape_; }

  // Empty if the elements are contiguous and row-major.
  absl::Span<const int64_t> byte_strides() const { return strides_; }
  bool is_contiguous() const { return strides_.empty(); }

  // The number of elements, or -1 if the view is not valid.
  int64_t size() const { return size_; }

  absl::Status Validate() const {
    return size_ >= 0 ? absl::OkStatus() : Diagnose();
  }

  // Whether two valid views have a byte in common. Interleaved slices of one
  // buffer have none. If strides are so irregular that a few thousand steps
  // cannot decide, this and OverlapsItself return true.
  bool Overlaps(const TensorView& other) const {
    return begin_ < other.end_ && other.begin_ < end_ && SharesAByte(other);
  }

  // Whether two elements of a valid view have a byte in common, as with a
  // stride of 0.
  bool OverlapsItself() const { return !is_contiguous() && RepeatsAByte(); }

  // The elements (for a packed type, their bytes), if they have the type T and
  // are contiguous and aligned.
  template <typename T>
  absl::StatusOr<absl::Span<const T>> As() const {
    absl::Status status = CheckAs(DataType::GetType<T>(), alignof(T));
    if (!status.ok()) return status;
    return absl::Span<const T>(static_cast<const T*>(data_),
                               (end_ - begin_) / sizeof(T));
  }

 private:
  // For the usual view, which is contiguous, not empty and plainly valid. Where
  // the compiler knows the type and the rank, this is a few instructions.
  bool MeasureQuickly(absl::Span<const int64_t> dims) {
    constexpr int64_t kMostElements = int64_t{1} << 40;
    constexpr int64_t kMostBits = int64_t{1} << 16;
    if (type_ == nullptr || data_ == nullptr || dims.size() > kMaxRank)
      return false;
    int64_t size = 1;
#pragma GCC unroll 4
    for (const int64_t dim : dims) {
      if (dim <= 0 || __builtin_mul_overflow(size, dim, &size)) return false;
    }
    // Only a primitive type has bits.
    const int64_t bits = type_->BitWidth();
    if (size > kMostElements || bits < 8 || bits > kMostBits ||
        type_->element_type() == ElementType::kString) {
      return false;
    }
    size_ = size;
    begin_ = reinterpret_cast<uintptr_t>(data_);
    end_ = begin_ + size * (bits >> 3);
    return true;
  }

  void Measure(absl::Span<const int64_t> byte_strides);
  bool MeasureStrides(int64_t size);
  bool SharesAByte(const TensorView& other) const;
  bool RepeatsAByte() const;
  absl::Status Diagnose() const;
  absl::Status CheckAs(MLDataType type, size_t alignment) const;

  MLDataType type_;
  const void* data_;
  int64_t size_ = -1;
  uintptr_t begin_ = 0;  // Both are 0 for an empty tensor.
  uintptr_t end_ = 0;
  TensorShape shape_;
  absl::InlinedVector<int64_t, 6> strides_;
};

// A tensor that an operator writes to: row-major, or with signed strides in
// bytes. An operator writes no byte between the elements, so threads may fill
// neighbouring slices of one buffer.
//
//   // The columns 2 to 4 of float buffer[2][8].
//   MutableTensorView out(&buffer[0][2], {2, 3}, {sizeof(buffer[0]), 4});
class MutableTensorView {
 public:
  MutableTensorView(MLDataType type, void* data, const TensorShape& shape,
                    absl::Span<const int64_t> byte_strides = {})
      : view_(type, data, shape, byte_strides) {}

  template <typename T, typename = std::enable_if_t<internal::kIsElement<T>>>
  MutableTensorView(T* data, const TensorShape& shape,
                    absl::Span<const int64_t> byte_strides = {})
      : view_(data, shape, byte_strides) {}

  // The same, for a shape in braces.
  template <size_t kRank>
  MutableTensorView(MLDataType type, void* data, const int64_t (&dims)[kRank])
      : view_(type, data, dims) {}

  template <typename T, size_t kRank,
            typename = std::enable_if_t<internal::kIsElement<T>>>
  MutableTensorView(T* data, const int64_t (&dims)[kRank])
      : view_(data, dims) {}

  MLDataType type() const { return view_.type(); }
  void* data() const { return const_cast<void*>(view_.data()); }
  const TensorShape& shape() const { return view_.shape(); }
  absl::Span<const int64_t> byte_strides() const {
    return view_.byte_strides();
  }
  bool is_contiguous() const { return view_.is_contiguous(); }
  int64_t size() const { return view_.size(); }

  const TensorView& view() const { return view_; }
  // NOLINTNEXTLINE(google-explicit-constructor): an output can be an input.
  operator const TensorView&() const { return view_; }

  template <typename T>
  absl::StatusOr<absl::Span<T>> As() const {
    absl::StatusOr<absl::Span<const T>> values = view_.As<T>();
    if (!values.ok()) return values.status();
    return absl::Span<T>(const_cast<T*>(values->data()), values->size());
  }

 private:
  TensorView view_;
};

}  // namespace pluck

#endif  // PLUCK_TYPES_TENSOR_VIEW_H_
