#include "pluck/kernels/sparse.h"

#include <cstring>
#include <utility>

#include "absl/strings/str_join.h"
#include "pluck/kernels/call.h"
#include "pluck/kernels/hits.h"
#include "pluck/kernels/layout/addressing.h"
#include "pluck/kernels/rows/copy_sinks.h"
#include "pluck/kernels/steps.h"

namespace pluck {
namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

absl::StatusOr<SparseTensor> ToSparse(Call& call, const TensorView& dense) {
  BitmapStorage storage;
  PLUCK_RETURN_IF_ERROR(ScanHits(call, "dense", dense, nullptr, storage));
  const Bitmap& bitmap = storage.bitmap();
  NewTensor output(call.context);
  PLUCK_ASSIGN_OR_RETURN(
      Tensor coordinates,
      output.Take(WriteCoordinates(call, bitmap, dense.shape(),
                                   {Layout::kCountByRank}, output)));
  PLUCK_ASSIGN_OR_RETURN(
      Tensor values,
      AllocateTensor(call.context, dense.type(), {bitmap.hits()}));
  PLUCK_RETURN_IF_ERROR(CopyByBitmap(
      call, dense, 0, dense.shape().NumDimensions(), bitmap, values.data()));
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

// Zeroes the output, and then hands the sink each value. `seen` has a zero bit
// for each element.
absl::Status PlaceValues(const SparseTensor& sparse, const PartSink& sink,
                         uint8_t* seen) {
  const TensorShape& shape = sparse.dense_shape();
  sink.Fill(0, shape.Size());
  for (int64_t i = 0; i < sparse.values().size(); ++i) {
    PLUCK_ASSIGN_OR_RETURN(const int64_t position,
                           FlatPosition(shape, sparse.coordinates(), i));
    if ((seen[position / 8] >> position % 8 & 1) != 0) {
      return Invalid("value ", i, " repeats a coordinate: flat position ",
                     position, " of ", shape);
    }
    seen[position / 8] |= 1 << position % 8;
    sink.TakePart(i * UnitsPerElement(sparse.type()), 0, 1, position);
  }
  return absl::OkStatus();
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
  std::memset(seen.data(), 0, seen.size());

  // Rows of one element, which this thread places one at a time.
  Addressing rows;
  rows.kind = KindOf(sparse.type());
  rows.width = UnitsPerElement(sparse.type());
  rows.picks = dense.size();
  CopyPlan plan;
  plan.sink = ChooseSink(rows, 1, TuningOf(context));
  absl::Status placed;
  PLUCK_RETURN_IF_ERROR(WithCopySink(
      TargetOf(context), plan, rows, {values, dense.data()},
      [&](const PartSink& sink) {
        placed = PlaceValues(sparse, sink, static_cast<uint8_t*>(seen.data()));
      }));
  if (!placed.ok()) return placed;
  return dense;
}

}  // namespace

absl::StatusOr<SparseTensor> DenseToSparse(const Context& context,
                                           const TensorView& dense) {
  Call call(context, "DenseToSparse", &dense);
  return call.Finish(ToSparse(call, dense));
}

absl::StatusOr<Tensor> SparseToDense(const Context& context,
                                     const SparseTensor& sparse) {
  const Call call(context, "SparseToDense", &sparse.values().view(),
                  &sparse.coordinates().view());
  return call.Finish(ToDense(context, sparse));
}

}  // namespace pluck
