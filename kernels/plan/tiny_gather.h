// A Gather of a few rows, which planning would make several times slower.

#ifndef PLUCK_KERNELS_PLAN_TINY_GATHER_H_
#define PLUCK_KERNELS_PLAN_TINY_GATHER_H_

#include <cstdint>
#include <cstring>

#include "pluck/kernels/plan/checks.h"
#include "pluck/kernels/plan/tasks.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// Does the whole call and returns true, or returns false for anything unusual
// or wrong, which the general path then handles or describes.
inline bool TryTinyGather(const Context& context, const TensorView& data,
                          const TensorView& indices, int64_t axis,
                          const MutableTensorView& out) {
  const Tuning& tuning = TuningOf(context);
  const MLDataType type = data.type();
  const bool wide = indices.type() == DataType::GetType<int64_t>();
  const int64_t count = indices.size();
  if (count <= 0 || count > tuning.tiny_rows || data.size() <= 0 ||
      out.size() <= 0 || out.type() != type || !IsPlain(type) ||
      (!wide && indices.type() != DataType::GetType<int32_t>()) ||
      !data.is_contiguous() || !indices.is_contiguous() || data.Overlaps(out) ||
      indices.Overlaps(out)) {
    return false;
  }
  const auto dims = data.shape().GetDims();
  const auto index_dims = indices.shape().GetDims();
  const size_t dim = axis < 0 ? axis + dims.size() : axis;
  if (dim >= dims.size() ||
      out.shape().NumDimensions() != dims.size() - 1 + index_dims.size()) {
    return false;
  }
  const int64_t* out_dim = out.shape().GetDims().data();
  int64_t slabs = 1;
  auto row = static_cast<int64_t>(type->Size());
  for (size_t i = 0; i < dim; slabs *= dims[i++]) {
    if (*out_dim++ != dims[i]) return false;
  }
  for (const int64_t index_dim : index_dims) {
    if (*out_dim++ != index_dim) return false;
  }
  for (size_t i = dim + 1; i < dims.size(); row *= dims[i++]) {
    if (*out_dim++ != dims[i]) return false;
  }
  if (slabs * count > tuning.tiny_rows ||
      slabs * count * row > tuning.task_min_bytes) {
    return false;
  }

  const int64_t size = dims[dim];
  const auto* const values = static_cast<const uint8_t*>(indices.data());
  const auto* from = static_cast<const uint8_t*>(data.data());
  auto* to = static_cast<uint8_t*>(out.data());
  for (; slabs != 0; --slabs, from += size * row) {
    for (int64_t i = 0; i < count; ++i, to += row) {
      int64_t index;
      if (wide) {
        std::memcpy(&index, values + i * 8, 8);
      } else {
        int32_t narrow;
        std::memcpy(&narrow, values + i * 4, 4);
        index = narrow;
      }
      // Pins the value, so that the compiler cannot read it again after the
      // check.
      asm("" : "+r"(index));
      if (index < 0) index += size;
      if (index < 0 || index >= size) return false;
      std::memcpy(to, from + index * row, row);
    }
  }
  return true;
}

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_PLAN_TINY_GATHER_H_
