// The output shape of each operator. Unknown dimensions are carried through,
// and a check that needs one is left to the kernel. Internal: the operators'
// headers offer these with their options.

#ifndef PLUCK_SHAPE_OUTPUT_SHAPE_H_
#define PLUCK_SHAPE_OUTPUT_SHAPE_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "pluck/shape/tensor_shape.h"

namespace pluck::internal {

absl::Status CheckRank(size_t rank);

// `axis` as a dimension of `shape`, counting from the end if it is negative.
absl::StatusOr<size_t> ResolveAxis(const TensorShape& shape, int64_t axis);

// A set of distinct axes, as a bit for each dimension of `shape`.
absl::StatusOr<uint64_t> ResolveAxes(const TensorShape& shape,
                                     absl::Span<const int64_t> axes);

// `shape` without such a set of axes, or with 1 in their places.
TensorShape ReducedShape(const TensorShape& shape, uint64_t axes,
                         bool keep_dims);

absl::StatusOr<TensorShape> GatherShape(const TensorShape& data,
                                        const TensorShape& indices,
                                        int64_t axis, int64_t batch_dims);

absl::StatusOr<TensorShape> GatherElementsShape(const TensorShape& data,
                                                const TensorShape& indices,
                                                int64_t axis);

absl::StatusOr<TensorShape> GatherNDShape(const TensorShape& data,
                                          const TensorShape& indices,
                                          int64_t batch_dims);

// The indices or the offsets may be null.
absl::StatusOr<TensorShape> GatherReduceShape(const TensorShape& data,
                                              const TensorShape* indices,
                                              const TensorShape* offsets);

// The shape when `count` slices are kept.
absl::StatusOr<TensorShape> CompressShape(const TensorShape& data,
                                          const TensorShape& condition,
                                          std::optional<int64_t> axis,
                                          int64_t count);

// That of data[mask], for a mask with `hits` hits over the first dimensions.
absl::StatusOr<TensorShape> BooleanMaskShape(const TensorShape& data,
                                             const TensorShape& mask,
                                             int64_t hits);

absl::StatusOr<TensorShape> TopKShape(const TensorShape& x, int64_t k,
                                      int64_t axis);

// With no axis, that of the best of all the elements.
absl::StatusOr<TensorShape> ArgMaxShape(const TensorShape& x,
                                        std::optional<int64_t> axis,
                                        bool keep_dims);

// That of an updated copy of the data, whose rank has been checked.
TensorShape SameShape(const TensorShape& data);

// Whether NumPy could assign `given` to `wanted`. The two names are for the
// error.
absl::Status CheckBroadcast(const char* given_name, const TensorShape& given,
                            const TensorShape& wanted, const char* wanted_name);

}  // namespace pluck::internal

#endif  // PLUCK_SHAPE_OUTPUT_SHAPE_H_
