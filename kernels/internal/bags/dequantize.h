// The plan of a GatherDequantize, and its runner.

#ifndef PLUCK_KERNELS_INTERNAL_BAGS_DEQUANTIZE_H_
#define PLUCK_KERNELS_INTERNAL_BAGS_DEQUANTIZE_H_

#include <cstdint>
#include <string>

#include "pluck/dispatch/context.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/bags/table.h"
#include "pluck/kernels/internal/layout/row_layout.h"
#include "pluck/kernels/internal/layout/store_mode.h"
#include "pluck/kernels/internal/picks/first_bad_index.h"
#include "pluck/kernels/internal/picks/picks.h"
#include "pluck/kernels/internal/picks/visit_order.h"
#include "pluck/kernels/internal/simd/pick_runs.h"

namespace pluck::internal {

inline constexpr const char* kPackingNames[] = {
    "dequantise 8 bits", "dequantise 4 bits", "dequantise 2 bits",
    "dequantise Q4_0",   "dequantise Q4_1",   "dequantise Q5_0",
    "dequantise Q5_1",   "dequantise Q8_0",   "dequantise IQ4_NL",
    "dequantise Q4_K",   "dequantise Q5_K",   "dequantise Q6_K"};
static_assert(std::size(kPackingNames) == kPackings);

struct DequantizePlan {
  Packing packing;
  FloatFormat format;  // Of the output.
  StoreMode stores;    // kPlain or kStaged.
  VisitOrder order;    // How picks are visited, and `tasks`.
};

// The table must be quantised, and the output must not be empty.
DequantizePlan PlanDequantize(const Table& table, const RowLayout& out,
                              bool fills, const Resources& resources);

// "dequantise 4 bits, prefetch 4 rows, 16 tasks".
std::string ToString(const DequantizePlan& plan);

// `picks` gives the numbers of the rows of `out`.
void RunDequantize(const Context& context, const DequantizePlan& plan,
                   const QuantizedRows& table, const Picks& picks,
                   const RowLayout& out, FirstBadIndex& first_bad);

// With no plan, for picks that are row numbers of 8 bytes. `gap` bytes are
// skipped after each row of the output.
void DequantizeFewRows(int64_t target, const QuantizedRows& table,
                       FloatFormat format, const PickRuns& picks, int64_t gap,
                       void* out);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_BAGS_DEQUANTIZE_H_
