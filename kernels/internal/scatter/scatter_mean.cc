#include "pluck/kernels/internal/scatter/scatter_mean.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <type_traits>

#include "absl/numeric/int128.h"
#include "pluck/base/status.h"
#include "pluck/kernels/internal/call/scratch.h"
#include "pluck/kernels/internal/layout/conversion.h"
#include "pluck/kernels/internal/layout/float_mode.h"

namespace pluck::internal {

namespace {

// Calls visit(T{}) with the C++ type of an integer type.
template <typename Visit>
void WithInteger(MLDataType type, const Visit& visit) {
  switch (type->element_type()) {
    case ElementType::kInt8:
      return visit(int8_t{});
    case ElementType::kInt16:
      return visit(int16_t{});
    case ElementType::kInt32:
      return visit(int32_t{});
    case ElementType::kInt64:
      return visit(int64_t{});
    case ElementType::kUInt8:
      return visit(uint8_t{});
    case ElementType::kUInt16:
      return visit(uint16_t{});
    case ElementType::kUInt32:
      return visit(uint32_t{});
    default:
      return visit(uint64_t{});
  }
}

template <typename Total>
Total DivideDown(Total total, int64_t count) {
  return total / count - (total % count < 0 ? 1 : 0);
}

// A row-major copy of a tensor, in a type that its totals cannot overflow or
// round too much: float32 for floats of 16 bits, and int64 for integers.
// Integers of 64 bits are cut into two planes, of their low and their high 32
// bits.
class Widened {
 public:
  explicit Widened(const TensorView& view)
      : view_(view),
        type_(FloatFormatOf(view.type()) ? DataType::GetType<float>()
                                         : DataType::GetType<int64_t>()),
        planes_(view.type()->BitWidth() == 64 ? 2 : 1) {}

  absl::Status Make(Call& call) {
    PLUCK_RETURN_IF_ERROR(memory_.Allocate(call.context, view_.size(),
                                           planes_ * UnitsPerElement(type_)));
    const StridedLayout layout(view_);
    const int64_t size = view_.size();
    ForEachRange(
        call.context,
        CountTasks(call.resources, 16 * static_cast<double>(size), size), size,
        16, [&](int64_t begin, int64_t end) {
          const DefaultFloatMode mode;
          layout.ForEachLine(
              begin, end - begin,
              [&](int64_t offset, int64_t done, int64_t length) {
                WidenLine(TargetOf(call.context),
                          static_cast<const uint8_t*>(view_.data()) + offset,
                          layout.line().stride, begin + done, length);
                return true;
              });
        });
    return absl::OkStatus();
  }

  int64_t planes() const { return planes_; }
  uint8_t* data() const { return memory_.As<uint8_t>(); }
  MutableTensorView Plane(int64_t plane) const {
    return {type_, data() + plane * view_.size() * 8, view_.shape()};
  }

 private:
  void WidenLine(int64_t target, const uint8_t* from, int64_t stride,
                 int64_t first, int64_t length) const {
    if (type_ == DataType::GetType<float>()) {
      const auto convert = ConversionOf(target, view_.type(), type_)->convert;
      const int64_t run = stride == 2 ? length : 1;
      for (int64_t i = 0; i < length; i += run)
        convert(from + i * stride, run, data() + 4 * (first + i));
      return;
    }
    int64_t* const low = memory_.As<int64_t>() + first;
    WithInteger(view_.type(), [&](auto value) {
      for (int64_t i = 0; i < length; ++i) {
        std::memcpy(&value, from + i * stride, sizeof(value));
        if constexpr (sizeof(value) == 8) {
          low[i] = static_cast<uint32_t>(value);
          low[view_.size() + i] = static_cast<int64_t>(value >> 32);
        } else {
          low[i] = +value;
        }
      }
    });
  }

  const TensorView& view_;
  const MLDataType type_;
  const int64_t planes_;
  ScratchBlock memory_;
};

class MeanScatter {
 public:
  MeanScatter(Call& call, const ScatterRequest& request, const Destination& to)
      : call_(call),
        request_(request),
        to_(to),
        type_(to.data.type()),
        depth_(request.by == IndexedBy::kTuples
                   ? request.indices.shape().GetDims().back()
                   : 1) {}

  absl::Status Run(const TensorView& updates) {
    PLUCK_RETURN_IF_ERROR(CheckEveryIndex(call_.context, to_.data,
                                          request_.axis, depth_,
                                          request_.indices, request_.rule));
    if (to_.data.size() == 0 || request_.picked.Size() == 0) return Copy();
    PLUCK_RETURN_IF_ERROR(Count());
    if (type_ == DataType::GetType<float>() ||
        type_ == DataType::GetType<double>()) {
      PLUCK_RETURN_IF_ERROR(Add(to_, updates));
    } else {
      PLUCK_RETURN_IF_ERROR(AddWidened(updates));
      PLUCK_RETURN_IF_ERROR(Copy());
    }
    Divide();
    return absl::OkStatus();
  }

 private:
  absl::Status Copy() const {
    return CopyData(
        call_,
        {to_.data, to_.data, request_.picked, {}, to_.out, to_.out_is_new});
  }

  absl::Status Add(const Destination& to, const TensorView& updates) const {
    return ReduceInto(call_, request_, to, updates, Reduction::kAdd,
                      *ArithmeticOf(updates.type(), Reduction::kAdd));
  }

  // The elements that one index picks share a count. For Scatter, so do all the
  // slabs.
  absl::Status Count() {
    const auto dims = to_.data.shape().GetDims();
    const bool by_elements = request_.by == IndexedBy::kElements;
    const size_t begin = by_elements ? 0 : request_.axis;
    const size_t rank = by_elements ? dims.size() : depth_;
    const TensorShape shape(dims.data() + begin, rank);
    cells_ = shape.Size();
    row_ = to_.data.shape().SizeFromDimension(begin + rank);
    PLUCK_RETURN_IF_ERROR(
        counts_.Allocate(call_.context, cells_, sizeof(uint32_t)));
    std::fill_n(counts_.As<uint32_t>(), cells_, 0);
    const MutableTensorView counts(counts_.As<uint32_t>(), shape);
    const auto index_dims = request_.indices.shape().GetDims();
    const TensorShape picked(
        index_dims.data(),
        index_dims.size() - (request_.by == IndexedBy::kTuples ? 1 : 0));
    const uint32_t one = 1;
    return ScatterByIndices(call_,
                            {counts.view(),
                             {&one, {}},
                             picked,
                             *ArithmeticOf(counts.type(), Reduction::kAdd),
                             counts,
                             /*out_is_new=*/true},
                            request_.by, request_.indices,
                            by_elements ? request_.axis : 0, request_.rule);
  }

  absl::Status AddWidened(const TensorView& updates) {
    PLUCK_RETURN_IF_ERROR(totals_.emplace(to_.data).Make(call_));
    Widened wide(updates);
    PLUCK_RETURN_IF_ERROR(wide.Make(call_));
    for (int64_t plane = 0; plane < wide.planes(); ++plane) {
      const MutableTensorView totals = totals_->Plane(plane);
      PLUCK_RETURN_IF_ERROR(Add({totals.view(), totals, /*out_is_new=*/true},
                                wide.Plane(plane).view()));
    }
    return absl::OkStatus();
  }

  // Writes the mean of each element that has an update.
  void Divide() const {
    const StridedLayout layout(to_.out.view());
    const int64_t size = layout.size();
    const int64_t stride = layout.line().stride;
    const bool is_dense = stride == UnitsPerElement(type_);
    const uint32_t* const counts = counts_.As<uint32_t>();
    const int64_t self = request_.options.include_self ? 1 : 0;
    const double traffic =
        16 * static_cast<double>(std::min(size, request_.picked.Size()));
    ForEachRange(call_.context, CountTasks(call_.resources, traffic, size),
                 size, 16, [&](int64_t begin, int64_t end) {
                   const DefaultFloatMode mode;
                   int64_t cell = begin / row_ % cells_;
                   int64_t left = row_ - begin % row_;  // In this cell's row.
                   layout.ForEachLine(
                       begin, end - begin,
                       [&](int64_t offset, int64_t done, int64_t length) {
                         for (int64_t i = 0, run = 0; i < length; i += run) {
                           run = is_dense || counts[cell] == 0
                                     ? std::min(left, length - i)
                                     : 1;
                           if (counts[cell] != 0)
                             WriteMeans(begin + done + i, run,
                                        counts[cell] + self,
                                        static_cast<uint8_t*>(to_.out.data()) +
                                            (offset + i * stride));
                           left -= run;
                           if (left != 0) continue;
                           left = row_;
                           if (++cell == cells_) cell = 0;
                         }
                         return true;
                       });
                 });
  }

  // For `length` contiguous elements of the output, from this position on.
  void WriteMeans(int64_t position, int64_t length, int64_t count,
                  uint8_t* out) const {
    if (!totals_)
      return loops_.divide[type_->BitWidth() == 64](out, length, count);
    if (FloatFormatOf(type_)) {
      uint8_t* const totals = totals_->data() + 4 * position;
      loops_.divide[0](totals, length, count);
      return ConversionOf(TargetOf(call_.context), DataType::GetType<float>(),
                          type_)
          ->convert(totals, length, out);
    }
    const int64_t* const low =
        reinterpret_cast<const int64_t*>(totals_->data()) + position;
    WithInteger(type_, [&](auto mean) {
      using T = decltype(mean);
      for (int64_t i = 0; i < length; ++i) {
        if constexpr (sizeof(T) == 8) {
          const absl::int128 high = low[to_.data.size() + i];
          mean = static_cast<T>(
              DivideDown(high * (int64_t{1} << 32) + low[i], count));
        } else {
          mean = static_cast<T>(DivideDown(low[i], count));
        }
        std::memcpy(out + i * sizeof(T), &mean, sizeof(T));
      }
    });
  }

  Call& call_;
  const ScatterRequest& request_;
  const Destination& to_;
  const MLDataType type_;
  const size_t depth_;
  const WeightedLoops& loops_ = GetWeightedLoops(TargetOf(call_.context));
  ScratchBlock counts_;
  int64_t cells_ = 0;              // The number of counts.
  int64_t row_ = 0;                // The consecutive elements that share one.
  std::optional<Widened> totals_;  // Unless the output itself holds them.
};

}  // namespace

absl::Status ScatterMean(Call& call, const ScatterRequest& request,
                         const Destination& to, const TensorView& updates) {
  // Then a total of 32-bit parts fits int64.
  if (request.indices.size() >= INT32_MAX)
    return Invalid("a mean takes fewer than 2^31 - 1 indices, not ",
                   request.indices.size());
  return MeanScatter(call, request, to).Run(updates);
}

}  // namespace pluck::internal
