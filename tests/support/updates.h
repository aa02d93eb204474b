// What the references of the scatters share: a serial loop that applies updates
// to rows.

#ifndef PLUCK_TESTS_SUPPORT_UPDATES_H_
#define PLUCK_TESTS_SUPPORT_UPDATES_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "pluck/kernels/options.h"
#include "pluck/tests/support/array.h"

namespace pluck::testing::reference {

// The target of an update that is left out.
inline constexpr int64_t kDropped = -1;

struct Scattered {
  // Returns `got` with the NaN payloads of `array`, wherever a reduction made a
  // NaN in both.
  Array WithOurNaNs(Array got) const;

  Array array = {};
  std::vector<bool> reduced = {};  // Whether each element was reduced.
};

bool HasReduction(MLDataType type, Reduction reduction);

// Checks the reduction, and resolves the indices by the options.
absl::StatusOr<Dims> Picks(const Array& data, const Array& indices,
                           const Dims& sizes, const ScatterOptions& options);

// The updates, broadcast to `shape`, are rows of one length. Row r goes to row
// targets[r] of the data.
Scattered Apply(const Array& data, const Dims& targets, const Array& updates,
                const Dims& shape, Reduction reduction,
                bool include_self = true);

// The updates times the weights, both broadcast to `shape`.
Array Weighted(const Array& updates, const Dims& shape, const Array& weights);

}  // namespace pluck::testing::reference

#endif  // PLUCK_TESTS_SUPPORT_UPDATES_H_
