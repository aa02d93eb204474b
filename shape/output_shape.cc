#include "pluck/shape/output_shape.h"

#include <algorithm>
#include <initializer_list>

#include "pluck/base/status.h"

namespace pluck::internal {
namespace {

using Dims = absl::Span<const int64_t>;

// The parts end to end, with every unknown dimension spelled kUnknownDim.
absl::StatusOr<TensorShape> Join(std::initializer_list<Dims> parts) {
  size_t rank = 0;
  for (Dims part : parts) rank += part.size();
  if (rank > kMaxRank) return WithErrorPrefix("the output", CheckRank(rank));
  int64_t dims[kMaxRank];
  int64_t* next = dims;
  for (Dims part : parts) {
    for (int64_t dim : part) *next++ = std::max(dim, kUnknownDim);
  }
  return TensorShape(dims, rank);
}

absl::Status CheckRanks(const TensorShape& data, const TensorShape& indices) {
  return CheckRank(std::max(data.NumDimensions(), indices.NumDimensions()));
}

// Writes the first `count` dimensions, which the two shapes must share.
absl::Status MergeBatch(const TensorShape& data, const TensorShape& indices,
                        size_t count, int64_t* batch) {
  for (size_t i = 0; i < count; ++i) {
    if (data[i] >= 0 && indices[i] >= 0 && data[i] != indices[i]) {
      return Invalid("batch dimension ", i, " differs between data ", data,
                     " and indices ", indices);
    }
    batch[i] = std::max(data[i], indices[i]);
  }
  return absl::OkStatus();
}

absl::Status CheckBatchDims(int64_t batch_dims, size_t most, const char* rule,
                            const TensorShape& data,
                            const TensorShape& indices) {
  if (static_cast<uint64_t>(batch_dims) <= most) return absl::OkStatus();
  return Invalid("batch_dims ", batch_dims, " is outside [0, ", most,
                 "] (data ", data, ", indices ", indices, "): ", rule);
}

}  // namespace

absl::Status CheckRank(size_t rank) {
  if (rank <= kMaxRank) return absl::OkStatus();
  return Invalid("rank ", rank, " is above the limit of ", kMaxRank);
}

absl::StatusOr<size_t> ResolveAxis(const TensorShape& shape, int64_t axis) {
  const auto rank = static_cast<int64_t>(shape.NumDimensions());
  if (rank == 0) return Invalid("data of rank 0 has no axis ", axis);
  if (axis < -rank || axis >= rank) {
    return Invalid("axis ", axis, " is outside [", -rank, ", ", rank - 1,
                   "] (data of shape ", shape, ")");
  }
  return static_cast<size_t>(axis < 0 ? axis + rank : axis);
}

absl::StatusOr<TensorShape> GatherShape(const TensorShape& data,
                                        const TensorShape& indices,
                                        int64_t axis, int64_t batch_dims) {
  PLUCK_RETURN_IF_ERROR(CheckRanks(data, indices));
  PLUCK_ASSIGN_OR_RETURN(const size_t dim, ResolveAxis(data, axis));
  PLUCK_RETURN_IF_ERROR(CheckBatchDims(
      batch_dims, std::min(dim, indices.NumDimensions()),
      "it must not exceed the axis or the indices' rank", data, indices));
  const auto batch_rank = static_cast<size_t>(batch_dims);
  int64_t batch[kMaxRank];
  PLUCK_RETURN_IF_ERROR(MergeBatch(data, indices, batch_rank, batch));
  return Join({Dims(batch, batch_rank),
               data.GetDims().subspan(batch_rank, dim - batch_rank),
               indices.GetDims().subspan(batch_rank),
               data.GetDims().subspan(dim + 1)});
}

absl::StatusOr<TensorShape> GatherElementsShape(const TensorShape& data,
                                                const TensorShape& indices,
                                                int64_t axis) {
  PLUCK_RETURN_IF_ERROR(CheckRanks(data, indices));
  PLUCK_ASSIGN_OR_RETURN(const size_t dim, ResolveAxis(data, axis));
  if (data.NumDimensions() != indices.NumDimensions()) {
    return Invalid("data ", data, " and indices ", indices, " differ in rank");
  }
  for (size_t i = 0; i < data.NumDimensions(); ++i) {
    if (i != dim && data[i] >= 0 && indices[i] > data[i]) {
      return Invalid("indices ", indices, " are larger than data ", data,
                     " in dimension ", i, ", which is not the axis");
    }
  }
  return Join({indices.GetDims()});
}

absl::StatusOr<TensorShape> GatherNDShape(const TensorShape& data,
                                          const TensorShape& indices,
                                          int64_t batch_dims) {
  PLUCK_RETURN_IF_ERROR(CheckRanks(data, indices));
  const size_t least = std::min(data.NumDimensions(), indices.NumDimensions());
  if (least == 0) {
    return Invalid("data ", data, " and indices ", indices,
                   " must both have rank 1 or more");
  }
  PLUCK_RETURN_IF_ERROR(CheckBatchDims(
      batch_dims, least - 1, "it must be below both ranks", data, indices));
  const auto batch_rank = static_cast<size_t>(batch_dims);
  const size_t last = indices.NumDimensions() - 1;
  if (indices[last] < 0) {
    return Invalid("the last dimension of indices ", indices,
                   " is unknown, so the output's rank cannot be known");
  }
  const auto depth = static_cast<size_t>(indices[last]);
  const size_t most = data.NumDimensions() - batch_rank;
  if (depth < 1 || depth > most) {
    return Invalid(
        "the last dimension of indices ", indices, " is outside [1, ", most,
        "] (data ", data,
        batch_dims != 0 ? absl::StrCat(", batch_dims ", batch_dims) : "", ")");
  }
  int64_t batch[kMaxRank];
  PLUCK_RETURN_IF_ERROR(MergeBatch(data, indices, batch_rank, batch));
  return Join({Dims(batch, batch_rank),
               indices.GetDims().subspan(batch_rank, last - batch_rank),
               data.GetDims().subspan(batch_rank + depth)});
}

absl::StatusOr<TensorShape> GatherReduceShape(const TensorShape& data,
                                              const TensorShape* indices,
                                              const TensorShape* offsets) {
  PLUCK_RETURN_IF_ERROR(CheckRanks(data, indices != nullptr ? *indices : data));
  PLUCK_RETURN_IF_ERROR(ResolveAxis(data, 0).status());
  const Dims row = data.GetDims().subspan(1);
  if (offsets == nullptr) {
    if (indices == nullptr)
      return Invalid("bags need indices, offsets or both");
    if (indices->NumDimensions() == 0)
      return Invalid("indices of rank 0 have no last dimension to be a bag");
    return Join({indices->GetDims().first(indices->NumDimensions() - 1), row});
  }
  if (offsets->NumDimensions() != 1 || (*offsets)[0] == 0) {
    return Invalid(
        "the offsets must be a vector with one more entry than there are bags, "
        "not ",
        *offsets);
  }
  if (indices != nullptr && indices->NumDimensions() != 1) {
    return Invalid("with offsets, the indices must be a vector, not ",
                   *indices);
  }
  return Join({{std::max<int64_t>((*offsets)[0], 0) - 1}, row});
}

absl::StatusOr<TensorShape> CompressShape(const TensorShape& data,
                                          const TensorShape& condition,
                                          std::optional<int64_t> axis,
                                          int64_t count) {
  PLUCK_RETURN_IF_ERROR(CheckRanks(data, condition));
  const size_t rank = condition.NumDimensions();
  int64_t merged[kMaxRank];
  if (rank != 1 && (axis.has_value() || rank != data.NumDimensions() ||
                    !MergeBatch(data, condition, rank, merged).ok())) {
    return Invalid("the condition ", condition, " must have rank 1",
                   axis ? "" : absl::StrCat(", or the data's shape ", data));
  }
  if (!axis.has_value()) return TensorShape{count};
  PLUCK_ASSIGN_OR_RETURN(const size_t dim, ResolveAxis(data, *axis));
  return Join({data.GetDims().first(dim), Dims(&count, 1),
               data.GetDims().subspan(dim + 1)});
}

absl::StatusOr<TensorShape> BooleanMaskShape(const TensorShape& data,
                                             const TensorShape& mask,
                                             int64_t hits) {
  PLUCK_RETURN_IF_ERROR(CheckRanks(data, mask));
  const size_t rank = mask.NumDimensions();
  int64_t merged[kMaxRank];
  if (rank > data.NumDimensions() ||
      !MergeBatch(data, mask, rank, merged).ok()) {
    return Invalid("the mask ", mask,
                   " must have the first dimensions of the data ", data);
  }
  return Join({Dims(&hits, 1), data.GetDims().subspan(rank)});
}

absl::StatusOr<uint64_t> ResolveAxes(const TensorShape& shape, Dims axes) {
  static_assert(kMaxRank <= 64);
  PLUCK_RETURN_IF_ERROR(CheckRank(shape.NumDimensions()));
  uint64_t set = 0;
  for (const int64_t axis : axes) {
    PLUCK_ASSIGN_OR_RETURN(const size_t dim, ResolveAxis(shape, axis));
    if ((set >> dim & 1) != 0)
      return Invalid("axis ", dim, " of ", shape, " is given twice");
    set |= uint64_t{1} << dim;
  }
  return set;
}

TensorShape ReducedShape(const TensorShape& shape, uint64_t axes,
                         bool keep_dims) {
  int64_t dims[kMaxRank];
  size_t rank = 0;
  for (size_t i = 0; i < shape.NumDimensions(); ++i) {
    const bool is_axis = (axes >> i & 1) != 0;
    if (!is_axis || keep_dims) dims[rank++] = is_axis ? 1 : shape[i];
  }
  return *Join({Dims(dims, rank)});
}

absl::StatusOr<TensorShape> TopKShape(const TensorShape& x, int64_t k,
                                      int64_t axis) {
  PLUCK_ASSIGN_OR_RETURN(const size_t dim, ResolveAxis(x, axis));
  if (k < 0 || (x[dim] >= 0 && k > x[dim])) {
    return Invalid("k is ", k, ", but must be from 0 to the size of axis ",
                   axis, " of ", x);
  }
  TensorShape shape = SameShape(x);
  shape[dim] = k;
  return shape;
}

absl::StatusOr<TensorShape> ArgMaxShape(const TensorShape& x,
                                        std::optional<int64_t> axis,
                                        bool keep_dims) {
  PLUCK_RETURN_IF_ERROR(CheckRank(x.NumDimensions()));
  uint64_t axes = ~uint64_t{0};
  if (axis) {
    PLUCK_ASSIGN_OR_RETURN(const size_t dim, ResolveAxis(x, *axis));
    axes = uint64_t{1} << dim;
  }
  for (size_t i = 0; i < x.NumDimensions(); ++i) {
    if ((axes >> i & 1) != 0 && x[i] == 0)
      return Invalid("axis ", i, " of ", x,
                     " is empty, so it has no best element");
  }
  return ReducedShape(x, axes, keep_dims);
}

TensorShape SameShape(const TensorShape& data) {
  return *Join({data.GetDims()});
}

absl::Status CheckBroadcast(const char* given_name, const TensorShape& given,
                            const TensorShape& wanted,
                            const char* wanted_name) {
  PLUCK_RETURN_IF_ERROR(CheckRank(given.NumDimensions()));
  const Dims from = given.GetDims();
  const Dims to = wanted.GetDims();
  for (size_t i = 1; i <= from.size(); ++i) {
    const int64_t dim = from[from.size() - i];
    const int64_t target = i <= to.size() ? to[to.size() - i] : 1;
    if (dim != 1 && dim != target && dim >= 0 && target >= 0) {
      return Invalid("the ", given_name, " ", given, " cannot be broadcast to ",
                     wanted, ", which is ", wanted_name);
    }
  }
  return absl::OkStatus();
}

}  // namespace pluck::internal
