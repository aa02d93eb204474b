// A quantised table of any format, between guard pages, and the floats that it
// stands for.

#ifndef PLUCK_TESTS_SUPPORT_DRAWN_TABLE_H_
#define PLUCK_TESTS_SUPPORT_DRAWN_TABLE_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <ostream>

#include "pluck/kernels/quantized_table.h"
#include "pluck/tests/support/draw.h"

namespace pluck::testing {

class DrawnTable {
 public:
  // Its rows are about `width` wide.
  DrawnTable(Draw& draw, int64_t rows, int64_t width, std::ostream& story);

  const absl::StatusOr<QuantizedTable>& table() const { return table_; }
  const Array& floats() const { return floats_; }
  bool prunes() const { return prunes_; }  // Whether -1 is a pruned id.

 private:
  void Blocks(int64_t rows, int64_t width);
  void FusedRows(int64_t rows, int64_t width);
  void TableBatchedRows(int64_t rows, int64_t width);
  void Ggml(int64_t rows, int64_t width);

  // Places a matrix of random codes in one of their three forms, and gives
  // their values as int32.
  TensorView Codes(const Dims& dims, const BlockFormat& format, Array& values);

  // Random bytes, with `count` floats of `type` at byte `first` of each of a
  // row's `blocks`.
  Array ByteRows(const Dims& dims, ElementType type, int64_t first,
                 int64_t count, int64_t blocks);
  // The bytes of each row stay together.
  TensorView PlaceRows(const Array& rows);
  TensorView Place(Array& array);
  TensorView Place(const Array& array, const Placement& placement);

  Draw& draw_;
  std::ostream& story_;
  std::deque<Placed> planes_;
  absl::StatusOr<QuantizedTable> table_;
  Array floats_;
  bool prunes_ = false;
};

}  // namespace pluck::testing

#endif  // PLUCK_TESTS_SUPPORT_DRAWN_TABLE_H_
