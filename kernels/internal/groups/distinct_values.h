// Finds the distinct values of a tensor, and writes Unique's results.

#ifndef PLUCK_KERNELS_INTERNAL_GROUPS_DISTINCT_VALUES_H_
#define PLUCK_KERNELS_INTERNAL_GROUPS_DISTINCT_VALUES_H_

#include <cstdint>

#include "absl/status/status.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/call/scratch.h"
#include "pluck/kernels/internal/groups/key_reader.h"
#include "pluck/kernels/internal/groups/numbered_keys.h"

namespace pluck::internal {

// Contiguous tensors. All but the values may be null.
struct UniqueBuffers {
  uint8_t* values;
  uint8_t* first_indices;
  uint8_t* inverse;
  uint8_t* counts;
  int64_t index_bytes;
};

class DistinctValues {
 public:
  // The keys must fall as the values rise. Both arguments must outlive this.
  DistinctValues(Call& call, const KeyReader& keys)
      : call_(call), keys_(keys) {}

  // Fails only if there is no memory. Unless `sorted`, the values are in the
  // order in which they first come.
  absl::Status Find(bool sorted);

  // These come after Find.
  int64_t size() const { return numbered_.distinct; }
  void Write(const UniqueBuffers& out) const;

 private:
  absl::Status TallyNumbers();
  absl::Status Reorder(bool sorted);
  template <typename Value>
  void WriteDistinct(const UniqueBuffers& out, int64_t begin,
                     int64_t end) const;

  Call& call_;
  const KeyReader& keys_;
  NumberedKeys numbered_;
  // Unless the numbers are in the wanted order: the place of each number among
  // the results, and then the number in each place.
  ScratchBlock order_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GROUPS_DISTINCT_VALUES_H_
