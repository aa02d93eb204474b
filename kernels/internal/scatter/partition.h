// Sorts the updates of a scatter into buckets by their destination, so that
// tasks can apply different buckets at once.
//
// Each sorting task takes a range of the picks, and appends each to its own
// list for that pick's bucket:
//
//   picks                  0 1 2 3 | 4 5 6 7
//   their buckets          1 0 1 1 | 0 1 0 0
//   lists for bucket 0     1       | 4 6 7
//   lists for bucket 1     0 2 3   | 5
//
// A bucket's lists in turn then have its updates in their order. Each index is
// read once, and all before anything is written.
//
// A list is a chain of chunks from its task's pool, so nothing need be counted
// first.

#ifndef PLUCK_KERNELS_INTERNAL_SCATTER_PARTITION_H_
#define PLUCK_KERNELS_INTERNAL_SCATTER_PARTITION_H_

#include <cstdint>
#include <optional>

#include "pluck/dispatch/context.h"
#include "pluck/kernels/internal/call/scratch.h"
#include "pluck/kernels/internal/picks/first_bad_index.h"
#include "pluck/kernels/internal/scatter/row_updater.h"
#include "pluck/kernels/internal/scatter/update_extras.h"

namespace pluck::internal {

class Partition {
 public:
  // Takes scratch from the context's allocator: up to 15 bytes for each pick,
  // or 25 with weights, and a constant for each task. All arguments must
  // outlive this. `extras` may be null.
  Partition(const Context& context, const ScatterPlan& plan,
            const Addressing& rows, const RowLayout& updates,
            const UpdateExtras* extras);

  // False if the allocation failed. The partition must not be used then.
  bool has_scratch() const { return scratch_.As<void>() != nullptr; }

  void Sort(const Picks& picks, FirstBadIndex& first_bad) const;

  // After a Sort that met no bad index.
  void Apply(const RowUpdater& updater) const;

 private:
  // Places count entries from the start of a pool.
  struct List {
    uint32_t next;  // The place of the next entry.
    uint32_t end;   // Of the chunk that has that place.
  };

  // The memory of one sorting task. The list of bucket b starts at chunk b. An
  // entry has a payload, and a key: its offset in the destination, shifted.
  struct Pool {
    // Meanwhile it prefetches the `next` block's indices, and its payloads.
    template <size_t kBytes>
    void Append(const PrefetchRange& next, const uint8_t* buckets,
                const uint32_t* new_keys, const uint8_t* new_payloads,
                int64_t count) const;
    void StartChunk(size_t bucket, int64_t payload_bytes) const;

    uint8_t* payloads;
    uint32_t* keys;
    uint32_t* links;   // For each full chunk, the next of its list.
    List* lists;       // For each bucket, and then for the dropped picks.
    uint32_t* chunks;  // For each list, its full chunks.
    uint32_t* used;    // The number of chunks that the lists have taken.
    uint32_t chunk_entries;
  };

  // The payload if there are weights.
  struct WeightedOffset {
    int64_t offset;
    uint64_t weight;
  };

  Pool PoolAt(Scratch& scratch) const;
  Pool PoolOf(int64_t task) const;
  template <typename Payload>
  std::optional<BadIndex> SortPart(const Picks& picks,
                                   const OffsetPattern& update_rows,
                                   int64_t task) const;
  template <typename Payload>
  const uint8_t* PayloadsOf(const OffsetPattern& update_rows, int64_t first,
                            int64_t count, Block& from, Payload* room) const;
  void ApplyBucket(const RowUpdater& updater, int64_t bucket) const;

  const Context& context_;
  const ScatterPlan& plan_;
  const RowLayout& updates_;
  const UpdateExtras* const extras_;
  const int64_t picks_;
  const int64_t tasks_;
  // Whether an entry's payload is the update itself, rather than its offset. A
  // narrow update is carried because otherwise every bucket would read its
  // cache line.
  const bool carries_;
  const int64_t payload_bytes_;
  const int64_t chunk_entries_;
  const int64_t pool_chunks_;
  int64_t pool_bytes_;
  ScratchBlock scratch_;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_SCATTER_PARTITION_H_
