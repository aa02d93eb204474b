// Gathers from a tensor that another library has described by DLPack.

#include <cstdint>
#include <iostream>

#include "pluck/interop/dlpack.h"
#include "pluck/kernels/gather.h"

int main() {
  float table[] = {0, 1, 10, 11, 20, 21};
  int64_t dims[] = {3, 2};
  const DLTensor given = {table, {kDLCPU, 0}, 2, {kDLFloat, 32, 1},
                          dims,  nullptr,     0};
  const absl::StatusOr<pluck::TensorView> data = pluck::ViewFromDLPack(given);
  const int64_t ids[] = {2, 0};
  float rows[4];
  const absl::Status status =
      data.ok() ? pluck::GatherInto(pluck::Context(), *data, {ids, {2}}, 0,
                                    {rows, {2, 2}})
                : data.status();
  if (!status.ok()) {
    std::cerr << status << "\n";
    return 1;
  }
  for (const float value : rows) std::cout << value << " ";  // 20 21 0 1
}
