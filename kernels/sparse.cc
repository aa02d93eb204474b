#include "pluck/kernels/sparse.h"

#include <cstring>
#include <string>
#include <utility>

#include "absl/strings/str_join.h"
#include "pluck/kernels/gather_nd.h"
#include "pluck/kernels/nonzero.h"
#include "pluck/kernels/plan/checks.h"
#include "pluck/kernels/plan/row_mover.h"
#include "pluck/kernels/plan/walk.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

absl::StatusOr<SparseTensor> ToSparse(const Context& context,
                                      const TensorView& dense) {
  PLUCK_ASSIGN_OR_RETURN(Tensor coordinates,
                         NonZero(context, dense, {Layout::kCountByRank}));
  // GatherND needs a dimension, so a scalar is gathered as a vector of one.
  const int64_t zero = 0;
  PLUCK_ASSIGN_OR_RETURN(
      Tensor values,
      dense.shape().NumDimensions() != 0
          ? GatherND(context, dense, coordinates)
          : GatherND(context, TensorView(dense.type(), dense.data(), {1}),
                     TensorView(&zero, {coordinates.shape()[0], 1})));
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
  uint64_t position =
      0;  // Unsigned, as the dimensions of an empty shape may overflow.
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

absl::StatusOr<Tensor> ToDense(const Context& context,
                               const SparseTensor& sparse) {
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
  auto* const seen_bits = static_cast<uint8_t*>(seen.data());
  std::memset(seen_bits, 0, seen.size());

  RowMover mover(context, values, 1, dense.mutable_view(), nullptr);
  mover.Fill(0, dense.size());
  for (int64_t i = 0; i < values.size(); ++i) {
    PLUCK_ASSIGN_OR_RETURN(const int64_t position,
                           FlatPosition(shape, sparse.coordinates(), i));
    if ((seen_bits[position / 8] >> position % 8 & 1) != 0) {
      return Invalid("value ", i, " repeats a coordinate: flat position ",
                     position, " of ", shape);
    }
    seen_bits[position / 8] |= 1 << position % 8;
    const int64_t offset = i * UnitsPerElement(sparse.type());
    mover.Move(0, &offset, 1, position, {});
  }
  mover.Flush();
  PLUCK_RETURN_IF_ERROR(mover.Outcome());
  return dense;
}

}  // namespace

absl::StatusOr<SparseTensor> DenseToSparse(const Context& context,
                                           const TensorView& dense) {
  return WithErrorPrefix("DenseToSparse", ToSparse(context, dense));
}

absl::StatusOr<Tensor> SparseToDense(const Context& context,
                                     const SparseTensor& sparse) {
  return WithErrorPrefix("SparseToDense", ToDense(context, sparse));
}

}  // namespace pluck
