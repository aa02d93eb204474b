// What a QuantizedTable holds.

#ifndef PLUCK_KERNELS_INTERNAL_TABLE_STATE_H_
#define PLUCK_KERNELS_INTERNAL_TABLE_STATE_H_

#include "pluck/kernels/internal/simd/quantized_rows.h"
#include "pluck/kernels/quantized_table.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

struct TableState {
  static const TableState& Of(const QuantizedTable& table) {
    return *table.state_;
  }

  QuantizedRows rows;
  // All the table's memory, which no output may overlap. A format that keeps
  // its scales among its codes has the same view in each.
  TensorView codes;
  TensorView scales;
  TensorView zero_points;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_TABLE_STATE_H_
