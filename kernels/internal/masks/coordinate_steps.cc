#include "pluck/kernels/internal/masks/coordinate_steps.h"

#include <cstring>
#include <limits>

#include "pluck/base/status.h"
#include "pluck/kernels/internal/masks/coordinates.h"
#include "pluck/kernels/internal/masks/tiny_mask.h"
#include "pluck/shape/output_shape.h"

namespace pluck::internal {
namespace {

int64_t FillOf(const NonZeroOptions& options) {
  return options.fill == kLowestCoordinate &&
                 options.coordinate_type == ElementType::kInt32
             ? std::numeric_limits<int32_t>::min()
             : options.fill;
}

absl::Status CheckFitsInt32(const TensorShape& x,
                            const NonZeroOptions& options) {
  constexpr int64_t kMost = std::numeric_limits<int32_t>::max();
  if (FillOf(options) > kMost || FillOf(options) < -kMost - 1) {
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

}  // namespace

MLDataType CoordinateType(const NonZeroOptions& options) {
  return options.coordinate_type == ElementType::kInt32
             ? DataType::GetType<int32_t>()
             : DataType::GetType<int64_t>();
}

absl::Status CheckCoordinates(const TensorShape& x,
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
  if (options.layout < Layout::kRankByCount || options.layout > Layout::kFlat) {
    return Invalid("layout ", static_cast<int>(options.layout),
                   " is not known");
  }
  return absl::OkStatus();
}

TensorShape CoordinatesShape(const TensorShape& x, int64_t hits,
                             const NonZeroOptions& options) {
  const int64_t count = options.capacity.value_or(hits);
  const auto rank = static_cast<int64_t>(x.NumDimensions());
  if (options.layout == Layout::kRankByCount) return {rank, count};
  if (options.layout == Layout::kCountByRank) return {count, rank};
  return {count};
}

absl::Status WriteCoordinates(Call& call, const Bitmap& bitmap,
                              const TensorShape& x,
                              const NonZeroOptions& options, Output& output) {
  const MLDataType type = CoordinateType(options);
  const TensorShape shape = CoordinatesShape(x, bitmap.hits(), options);
  PLUCK_ASSIGN_OR_RETURN(void* const out, call.Provide(output, type, shape));
  const auto dims = shape.GetDims();
  if (dims.front() == 0 || dims.back() == 0) return absl::OkStatus();
  const CoordinateTraits traits = {
      bitmap.size, bitmap.hits(),
      (reinterpret_cast<uintptr_t>(out) & (type->Size() - 1)) == 0,
      CompressionOf(TargetOf(call.context))};
  const CoordinatePlan plan =
      PlanCoordinates(x, options, traits, call.resources);
  call.Note(plan);
  RunCoordinates(call.context, plan, bitmap, x, FillOf(options), out);
  return absl::OkStatus();
}

PLUCK_TINY_PATH int64_t TryTinyFind(const Context& context, const char* name,
                                    const Mask& x,
                                    const NonZeroOptions& options,
                                    Output& output) {
  static constexpr int64_t kOne = 1;
  const Layout layout = options.layout;
  const bool is_int32 = options.coordinate_type == ElementType::kInt32;
  if (x.view == nullptr || layout < Layout::kRankByCount ||
      layout > Layout::kFlat ||
      (layout != Layout::kFlat && x.view->shape().NumDimensions() != 1) ||
      (is_int32 ? options.fill != kLowestCoordinate
                : options.coordinate_type != ElementType::kInt64)) {
    return -1;
  }
  TinyMask tiny;
  if (!tiny.Scan(context, x, TinyMask::kMostVisited)) return -1;
  const int64_t hits = tiny.hits();
  const int64_t count = options.capacity.value_or(hits);
  if (count < hits || count > TinyMask::kMostVisited) return -1;
  const ShapeParts shape = {{&kOne, layout == Layout::kRankByCount ? 1U : 0U},
                            {&count, 1},
                            {&kOne, layout == Layout::kCountByRank ? 1U : 0U}};
  void* out = nullptr;
  if (!output.ProvideEarly(CoordinateType(options), shape, {x.view}, out,
                           OutputForms::kContiguous))
    return -1;
  const int64_t width = is_int32 ? 4 : 8;
  WriteFewPositions(tiny.words(), x.view->size(), width, out);
  const int64_t fill = FillOf(options);
  for (int64_t i = hits; i < count; ++i) {
    uint8_t* const to = static_cast<uint8_t*>(out) + i * width;
    is_int32 ? std::memcpy(to, &fill, 4) : std::memcpy(to, &fill, 8);
  }
  FinishWithoutCall(context, name, *x.view, nullptr, 0, TinyPlan{hits});
  return hits;
}

}  // namespace pluck::internal
