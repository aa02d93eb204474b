// The program on the README's first screen.

#include <cstdint>
#include <iostream>

#include "pluck/dispatch/tbb_context.h"
#include "pluck/kernels/gather.h"

int main() {
  const float table[] = {0, 1, 10, 11, 20, 21};  // 3 rows of 2.
  const int64_t ids[] = {2, 0};
  const pluck::Context context = pluck::TbbContext();
  const auto rows = pluck::Gather(context, {table, {3, 2}}, {ids, {2}});
  if (!rows.ok()) {
    std::cerr << rows.status() << "\n";
    return 1;
  }
  const absl::Span<const float> values = *rows->As<float>();
  for (const float value : values) std::cout << value << " ";  // 20 21 0 1
}
