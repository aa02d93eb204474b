// Sorts the updates of a scatter by the task that owns their destination, so
// that many tasks together do no more work than two.
//
// Picks are cut into batches, and each batch is sorted by itself, stably:
//
//   owners of a batch's picks   1 0 1 2 0
//   its entries, by pick        1 4 | 0 2 | 3
//   its starts                  0 2 4 5
//
// An owner then walks its part of each batch in turn, and so meets its updates
// in their order. Each index is read once, and all before anything is written.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_PARTITION_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_PARTITION_H_

#include <cstdint>
#include <optional>

#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/picks/first_bad_index.h"
#include "pluck/kernels/internal/scatter/row_updater.h"

namespace pluck::internal {

class Partition {
 public:
  // Takes scratch from the context's allocator: up to 12 bytes for each pick,
  // and a little for the starts. All arguments must outlive this.
  Partition(const Context& context, const ScatterPlan& plan,
            const Addressing& rows, const RowLayout& updates);
  Partition(const Partition&) = delete;
  Partition& operator=(const Partition&) = delete;
  ~Partition();

  // False if the allocation failed. The partition must not be used then.
  bool has_scratch() const { return scratch_ != nullptr; }

  void Sort(const Picks& picks, FirstBadIndex& first_bad) const;

  // After a Sort that met no bad index.
  void Apply(const RowUpdater& updater) const;

 private:
  std::optional<BadIndex> SortBatch(const Picks& picks,
                                    const OffsetPattern& update_rows,
                                    int64_t batch) const;
  template <typename Payload, bool kCarried>
  void Place(const OffsetPattern& update_rows, int64_t first, int64_t count,
             const int64_t* offsets, const uint8_t* owners,
             uint16_t* next) const;
  void ApplyShare(const RowUpdater& updater, int64_t owner) const;

  const Context& context_;
  const ScatterPlan& plan_;
  const RowLayout& updates_;
  const int64_t picks_;
  const int64_t batches_;
  const int64_t owners_;
  // Whether an entry's payload is the update itself, rather than its offset. A
  // narrow update is carried because otherwise every owner would read its cache
  // line.
  const bool carries_;
  const int64_t payload_bytes_;

  size_t scratch_bytes_;
  void* scratch_;
  // An entry has a payload, and a key: its offset in the destination, shifted.
  uint8_t* payloads_ = nullptr;
  uint32_t* keys_ = nullptr;
  uint16_t* starts_ =
      nullptr;  // By [owner][batch], and the ends of the batches last.
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_PARTITION_H_
