// Which picks are in which bag. A bag is some consecutive picks, whose rows are
// reduced to one.

#ifndef PLUCK_KERNELS_INTERNAL_BAGS_BAG_BOUNDS_H_
#define PLUCK_KERNELS_INTERNAL_BAGS_BAG_BOUNDS_H_

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "pluck/kernels/internal/bags/number_reader.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// The bags [first, end). By default, all of them.
struct BagRange {
  int64_t first = 0;
  int64_t end = INT64_MAX;
};

class BagBounds {
 public:
  // Bags given by offsets, which are a non-empty vector of integers.
  BagBounds(const TensorView& offsets, int64_t picks)
      : offsets_(offsets), bags_(offsets.size() - 1), picks_(picks) {}

  // Bags of the same length.
  BagBounds(int64_t bags, int64_t length)
      : bags_(bags), picks_(bags * length), length_(length) {}

  int64_t bags() const { return bags_; }
  int64_t picks() const { return picks_; }

  // Checks that the offsets rise from 0 to the number of picks. Errors call the
  // picks `picks_name`. If the offsets are broadcast, only the first and last
  // are read.
  absl::Status Check(const char* picks_name, bool is_broadcast) const;

  // Another thread may change the offsets after the check, so the next methods
  // clamp what they read to keep it in range and in order.

  // The number of the bag's first pick. `bag` may be one past the last.
  int64_t StartOf(int64_t bag) const;

  // The ends of `count` bags, each in [least, most].
  void ReadEnds(int64_t first_bag, int64_t count, int64_t least, int64_t most,
                int64_t* ends) const;

  // Splits the bags into `parts` parts of about equal work, counting picks and
  // bags, and returns the first bag of part number `part`.
  int64_t FirstBagOf(int64_t part, int64_t parts) const;

 private:
  std::optional<NumberReader> offsets_;
  int64_t bags_;
  int64_t picks_;
  int64_t length_ = 0;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_BAGS_BAG_BOUNDS_H_
