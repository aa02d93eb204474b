// The plan of a Compress that loads whole vectors of narrow rows, and drops the
// rows with no hit.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_COMPRESS_PLAN_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_COMPRESS_PLAN_H_

#include <cstdint>
#include <optional>
#include <string>

#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/layout/strided_reader.h"
#include "pluck/kernels/internal/masks/chunk_tasks.h"

namespace pluck::internal {

struct CompressPlan {
  // For strided data: how it is first copied to a buffer.
  std::optional<ReadPlan> candidates;
  StoreMode stores = StoreMode::kPlain;
  // Tasks share the mask's chunks, so that each has the same cost.
  ChunkCosts costs;
  int64_t tasks = 1;
};

// Returns nullopt if it is faster to pick the rows one by one, as a gather
// does.
std::optional<CompressPlan> PlanCompress(const MaskedRows& selection,
                                         int64_t mask_size,
                                         const Resources& resources);

// "compress, plain stores, 1 task".
std::string ToString(const CompressPlan& plan);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_COMPRESS_PLAN_H_
