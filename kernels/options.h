// The options of the operators. Set them by name: more may be added at the end.
//
//   GatherOptions options;
//   options.mode = IndexMode::kClip;
//   Gather(context, data, indices, /*axis=*/0, options);

#ifndef PLUCK_KERNELS_OPTIONS_H_
#define PLUCK_KERNELS_OPTIONS_H_

#include <cstdint>
#include <optional>

#include "pluck/types/element_type.h"
#include "pluck/types/tensor_view.h"

namespace pluck {

// What Gather does with an index outside an axis of size n.
enum class IndexMode {
  kError,  // Outside [-n, n) is an OutOfRange error.
  kClip,   // Clamps to [0, n), as NumPy does: -1 is the first row.
  kWrap,   // Takes the index modulo n.
  kFill,   // Outside [-n, n) gives a row of the fill value.
};

struct GatherOptions {
  // The data and the indices share this many leading dimensions, and each batch
  // has its own indices, as in TensorFlow. At most the axis.
  int64_t batch_dims = 0;

  IndexMode mode = IndexMode::kError;

  // The fill value for kFill or a padding index: one element of the result's
  // type. The default has all bits zero, or is an empty string.
  std::optional<TensorView> fill = std::nullopt;

  // An index with exactly this value gives a row of the fill value, in any
  // mode. It may be outside the axis. A padding index of -1 is not the last
  // row.
  std::optional<int64_t> padding_index = std::nullopt;

  // Null means the data's type. float16 and bfloat16 can give float32, and
  // float32 can give either, rounded to nearest with ties to even.
  MLDataType result_type = nullptr;
};

// How a scatter combines an element with each of its updates. Integers wrap,
// and floats round at each step. For bool, kAdd and kMax are "or", and kMul and
// kMin are "and". Complex numbers add and multiply. Strings, bytes(n), and the
// packed and 8-bit floats can only be assigned.
enum class Reduction {
  kNone,  // The last update wins.
  kAdd,
  kMul,
  kMin,  // For kMin and kMax, any NaN wins, and -0.0 is below 0.0.
  kMax,
  // For integers and real floats. Integers are totalled exactly, and their mean
  // is rounded down. Floats of 16 bits are totalled in float32. A mean takes
  // scratch for a count for each row of the data. Unless the data is float32 or
  // float64, it also makes wider copies of all the data and all the updates.
  kMean,
};

// What a scatter does with an index outside an axis of size n.
enum class ScatterMode {
  kError,  // Outside [-n, n) is an OutOfRange error.
  kClip,   // Clamps to [0, n), as NumPy does: -1 is the first row.
  kWrap,   // Takes the index modulo n.
  kDrop,   // Skips the update of an index outside [-n, n).
};

struct ScatterOptions {
  Reduction reduction = Reduction::kNone;
  ScatterMode mode = ScatterMode::kError;

  // The update of an index with exactly this value is left out, in any mode. It
  // may be outside the axis. A padding index of -1 is not the last row.
  // ScatterND leaves out a tuple if any of its coordinates has this value.
  std::optional<int64_t> padding_index = std::nullopt;

  // Whether an element's own value takes part in its reduction. An element with
  // no update keeps its value either way.
  bool include_self = true;

  // The next two are only for Scatter, not ScatterElements or ScatterND.

  // For kAdd of integers or real floats: a factor for each index, of the data's
  // type. They are broadcast to the shape of the indices. Each product is
  // rounded before it is added.
  std::optional<TensorView> weights = std::nullopt;

  // Integers with the shape of the indices. If they are given, the updates are
  // those that Gather(updates, update_indices, axis) would give, but they are
  // not written out. `updates` then has the data's rank. Each of these indices
  // must be inside its axis, whatever the mode.
  std::optional<TensorView> update_indices = std::nullopt;
};

// MaskedScatter has no options yet.
struct MaskedScatterOptions {};

// How GatherReduce combines the rows of a bag into one row.
enum class BagReduction {
  kSum,
  kMean,  // The sum, divided by the count. Not for integers.
  kMin,   // For kMin and kMax, a NaN wins, and -0.0 is below 0.0.
  kMax,
};

struct GatherReduceOptions {
  BagReduction reduction = BagReduction::kSum;

  // For kSum, a factor for each index, or with no indices for each row. Weights
  // for float64, int32 or int64 data have the data's type. For other data they
  // are float32, float16 or bfloat16.
  std::optional<TensorView> weights = std::nullopt;

  // An index with exactly this value is skipped, and does not count towards a
  // mean. The value may be outside the data. A padding index of -1 is not the
  // last row.
  std::optional<int64_t> padding_index = std::nullopt;

  // Null means the data's type, or float32 for a quantised table. Totals in
  // float32 can give float32, float16 or bfloat16, and are rounded once. int32
  // data can give int32 or int64.
  MLDataType result_type = nullptr;
};

struct GatherDequantizeOptions {
  // The result is float32, float16 or bfloat16. Null means float32.
  MLDataType result_type = nullptr;
  IndexMode mode = IndexMode::kError;  // kFill gives zeros.

  // An index with exactly this value gives zeros, as in GatherOptions.
  std::optional<int64_t> padding_index = std::nullopt;
};

struct TopKOptions {
  bool largest = true;  // If not, the smallest.
  bool sorted = true;   // Best first. If not, in the order of the indices.
  bool by_magnitude = false;
  // Or kInt32, if the axis fits it.
  ElementType index_type = ElementType::kInt64;
};

// For ArgMax and ArgMin.
struct ArgMaxOptions {
  bool keep_dims = false;    // Leaves the axis in the shape, with size 1.
  bool select_last = false;  // Of equal elements, the last and not the first.
  // Or kInt32, if every index fits it.
  ElementType index_type = ElementType::kInt64;
};

// For GroupIndices and BinCount. A key is treated as a scatter's index is, so a
// negative one counts from the last group.
struct GroupOptions {
  ScatterMode mode = ScatterMode::kError;

  // A key with exactly this value is left out, in any mode.
  std::optional<int64_t> padding_index = std::nullopt;

  // Of the results. Or kInt32, if the number of keys fits it.
  ElementType index_type = ElementType::kInt64;
};

struct UniqueOptions {
  bool sorted = true;  // If not, in the order in which the values first come.

  // The results that Unique gives besides the values. UniqueInto ignores these.
  bool first_indices = false;
  bool inverse = false;
  bool counts = false;

  // Of those results. Or kInt32, if the number of elements fits it.
  ElementType index_type = ElementType::kInt64;
};

struct CountOptions {
  bool keep_dims = false;  // Leaves each axis in the shape, with size 1.
};

// How the coordinates of N hits are laid out. Hits are in row-major order.
enum class Layout {
  kRankByCount,  // [rank, N], as in ONNX.
  kCountByRank,  // [N, rank], as in PyTorch.
  kFlat,         // [N]: positions in the flattened input.
};

// As a NonZeroOptions::fill, this stands for the lowest value of the coordinate
// type. That value is outside every axis, so a gather or a scatter cannot
// mistake it for an index that counts from the end.
inline constexpr int64_t kLowestCoordinate = INT64_MIN;

struct NonZeroOptions {
  Layout layout = Layout::kRankByCount;

  // kInt64, or kInt32 if every dimension (for kFlat, the size) fits it.
  ElementType coordinate_type = ElementType::kInt64;

  // Fixes N, for static memory plans. If there are more hits, the rest are left
  // out. If there are fewer, the unused coordinates are set to `fill`.
  std::optional<int64_t> capacity = std::nullopt;
  int64_t fill = kLowestCoordinate;
};

}  // namespace pluck

#endif  // PLUCK_KERNELS_OPTIONS_H_
