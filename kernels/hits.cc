#include "pluck/kernels/hits.h"

#include <limits>

#include "pluck/kernels/layout/checks.h"
#include "pluck/kernels/steps.h"
#include "pluck/shape/output_shape.h"

namespace pluck::internal {
namespace {

MLDataType CoordinateType(const NonZeroOptions& options) {
  return options.coordinate_type == ElementType::kInt32
             ? DataType::GetType<int32_t>()
             : DataType::GetType<int64_t>();
}

absl::Status CheckFitsInt32(const TensorShape& x,
                            const NonZeroOptions& options) {
  constexpr int64_t kMost = std::numeric_limits<int32_t>::max();
  if (options.fill > kMost || options.fill < -kMost - 1) {
    return Invalid("the fill value ", options.fill, " does not fit int32");
  }
  if (options.layout == Layout::kFlat && x.Size() > kMost) {
    return Invalid("the size of ", x, " does not fit int32");
  }
  for (const int64_t dim : x.GetDims()) {
    if (dim > kMost)
      return Invalid("dimension ", dim, " of ", x, " does not fit int32");
  }
  return absl::OkStatus();
}

// Bad options are refused before the input is read.
absl::Status CheckAndScan(Call& call, const TensorView& x,
                          const Comparison* comparison,
                          const NonZeroOptions& options,
                          BitmapStorage& storage) {
  PLUCK_RETURN_IF_ERROR(CheckInput("x", x));
  PLUCK_RETURN_IF_ERROR(CoordinatesShape(x.shape(), 0, options).status());
  return ScanHits(call, "x", x, comparison, storage);
}

}  // namespace

absl::StatusOr<TensorShape> CoordinatesShape(const TensorShape& x, int64_t hits,
                                             const NonZeroOptions& options) {
  PLUCK_RETURN_IF_ERROR(CheckRank(x.NumDimensions()));
  if (options.coordinate_type == ElementType::kInt32) {
    PLUCK_RETURN_IF_ERROR(CheckFitsInt32(x, options));
  } else if (options.coordinate_type != ElementType::kInt64) {
    return Invalid("coordinates are int64 or int32, not element type ",
                   static_cast<int>(options.coordinate_type));
  }
  if (options.capacity.value_or(0) < 0)
    return Invalid("the capacity ", *options.capacity, " is negative");
  const int64_t count = options.capacity.value_or(hits);
  const auto rank = static_cast<int64_t>(x.NumDimensions());
  switch (options.layout) {
    case Layout::kRankByCount:
      return TensorShape{rank, count};
    case Layout::kCountByRank:
      return TensorShape{count, rank};
    case Layout::kFlat:
      return TensorShape{count};
  }
  return Invalid("layout ", static_cast<int>(options.layout), " is not known");
}

absl::StatusOr<Tensor> AllocateAndWriteHits(Call& call, const Bitmap& bitmap,
                                            const TensorShape& shape,
                                            const NonZeroOptions& options) {
  return AllocateAndRun(call.context, CoordinateType(options),
                        CoordinatesShape(shape, bitmap.hits(), options),
                        [&](const auto& out) {
                          WriteCoordinates(call, bitmap, shape, options, out);
                          return absl::OkStatus();
                        });
}

absl::Status CheckAndWriteHits(Call& call, const Bitmap& bitmap,
                               const TensorShape& shape,
                               const MutableTensorView& out,
                               const NonZeroOptions& options) {
  return CheckAndRun(out, CoordinateType(options),
                     CoordinatesShape(shape, bitmap.hits(), options),
                     {call.data}, [&](const auto& to) {
                       WriteCoordinates(call, bitmap, shape, options, to);
                       return absl::OkStatus();
                     });
}

absl::StatusOr<Tensor> FindHits(Call& call, const TensorView& x,
                                const Comparison* comparison,
                                const NonZeroOptions& options) {
  BitmapStorage storage;
  PLUCK_RETURN_IF_ERROR(CheckAndScan(call, x, comparison, options, storage));
  return AllocateAndWriteHits(call, storage.bitmap(), x.shape(), options);
}

absl::StatusOr<int64_t> FindHitsInto(Call& call, const TensorView& x,
                                     const Comparison* comparison,
                                     const MutableTensorView& out,
                                     const NonZeroOptions& options) {
  BitmapStorage storage;
  PLUCK_RETURN_IF_ERROR(CheckAndScan(call, x, comparison, options, storage));
  PLUCK_RETURN_IF_ERROR(
      CheckAndWriteHits(call, storage.bitmap(), x.shape(), out, options));
  return storage.bitmap().hits();
}

}  // namespace pluck::internal
