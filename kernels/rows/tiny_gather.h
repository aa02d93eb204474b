// A Gather of a few rows, which planning would make several times slower.

#ifndef PLUCK_KERNELS_ROWS_TINY_GATHER_H_
#define PLUCK_KERNELS_ROWS_TINY_GATHER_H_

#include <cstdint>
#include <cstring>
#include <optional>

#include "pluck/dispatch/tuning.h"
#include "pluck/kernels/layout/element_kind.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

struct TinyGather {
  int64_t slabs;
  int64_t axis_size;
  int64_t row_bytes;
  bool wide_indices;  // int64, not int32.
};

// The whole plan, if the arguments are valid, contiguous and that small. They
// have not been checked: for anything else, the general path finds the error.
inline std::optional<TinyGather> PlanTinyGather(const Tuning& tuning,
                                                const TensorView& data,
                                                const TensorView& indices,
                                                int64_t axis,
                                                const MutableTensorView& out) {
  const MLDataType type = data.type();
  const bool wide = indices.type() == DataType::GetType<int64_t>();
  const int64_t count = indices.size();
  if (count <= 0 || count > tuning.tiny_rows || data.size() <= 0 ||
      out.size() <= 0 || out.type() != type ||
      KindOf(type) != ElementKind::kPlain ||
      (!wide && indices.type() != DataType::GetType<int32_t>()) ||
      !data.is_contiguous() || !indices.is_contiguous() || data.Overlaps(out) ||
      indices.Overlaps(out)) {
    return std::nullopt;
  }
  const auto dims = data.shape().GetDims();
  const auto index_dims = indices.shape().GetDims();
  const size_t dim = axis < 0 ? axis + dims.size() : axis;
  if (dim >= dims.size() ||
      out.shape().NumDimensions() != dims.size() - 1 + index_dims.size()) {
    return std::nullopt;
  }
  const int64_t* out_dim = out.shape().GetDims().data();
  int64_t slabs = 1;
  auto row = static_cast<int64_t>(type->Size());
  for (size_t i = 0; i < dim; slabs *= dims[i++]) {
    if (*out_dim++ != dims[i]) return std::nullopt;
  }
  for (const int64_t index_dim : index_dims) {
    if (*out_dim++ != index_dim) return std::nullopt;
  }
  for (size_t i = dim + 1; i < dims.size(); row *= dims[i++]) {
    if (*out_dim++ != dims[i]) return std::nullopt;
  }
  if (slabs * count > tuning.tiny_rows ||
      slabs * count * row > tuning.task_min_bytes) {
    return std::nullopt;
  }
  return TinyGather{slabs, dims[dim], row, wide};
}

// False if an index is bad. The general path then says which.
inline bool RunTinyGather(const TinyGather& plan, const TensorView& data,
                          const TensorView& indices,
                          const MutableTensorView& out) {
  const auto [slabs, size, row, wide] = plan;
  const int64_t count = indices.size();
  const auto* const values = static_cast<const uint8_t*>(indices.data());
  const auto* from = static_cast<const uint8_t*>(data.data());
  auto* to = static_cast<uint8_t*>(out.data());
  for (int64_t slab = 0; slab < slabs; ++slab, from += size * row) {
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

#endif  // PLUCK_KERNELS_ROWS_TINY_GATHER_H_
