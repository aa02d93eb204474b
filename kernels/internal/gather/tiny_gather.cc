#include "pluck/kernels/internal/gather/tiny_gather.h"

#include <algorithm>
#include <cstring>

#include "pluck/kernels/internal/picks/repair_index.h"
#include "pluck/kernels/internal/simd/lookup_loops.h"

namespace pluck::internal {
namespace {

// Indices are checked this many at a time, and then serve every slab.
constexpr int64_t kTinyBatch = 64;

template <typename Index>
int64_t ReadOnce(const void* from) {
  Index value;
  std::memcpy(&value, from, sizeof(Index));
  // Pins the value, so that the compiler cannot read it again after the check.
  asm("" : "+r"(value));
  return value;
}

// The row that an index picks, or -1 if it is an error.
[[gnu::always_inline]] inline int64_t RowFor(const TinyGather& plan,
                                             int64_t value) {
  const int64_t wrap = plan.mode == IndexMode::kClip ? 0 : plan.axis_size;
  const int64_t index = value + (wrap & (value >> 63));
  if (static_cast<uint64_t>(index) < static_cast<uint64_t>(plan.axis_size)) {
    if (index < 0) __builtin_unreachable();  // Spares the caller its test.
    return index;
  }
  return plan.mode == IndexMode::kError
             ? -1
             : RepairIndex(value, plan.axis_size, plan.mode);
}

// kRowBytes is the size of a row, or 0 for a size with no specialisation. Such
// rows are copied by `row_loop`, or by memcpy if `row_loop` is null.
template <typename Index, size_t kRowBytes>
std::optional<BadIndex> CopyRows(const TinyGather& given, const uint8_t* data,
                                 const uint8_t* indices, int64_t count,
                                 uint8_t* out, CopyLoops::Copy row_loop) {
  const TinyGather plan = given;  // No store below can alias this.
  const size_t row = kRowBytes != 0 ? kRowBytes : plan.row_bytes;
  int64_t offsets[kTinyBatch];
  for (int64_t first = 0; first < count; first += kTinyBatch) {
    const int64_t batch = std::min(kTinyBatch, count - first);
    for (int64_t i = 0; i < batch; ++i) {
      const int64_t value =
          ReadOnce<Index>(indices + (first + i) * sizeof(Index));
      const int64_t index = RowFor(plan, value);
      if (index < 0) return BadIndex{first + i, value};
      offsets[i] = index * plan.axis_stride;
      if (kRowBytes != 0)
        std::memcpy(out + (first + i) * row, data + offsets[i], row);
    }
    for (int64_t slab = kRowBytes != 0 ? 1 : 0; slab < plan.slabs; ++slab) {
      const uint8_t* const from = data + slab * plan.slab_stride;
      uint8_t* const to = out + (slab * count + first) * row;
      if (kRowBytes == 0 && row_loop != nullptr) {
        row_loop({from, offsets, static_cast<size_t>(batch), row, to});
        continue;
      }
      for (int64_t i = 0; i < batch; ++i)
        std::memcpy(to + i * row, from + offsets[i], row);
    }
  }
  return std::nullopt;
}

[[gnu::noinline]] std::optional<BadIndex> LookUpRows(int64_t target,
                                                     const TinyGather& plan,
                                                     const uint8_t* data,
                                                     const TensorView& indices,
                                                     uint8_t* out) {
  const LookupLoops& loops = GetLookupLoops(target);
  const bool wide = indices.type()->BitWidth() == 64;
  const auto loop = plan.axis_stride == plan.row_bytes
                        ? loops.look_up[wide ? 3 : 2][Log2(plan.row_bytes)]
                        : loops.look_up_strided[0][wide][Log2(plan.row_bytes)];
  const auto count = static_cast<size_t>(indices.size());
  for (int64_t slab = 0; slab < plan.slabs;
       ++slab, out += count * plan.row_bytes) {
    const LookupEnd end = loop({data + slab * plan.slab_stride,
                                plan.axis_size,
                                indices.data(),
                                /*is_signed=*/true,
                                count,
                                out,
                                0,
                                {},
                                plan.axis_stride});
    if (end.position != count) {
      return BadIndex{static_cast<int64_t>(end.position),
                      static_cast<int64_t>(end.bad_index)};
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
                              absl::Span<const int64_t> index_dims) {
  int64_t dims[kMaxRank];
  size_t rank = 0;
  for (size_t i = 0; i < data.shape().NumDimensions(); ++i) {
    if (i != plan.axis) {
      dims[rank++] = data.shape()[i];
      continue;
    }
    for (const int64_t dim : index_dims) dims[rank++] = dim;
  }
  return {dims, rank};
}

std::optional<BadIndex> CopyOneRow(const TinyGather& plan,
                                   const TensorView& data,
                                   const TensorView& indices, void* out) {
  const int64_t value = indices.type()->BitWidth() == 64
                            ? ReadOnce<int64_t>(indices.data())
                            : ReadOnce<int32_t>(indices.data());
  const int64_t index = RowFor(plan, value);
  if (index < 0) return BadIndex{0, value};
  std::memcpy(
      out, static_cast<const uint8_t*>(data.data()) + index * plan.axis_stride,
      plan.row_bytes);
  return std::nullopt;
}

std::optional<BadIndex> CopyFewRows(int64_t target, const TinyGather& plan,
                                    const TensorView& data,
                                    const TensorView& indices, void* out) {
  if (plan.looks_up) {
    return LookUpRows(target, plan, static_cast<const uint8_t*>(data.data()),
                      indices, static_cast<uint8_t*>(out));
  }
  const auto loop = indices.type()->BitWidth() == 64
                        ? LoopFor<int64_t>(plan.row_bytes)
                        : LoopFor<int32_t>(plan.row_bytes);
  return loop(
      plan, static_cast<const uint8_t*>(data.data()),
      static_cast<const uint8_t*>(indices.data()), indices.size(),
      static_cast<uint8_t*>(out),
      plan.row_loop
          ? GetCopyLoops(target).rows[static_cast<int>(*plan.row_loop)][0][0]
          : nullptr);
}

}  // namespace pluck::internal
