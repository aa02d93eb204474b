#include <cstdint>
#include <iostream>

#include "pluck/dispatch/tbb_context.h"
#include "pluck/kernels/gather.h"
#include "shape/tensor_shape.h"
#include "types/data_type.h"

int main() {
  static_assert(DataType::kTokens != DataType::kPixels);
  const TensorShape shape = {3, 2};
  const float table[] = {0, 1, 10, 11, 20, 21};
  const int64_t ids[] = {2, 0};

  const pluck::Context context = pluck::TbbContext();
  const auto rows =
      pluck::Gather(context, {table, {shape.rows, shape.columns}}, {ids, {2}});
  if (!rows.ok()) return 1;
  std::cout << "gathered " << rows->shape() << " on " << context.target().name()
            << "\n";
  return rows->As<float>()->front() == 20 ? 0 : 1;
}
