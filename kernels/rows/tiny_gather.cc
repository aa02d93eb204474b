#include "pluck/kernels/rows/tiny_gather.h"

#include <cstring>

#include "pluck/kernels/rows/repair_index.h"

namespace pluck::internal {
namespace {

// kRowBytes is 0 for a size that has no loop of its own.
template <typename Index, size_t kRowBytes>
std::optional<BadIndex> CopyRows(const TinyGather& given, const uint8_t* from,
                                 const uint8_t* indices, int64_t count,
                                 uint8_t* to) {
  const TinyGather plan = given;  // No store below can alias this.
  const size_t row = kRowBytes != 0 ? kRowBytes : plan.row_bytes;
  const int64_t wrap = plan.mode == IndexMode::kClip ? 0 : plan.axis_size;
  for (int64_t slab = 0; slab < plan.slabs; ++slab) {
    const uint8_t* const table = from + slab * plan.slab_stride;
    for (int64_t i = 0; i < count; ++i, to += row) {
      Index value;
      std::memcpy(&value, indices + i * sizeof(Index), sizeof(Index));
      // Pins the value, so that the compiler cannot read it again after the
      // check.
      asm("" : "+r"(value));
      int64_t index = value + (wrap & (int64_t{value} >> 63));
      if (static_cast<uint64_t>(index) >=
          static_cast<uint64_t>(plan.axis_size)) {
        if (plan.mode == IndexMode::kError) return BadIndex{i, value};
        index = RepairIndex(value, plan.axis_size, plan.mode);
      }
      std::memcpy(to, table + index * plan.axis_stride, row);
    }
  }
  return std::nullopt;
}

template <typename Index>
auto LoopFor(int64_t row_bytes) {
  switch (row_bytes) {
    case 1:
      return CopyRows<Index, 1>;
    case 2:
      return CopyRows<Index, 2>;
    case 4:
      return CopyRows<Index, 4>;
    case 8:
      return CopyRows<Index, 8>;
    case 16:
      return CopyRows<Index, 16>;
    default:
      return CopyRows<Index, 0>;
  }
}

}  // namespace

TensorShape ShapeOfTinyGather(const TinyGather& plan, const TensorView& data,
                              const TensorView& indices) {
  int64_t dims[kMaxRank];
  size_t rank = 0;
  for (size_t i = 0; i < data.shape().NumDimensions(); ++i) {
    if (i != plan.axis) {
      dims[rank++] = data.shape()[i];
      continue;
    }
    for (const int64_t dim : indices.shape().GetDims()) dims[rank++] = dim;
  }
  return {dims, rank};
}

std::optional<BadIndex> RunTinyGather(const TinyGather& plan,
                                      const TensorView& data,
                                      const TensorView& indices, void* out) {
  const auto loop = indices.type()->BitWidth() == 64
                        ? LoopFor<int64_t>(plan.row_bytes)
                        : LoopFor<int32_t>(plan.row_bytes);
  return loop(plan, static_cast<const uint8_t*>(data.data()),
              static_cast<const uint8_t*>(indices.data()), indices.size(),
              static_cast<uint8_t*>(out));
}

}  // namespace pluck::internal
