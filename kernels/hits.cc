#include "pluck/kernels/hits.h"

#include <limits>
#include <memory>
#include <utility>

#include "pluck/kernels/plan/checks.h"
#include "pluck/kernels/plan/coordinates.h"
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
absl::Status CheckAndScan(Bitmap& bitmap, const TensorView& x,
                          const Comparison* comparison,
                          const NonZeroOptions& options) {
  PLUCK_RETURN_IF_ERROR(CheckInput("x", x));
  PLUCK_RETURN_IF_ERROR(CoordinatesShape(x.shape(), 0, options).status());
  return bitmap.Scan("x", x, comparison);
}

}  // namespace

absl::StatusOr<NonZeroScan> ScanState::Scan(const Context& context,
                                            const TensorView& x,
                                            const Comparison* comparison) {
  auto state = std::make_unique<ScanState>(context);
  PLUCK_RETURN_IF_ERROR(state->bitmap.Scan("x", x, comparison));
  state->shape = x.shape();
  return NonZeroScan(std::move(state));
}

absl::StatusOr<const ScanState*> ScanState::Of(const NonZeroScan& scan) {
  if (scan.state_ == nullptr) return Invalid("the scan was moved from");
  return scan.state_.get();
}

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

absl::Status CheckAndWriteHits(const Bitmap& bitmap, const TensorShape& shape,
                               const TensorView* x,
                               const MutableTensorView& out,
                               const NonZeroOptions& options) {
  return CheckAndRun(out, CoordinateType(options),
                     CoordinatesShape(shape, bitmap.hits(), options), {x},
                     [&](const auto& to) {
                       WriteCoordinates(bitmap, shape, options, to);
                       return absl::OkStatus();
                     });
}

absl::StatusOr<Tensor> FindHits(const Context& context, const TensorView& x,
                                const Comparison* comparison,
                                const NonZeroOptions& options) {
  Bitmap bitmap(context);
  PLUCK_RETURN_IF_ERROR(CheckAndScan(bitmap, x, comparison, options));
  return AllocateAndRun(context, CoordinateType(options),
                        CoordinatesShape(x.shape(), bitmap.hits(), options),
                        [&](const auto& out) {
                          WriteCoordinates(bitmap, x.shape(), options, out);
                          return absl::OkStatus();
                        });
}

absl::StatusOr<int64_t> FindHitsInto(const Context& context,
                                     const TensorView& x,
                                     const Comparison* comparison,
                                     const MutableTensorView& out,
                                     const NonZeroOptions& options) {
  Bitmap bitmap(context);
  PLUCK_RETURN_IF_ERROR(CheckAndScan(bitmap, x, comparison, options));
  PLUCK_RETURN_IF_ERROR(CheckAndWriteHits(bitmap, x.shape(), &x, out, options));
  return bitmap.hits();
}

}  // namespace pluck::internal
