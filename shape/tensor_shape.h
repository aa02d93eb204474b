// The dimensions of a tensor, with onnxruntime's names for every call.
//
//   const TensorShape shape = {3, 2};
//   shape.NumDimensions();  // 2
//   shape[0];               // 3
//   shape.Size();           // 6

#ifndef PLUCK_SHAPE_TENSOR_SHAPE_H_
#define PLUCK_SHAPE_TENSOR_SHAPE_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"

namespace pluck {

// A dimension that is not known. Every negative dimension reads as unknown.
inline constexpr int64_t kUnknownDim = -1;

// Tensors of a higher rank are refused. A TensorShape itself holds any rank.
inline constexpr size_t kMaxRank = 64;

// Uses no heap up to rank 6.
class TensorShape {
 public:
  // Rank 0.
  TensorShape() = default;
  // NOLINTBEGIN(google-explicit-constructor): a list of dimensions is a shape.
  TensorShape(absl::Span<const int64_t> dims) { Assign(dims); }
  TensorShape(const std::vector<int64_t>& dims) { Assign(dims); }
  TensorShape(std::initializer_list<int64_t> dims) { Assign(dims); }
  // NOLINTEND(google-explicit-constructor)
  TensorShape(const int64_t* dims, size_t count) { Assign({dims, count}); }
  // dims[start, end), with the range clamped.
  TensorShape(const std::vector<int64_t>& dims, size_t start, size_t end);

  // A copy owns its dimensions. A move leaves rank 0 behind.
  TensorShape(const TensorShape& other) { Assign(other.GetDims()); }
  TensorShape(TensorShape&& other) noexcept { Take(other); }
  TensorShape& operator=(const TensorShape& other);
  TensorShape& operator=(TensorShape&& other) noexcept;

  // Borrows `dims`, which must outlive the shape and is never written to: the
  // mutable operator[] first takes a copy. Temporaries do not compile.
  static TensorShape FromExistingBuffer(absl::Span<const int64_t> dims);
  static void FromExistingBuffer(std::initializer_list<int64_t>) = delete;
  template <
      typename Container,
      typename = std::enable_if_t<
          !std::is_lvalue_reference_v<Container> &&
          !std::is_same_v<std::decay_t<Container>, absl::Span<int64_t>> &&
          !std::is_same_v<std::decay_t<Container>, absl::Span<const int64_t>>>>
  static void FromExistingBuffer(Container&&) = delete;

  size_t NumDimensions() const { return rank_; }
  absl::Span<const int64_t> GetDims() const { return {dims_, rank_}; }

  // Precondition: i < NumDimensions().
  int64_t operator[](size_t i) const { return dims_[i]; }
  int64_t& operator[](size_t i) {
    if (dims_ != inline_ && dims_ != heap_.get()) Assign(GetDims());
    return const_cast<int64_t*>(dims_)[i];
  }

  // Copies up to `count` dimensions, and as many as there are, to `out`.
  void CopyDims(int64_t* out, size_t count) const { CopyDims(out, 0, count); }
  void CopyDims(int64_t* out, size_t start, size_t count) const;

  // Products of dimensions: of all, of [0, end), of [start, rank) and of
  // [start, end). -1 for an unknown dimension, overflow or a bad range.
  int64_t Size() const { return SizeHelper(0, rank_); }
  int64_t SizeToDimension(size_t end) const { return SizeHelper(0, end); }
  int64_t SizeFromDimension(size_t start) const {
    return SizeHelper(start, rank_);
  }
  int64_t SizeHelper(size_t start, size_t end) const;

  // The same products, with the reason in place of -1.
  absl::StatusOr<int64_t> CheckedSize() const { return CheckedSize(0, rank_); }
  absl::StatusOr<int64_t> CheckedSize(size_t start, size_t end) const;

  // The dimensions [start, end) or [start, rank), with the range clamped.
  TensorShape Slice(size_t start, size_t end) const;
  TensorShape Slice(size_t start) const { return Slice(start, rank_); }

  // True of {} and, as in onnxruntime, of {1}.
  bool IsScalar() const { return rank_ == 0 || (rank_ == 1 && dims_[0] == 1); }

  // "{2,3,4}".
  std::string ToString() const;

  friend bool operator==(const TensorShape& a, const TensorShape& b) {
    return a.GetDims() == b.GetDims();
  }
  friend bool operator!=(const TensorShape& a, const TensorShape& b) {
    return !(a == b);
  }
  template <typename H>
  friend H AbslHashValue(H state, const TensorShape& shape) {
    return H::combine(std::move(state), shape.GetDims());
  }
  template <typename Sink>
  friend void AbslStringify(Sink& sink, const TensorShape& shape) {
    sink.Append(shape.ToString());
  }
  friend std::ostream& operator<<(std::ostream& out, const TensorShape& shape);

 private:
  static constexpr size_t kInlineRank = 6;

  // The loop's constant bound keeps the compiler from calling memcpy.
  void Assign(absl::Span<const int64_t> dims) {
    if (dims.size() > kInlineRank) return AssignToHeap(dims);
#pragma GCC unroll 6
    for (size_t i = 0; i < kInlineRank; ++i) {
      if (i == dims.size()) break;
      inline_[i] = dims[i];
    }
    dims_ = inline_;
    rank_ = dims.size();
  }
  void AssignToHeap(absl::Span<const int64_t> dims);
  void Take(TensorShape& other);

  const int64_t* dims_ = inline_;  // Or `heap_`, or borrowed memory.
  size_t rank_ = 0;
  std::unique_ptr<int64_t[]> heap_;
  int64_t inline_[kInlineRank] = {};
};

}  // namespace pluck

#endif  // PLUCK_SHAPE_TENSOR_SHAPE_H_
