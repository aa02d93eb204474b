// The steps that the scatters share. The caller has checked everything except
// the values of the indices. Internal.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_SCATTER_STEPS_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_SCATTER_STEPS_H_

#include <cstddef>

#include "absl/status/status.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/picks/indexed_by.h"
#include "pluck/kernels/internal/picks/picks.h"
#include "pluck/kernels/internal/scatter/arithmetic.h"
#include "pluck/kernels/internal/scatter/update_extras.h"
#include "pluck/kernels/options.h"

namespace pluck::internal {

// The arguments of a scatter.
struct Scattering {
  bool is_in_place() const { return out.data() == data.data(); }

  const TensorView& data;
  const TensorView& updates;  // To assign, they may convert to the data's type.
  const TensorShape& picked;  // What the updates are broadcast to.
  Arithmetic arithmetic;
  // It has the data's shape, and is the data itself or overlaps no input.
  const MutableTensorView& out;
  // Whether nobody will see the output after an error.
  bool out_is_new;
  // With indices among these, `updates` stands for row 0 of each slab,
  // broadcast.
  ExtraInputs extras = {};
};

// Copies the data to the output, unless the scatter is in place.
absl::Status CopyData(Call& call, const Scattering& scattering);

// Copies the data to the output, and updates the rows that the indices pick.
// `axis` is a dimension of the data.
absl::Status ScatterByIndices(Call& call, const Scattering& scattering,
                              IndexedBy by, const TensorView& indices,
                              size_t axis, const IndexRule& rule);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_SCATTER_STEPS_H_
