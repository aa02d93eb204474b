// What a QuantizedTable holds.

#ifndef PLUCK_KERNELS_INTERNAL_TABLE_STATE_H_
#define PLUCK_KERNELS_INTERNAL_TABLE_STATE_H_

#include <cstring>

#include "pluck/kernels/internal/simd/quantized_rows.h"
#include "pluck/kernels/quantized_table.h"
#include "pluck/types/tensor_view.h"

namespace pluck::internal {

// A TableState refers to its QuantizedTable, which must outlive the state.
struct TableState {
  static TableState Of(const QuantizedTable& table) {
    static_assert(sizeof(QuantizedRows) <= sizeof(table.rows_));
    TableState state = {{}, table.codes_, table.scales_, table.zero_points_};
    std::memcpy(&state.rows, table.rows_, sizeof(QuantizedRows));
    return state;
  }

  QuantizedRows rows;
  // All the table's memory, which no output may overlap. A format that keeps
  // its scales among its codes has the same view in each.
  const TensorView& codes;
  const TensorView& scales;
  const TensorView& zero_points;
};

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_TABLE_STATE_H_
