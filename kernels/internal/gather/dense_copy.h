// Makes strided data contiguous first, where that costs less than reading its
// scattered elements again for each pick.

#ifndef PLUCK_KERNELS_INTERNAL_GATHER_DENSE_COPY_H_
#define PLUCK_KERNELS_INTERNAL_GATHER_DENSE_COPY_H_

#include <cstdint>
#include <optional>
#include <string>

#include "pluck/dispatch/context.h"
#include "pluck/dispatch/tasks.h"
#include "pluck/kernels/internal/layout/addressing.h"
#include "pluck/kernels/internal/layout/strided_reader.h"

namespace pluck::internal {

struct DensePlan {
  ReadPlan read;
  // Whether the copy goes to scratch. Otherwise it goes to the end of the
  // output, and the rows that belong there are written last, from the strided
  // data.
  bool uses_scratch = false;
  int64_t tasks = 1;
  int64_t grain = 1;
};

// Returns nullopt if the rows are better read where they are. `elements` is the
// layout of all the data.
std::optional<DensePlan> PlanDenseCopy(const Addressing& rows,
                                       const StridedLayout& elements,
                                       bool may_allocate,
                                       const Resources& resources);

// "dense copy to scratch, transposed tiles, 1 task".
std::string ToString(const DensePlan& plan);

void RunDenseCopy(const Context& context, const DensePlan& plan,
                  const StridedLayout& elements, int64_t width,
                  const void* data, uint8_t* out);

}  // namespace pluck::internal

#endif  // PLUCK_KERNELS_INTERNAL_GATHER_DENSE_COPY_H_
