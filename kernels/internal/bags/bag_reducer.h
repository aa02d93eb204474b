// Turns a stream of picked rows into totals, for one panel of one task's bags.

#ifndef PLUCK_KERNELS_INTERNAL_BAGS_BAG_REDUCER_H_
#define PLUCK_KERNELS_INTERNAL_BAGS_BAG_REDUCER_H_

#include <cstdint>

#include "absl/types/span.h"
#include "pluck/kernels/internal/bags/bag_bounds.h"
#include "pluck/kernels/internal/bags/bag_plan.h"
#include "pluck/kernels/internal/bags/first_overflow.h"
#include "pluck/kernels/internal/bags/table.h"
#include "pluck/kernels/internal/layout/row_writer.h"
#include "pluck/kernels/internal/layout/strided_reader.h"
#include "pluck/kernels/internal/simd/dequantize_loops.h"

namespace pluck::internal {

// A row of the table's columns for each bag.
struct BagOutput {
  // If its type is narrower than the totals', they are narrowed.
  const RowLayout& layout;
  bool divides;
  // If not null, a mean divides by the whole length of its bag, padding and
  // all.
  const BagBounds* whole_bags;
  FirstOverflow& overflow;
};

// What a call's reducers share.
struct Reducing {
  int64_t target;
  const BagPlan& plan;
  const Table& table;
  BagOutput out;
  const StridedReader* reader = nullptr;  // For BagSource::kStaged.
  const RowWriter* writer = nullptr;      // If the output's rows are strided.
};

// Consecutive picks, the first of which has the number `first`.
struct PickedRows {
  const int64_t* rows;     // The number of the row that each picks.
  const uint8_t* weights;  // As in BagWork.
  int64_t first;
};

struct Panel {
  int64_t first_column;
  int64_t columns;
  int64_t first_bag;
  int64_t bags;
  int64_t picks;
};

class BagReducer {
 public:
  BagReducer(const Reducing& call, const Panel& panel);

  // The scratch that UseScratch must be given before any rows are taken. It is
  // at most 20 KiB.
  int64_t scratch_bytes() const {
    return (2 + totals_rows_) * panel_bytes_ + stage_rows_ * staged_row_bytes_;
  }
  void UseScratch(uint8_t* scratch);

  // Takes the next `count` picks, and finishes the next bags, whose `ends` are
  // among them. The picks after the last end are carried to the next call.
  void Take(const PickedRows& picks, int64_t count,
            absl::Span<const int64_t> ends);

  // Returns `picks` without its first `count` picks.
  PickedRows After(const PickedRows& picks, int64_t count) const;

 private:
  void Stage(const int64_t* rows, int64_t count) const;
  void Reduce(PickedRows picks, int64_t count, absl::Span<const int64_t> ends);
  void Finish(const PickedRows& picks, absl::Span<const int64_t> ends);
  void CountPadding(int64_t picks);
  void Narrow(int64_t bag, int64_t count, uint8_t* out) const;
  void RunLoop(const PickedRows& picks, absl::Span<const int64_t> ends,
               uint8_t* out, int64_t out_stride, bool divides) const;

  const Reducing& call_;
  const Panel panel_;
  const int64_t total_bytes_;
  const int64_t panel_bytes_;  // Of totals.
  const StripLoops::Reduce loop_;
  int64_t next_bag_;

  // The totals of a bag that has not ended. Strips may overlap, so new totals
  // go to the spare row.
  int64_t carried_rows_ = 0;
  uint8_t* carried_ = nullptr;
  uint8_t* spare_ = nullptr;

  // Finished totals, before they are narrowed or written to strided rows.
  int64_t totals_rows_ = 0;
  uint8_t* totals_ = nullptr;

  // Rows that the loops cannot read where they lie.
  const int64_t staged_row_bytes_;
  int64_t stage_rows_ = 0;
  uint8_t* stage_ = nullptr;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_BAGS_BAG_REDUCER_H_
