// What a traversal hands its rows to. A traversal finds where rows are; a sink
// says what is done with them.

#ifndef PLUCK_KERNELS_INTERNAL_PICKS_SINK_H_
#define PLUCK_KERNELS_INTERNAL_PICKS_SINK_H_

#include <cstdint>

#include "pluck/kernels/internal/simd/loops.h"

namespace pluck::internal {

// Rows that are next to each other in the output.
struct RowBatch {
  // Row i is at base + offsets[i] in the data. The plan's `prefetch_rows` more
  // offsets follow them, and may only be prefetched.
  int64_t base;
  const int64_t* offsets;
  int64_t count;
  int64_t out_element;  // Where the first starts.
  PrefetchRange next_indices = {};
  PrefetchRange next_source = {};
  // If not null, a bit for each row that takes the fill value instead.
  const uint64_t* fills = nullptr;
};

// All tasks share one sink, and write disjoint bytes of the output.
class Sink {
 public:
  virtual ~Sink() = default;

  virtual void TakeRows(const RowBatch& batch) const = 0;
};

// A sink that can also take less than a row.
class PartSink : public Sink {
 public:
  // Takes `count` elements, from number `first` on, of the row at `offset`.
  virtual void TakePart(int64_t offset, int64_t first, int64_t count,
                        int64_t out_element) const = 0;

  // Gives `count` elements the fill value.
  virtual void Fill(int64_t out_element, int64_t count) const = 0;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_PICKS_SINK_H_
