// The scatters as serial loops, sharing no code with the library. As in
// reference.h, shapes and axes must be valid, and the library's message for an
// error must contain the one here.

#ifndef PLUCK_TESTS_SUPPORT_SCATTER_REFERENCE_H_
#define PLUCK_TESTS_SUPPORT_SCATTER_REFERENCE_H_

#include <cstddef>
#include <vector>

#include "absl/status/statusor.h"
#include "pluck/kernels/options.h"
#include "pluck/tests/support/array.h"

namespace pluck::testing::reference {

struct Scattered {
  // `got`, with the payloads of `array` where a reduction made NaNs in both.
  Array WithOurNaNs(Array got) const;

  Array array;
  std::vector<bool> reduced;  // For each element.
};

bool HasReduction(MLDataType type, Reduction reduction);

absl::StatusOr<Scattered> Scatter(const Array& data, const Array& indices,
                                  const Array& updates, size_t axis,
                                  const ScatterOptions& options = {});

absl::StatusOr<Scattered> ScatterElements(const Array& data,
                                          const Array& indices,
                                          const Array& updates, size_t axis,
                                          const ScatterOptions& options = {});

absl::StatusOr<Scattered> ScatterND(const Array& data, const Array& indices,
                                    const Array& updates,
                                    const ScatterOptions& options = {});

// The wrong number of rows is an error.
absl::StatusOr<Scattered> MaskedScatter(const Array& data, const Array& mask,
                                        const Array& values);

// The shapes that the updates are broadcast to.
Dims ScatterUpdateShape(const Dims& data, const Dims& indices, size_t axis);
Dims ScatterNDUpdateShape(const Dims& data, const Dims& indices);
Dims MaskedScatterValueShape(const Dims& data, const Array& mask);

}  // namespace pluck::testing::reference

#endif  // PLUCK_TESTS_SUPPORT_SCATTER_REFERENCE_H_
