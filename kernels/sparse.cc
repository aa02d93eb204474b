#include "pluck/kernels/sparse.h"

#include <cstring>
#include <utility>

#include "absl/strings/str_join.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/gather/compress_steps.h"
#include "pluck/kernels/internal/masks/coordinate_steps.h"
#include "pluck/kernels/internal/masks/find_hits.h"
#include "pluck/kernels/internal/scatter/scatter_steps.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

absl::StatusOr<SparseTensor> ToSparse(Call& call, const TensorView& dense) {
  MaskHits hits;
  PLUCK_RETURN_IF_ERROR(hits.Find(call, "dense", dense));
  const Bitmap& bitmap = hits.bitmap();
  NewTensor output(call.context);
  PLUCK_ASSIGN_OR_RETURN(
      Tensor coordinates,
      output.Take(WriteCoordinates(call, bitmap, dense.shape(),
                                   {Layout::kCountByRank}, output)));
  PLUCK_ASSIGN_OR_RETURN(
      Tensor values,
      AllocateTensor(call.context, dense.type(), {bitmap.hits()}));
  PLUCK_RETURN_IF_ERROR(CopyByBitmap(call, dense, 0,
                                     dense.shape().NumDimensions(), bitmap,
                                     values.mutable_view()));
  return SparseTensor::Create(dense.shape(), std::move(coordinates),
                              std::move(values));
}

absl::StatusOr<int64_t> FlatPosition(const TensorShape& shape,
                                     const Tensor& coordinates, int64_t row) {
  const size_t rank = shape.NumDimensions();
  int64_t tuple[kMaxRank];
  if (rank != 0)
    std::memcpy(tuple,
                static_cast<const char*>(coordinates.data()) +
                    row * rank * sizeof(int64_t),
                rank * sizeof(int64_t));
  // Unsigned, as the dimensions of an empty shape may overflow.
  uint64_t position = 0;
  for (size_t k = 0; k < rank; ++k) {
    if (tuple[k] < 0 || tuple[k] >= shape[k]) {
      return absl::OutOfRangeError(
          absl::StrCat("coordinate [", absl::StrJoin(tuple, tuple + rank, ","),
                       "] of value ", row, " is outside ", shape));
    }
    position = position * shape[k] + tuple[k];
  }
  return static_cast<int64_t>(position);
}

// Lists the flat position of each value. `seen` has a zero bit for each
// element.
absl::Status ListPositions(const SparseTensor& sparse, uint8_t* seen,
                           int64_t* positions) {
  const TensorShape& shape = sparse.dense_shape();
  for (int64_t i = 0; i < sparse.values().size(); ++i) {
    PLUCK_ASSIGN_OR_RETURN(const int64_t position,
                           FlatPosition(shape, sparse.coordinates(), i));
    if ((seen[position / 8] >> position % 8 & 1) != 0) {
      return Invalid("value ", i, " repeats a coordinate: flat position ",
                     position, " of ", shape);
    }
    seen[position / 8] |= 1 << position % 8;
    positions[i] = position;
  }
  return absl::OkStatus();
}

absl::StatusOr<Tensor> ToDense(Call& call, const SparseTensor& sparse) {
  const Context& context = call.context;
  const TensorShape& shape = sparse.dense_shape();
  const Tensor& values = sparse.values();
  PLUCK_ASSIGN_OR_RETURN(Tensor dense,
                         AllocateTensor(context, sparse.type(), shape));
  if (sparse.type()->element_type() == ElementType::kFloat8E8M0 &&
      values.size() < dense.size()) {
    return Invalid("float8e8m0 has no zero, and only ", values.size(),
                   " of the ", dense.size(), " elements have values");
  }
  if (dense.size() == 0) {
    if (values.size() == 0) return dense;
    return FlatPosition(shape, sparse.coordinates(), 0).status();
  }
  PLUCK_ASSIGN_OR_RETURN(Tensor seen,
                         AllocateTensor(context, DataType::GetType<uint8_t>(),
                                        {dense.size() / 8 + 1}));
  std::memset(seen.data(), 0, seen.size());
  PLUCK_ASSIGN_OR_RETURN(
      Tensor positions,
      AllocateTensor(context, DataType::GetType<int64_t>(), {values.size()}));
  PLUCK_RETURN_IF_ERROR(ListPositions(sparse,
                                      static_cast<uint8_t*>(seen.data()),
                                      static_cast<int64_t*>(positions.data())));

  // New strings are already empty.
  if (KindOf(dense.type()) != ElementKind::kString)
    std::memset(dense.data(), 0, *dense.type()->ByteSize(dense.size()));
  const MutableTensorView flat(dense.type(), dense.data(), {dense.size()});
  PLUCK_RETURN_IF_ERROR(
      ScatterByIndices(call,
                       {flat, values, positions.shape(),
                        *ArithmeticOf(dense.type(), Reduction::kNone), flat,
                        /*out_is_new=*/true},
                       IndexedBy::kAxis, positions, 0, IndexRule()));
  return dense;
}

}  // namespace

absl::StatusOr<SparseTensor> DenseToSparse(const Context& context,
                                           const TensorView& dense) {
  Call call(context, "DenseToSparse", {&dense});
  return call.Finish(ToSparse(call, dense));
}

absl::StatusOr<Tensor> SparseToDense(const Context& context,
                                     const SparseTensor& sparse) {
  Call call(context, "SparseToDense",
            {&sparse.values().view(), &sparse.coordinates().view()});
  return call.Finish(ToDense(call, sparse));
}

}  // namespace pluck
