// A list of keys and their positions, in scratch, with the room to sort it.

#ifndef PLUCK_KERNELS_INTERNAL_GROUPS_SORTABLE_LIST_H_
#define PLUCK_KERNELS_INTERNAL_GROUPS_SORTABLE_LIST_H_

#include <cstdint>
#include <numeric>
#include <optional>

#include "absl/status/status.h"
#include "pluck/base/status.h"
#include "pluck/kernels/internal/call/scratch.h"
#include "pluck/kernels/internal/keys/sort_keys.h"

namespace pluck::internal {

class SortableList {
 public:
  // The caller sets the keys. It may write kSpill bytes past them.
  absl::Status Allocate(const Context& context, int64_t count) {
    Scratch needed;
    Lay(needed, count);
    PLUCK_RETURN_IF_ERROR(memory_.Allocate(context, needed.bytes(), 1));
    Scratch scratch(memory_.As<void>());
    Lay(scratch, count);
    return absl::OkStatus();
  }

  int64_t* keys() const { return list_.keys; }

  // Returns the keys' positions in the order of a stable sort, from the highest
  // key down. Unless `moves_keys`, the keys are left in any order.
  const int64_t* Sort(bool moves_keys) const {
    std::iota(list_.positions, list_.positions + list_.count, int64_t{0});
    sorter_->Sort(list_, moves_keys);
    return list_.positions;
  }

 private:
  void Lay(Scratch& scratch, int64_t count) {
    list_ = {scratch.Take<int64_t>(count), scratch.Take<int64_t>(count),
             static_cast<size_t>(count)};
    sorter_.emplace(count, scratch);
  }

  ScratchBlock memory_;
  KeyList<int64_t> list_ = {};
  std::optional<KeySorter> sorter_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GROUPS_SORTABLE_LIST_H_
