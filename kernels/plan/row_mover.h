// Moves rows of any element type and layout into a contiguous output.

#ifndef PLUCK_KERNELS_PLAN_ROW_MOVER_H_
#define PLUCK_KERNELS_PLAN_ROW_MOVER_H_

#include <atomic>
#include <cstdint>

#include "absl/status/status.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/plan/walk.h"
#include "pluck/kernels/simd/loops.h"

namespace pluck::internal {

// What to prefetch during a move: see RowCopy.
struct Prefetches {
  int64_t lookahead = 0;
  Upcoming indices = {};
  Upcoming source = {};
};

// Tasks share one. They must write ranges of the output that do not share a
// byte, and each must end with Flush().
class RowMover {
 public:
  // A row is the dimensions of `data` from `row_dim` on. `fill` is one element,
  // or null for zero. The output is not empty.
  RowMover(const Context& context, const TensorView& data, size_t row_dim,
           const MutableTensorView& out, const void* fill);

  int64_t row_elements() const { return row_elements_; }
  int64_t row_units() const { return row_elements_ * units_; }

  // Whether rows are contiguous plain bytes, which the vector loops copy as
  // they are.
  bool has_plain_rows() const { return plain_ && atoms_.size() == 1; }

  // Writes the rows at base + offsets[i] to the output, from row `out_row` on.
  void Move(int64_t base, const int64_t* offsets, int64_t count,
            int64_t out_row, const Prefetches& prefetches);

  // The same for the elements [begin, end) of the one row at `offset`.
  void MovePart(int64_t offset, int64_t out_row, int64_t begin, int64_t end);

  // Writes the fill value to `count` elements of the output.
  void Fill(int64_t first, int64_t count);

  void Flush() const {
    if (stream_) loops_.flush_streams();
  }

  // An error if a string could not be copied.
  absl::Status Outcome() const;

 private:
  // Moves `count` runs of `elements` contiguous elements.
  void MoveRuns(int64_t base, const int64_t* offsets, int64_t count,
                int64_t elements, int64_t out_element,
                const Prefetches& prefetches = {});
  void MoveAtoms(int64_t base, const int64_t* offsets, int64_t count,
                 int64_t out_row);
  void CopyStrings(const void* from, int64_t step, int64_t count,
                   int64_t out_element);

  const CopyLoops& loops_;
  const IndexLoops& index_loops_;
  const uint8_t* const data_;
  uint8_t* const out_;
  const int64_t out_elements_;
  const void* const fill_;
  const MLDataType type_;
  const int64_t units_;
  const bool plain_;
  // A row is a sequence of atoms: runs of contiguous elements.
  Walk atoms_;
  const int64_t row_elements_;
  const int64_t atom_elements_;
  bool stream_;
  bool hardware_gather_;
  std::atomic<bool> out_of_memory_{false};
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_PLAN_ROW_MOVER_H_
