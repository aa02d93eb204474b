// The plan for writing the coordinates of a bitmap's hits.

#ifndef PLUCK_KERNELS_INTERNAL_MASKS_COORDINATE_PLAN_H_
#define PLUCK_KERNELS_INTERNAL_MASKS_COORDINATE_PLAN_H_

#include <cstdint>
#include <string>

#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/layout/store_mode.h"
#include "pluck/kernels/internal/masks/chunk_tasks.h"
#include "pluck/kernels/internal/masks/decoding.h"
#include "pluck/kernels/options.h"
#include "pluck/shape/tensor_shape.h"

namespace pluck::internal {

enum class CoordinateOrder : uint8_t {
  kFewPositions,  // So few that each is simply stored as it is found.
  kPositions,     // One coordinate for each hit, so there is nothing to divide.
  kByDimension,   // A list for each dimension.
  kByHit,         // A tuple for each hit.
};

inline constexpr const char* kCoordinateOrderNames[] = {
    "few positions", "positions", "coordinates by dimension",
    "coordinates by hit"};

// Coordinates are computed in 16 bits. A coordinate below kShortDim, plus a
// position within a chunk, fits in the 15 bits that DecodeLoops::divide allows.
inline constexpr int64_t kShortDim = kMaxChunkWords * 64;
static_assert(kShortDim + kMaxChunkWords * 64 <= 1 << 15);

struct CoordinatePlan {
  CoordinateOrder order = CoordinateOrder::kPositions;
  int64_t rank = 1;      // The coordinates of a hit.
  int64_t width = 0;     // The bytes in a coordinate.
  int64_t capacity = 0;  // The hits that the output has room for.
  int64_t hits = 0;      // Those that are written; the rest is filled.

  // The writer never divides by a dimension longer than kShortDim. Instead it
  // cuts the lists of hits wherever that dimension starts again, which is every
  // `cut_every` elements. 0 if no dimension after the first is that long.
  int64_t cut_every = 0;

  DecodePlan decode;
  StoreMode stores = StoreMode::kPlain;
  int64_t stream_min_coordinates = 0;

  ChunkCosts costs;
  int64_t tasks = 1;
  int64_t fill_tasks = 1;
};

// What the planner needs to know of a call besides its shape and options.
struct CoordinateTraits {
  int64_t size = 0;  // Of the input.
  int64_t hits = 0;
  bool out_is_aligned = true;  // To a coordinate.
  Compression compression = Compression::kNone;
};

// `shape` is the input's, and the options have been checked.
CoordinatePlan PlanCoordinates(const TensorShape& shape,
                               const NonZeroOptions& options,
                               const CoordinateTraits& traits,
                               const Resources& resources);

// "positions, decode by compress, plain stores, 1 task".
std::string ToString(const CoordinatePlan& plan);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_MASKS_COORDINATE_PLAN_H_
