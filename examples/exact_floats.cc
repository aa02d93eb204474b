// A host may build with -ffast-math, and pluck's results stay the same. The
// consumers' checks run this with that flag.

#include <cstdint>
#include <cstring>
#include <iostream>

#include "pluck/kernels/gather_reduce.h"
#include "pluck/kernels/where.h"

int main() {
  const pluck::Context context;
  const uint32_t nan_bits[] = {0, 0x7FC00000};
  const pluck::TensorView with_nan(pluck::DataType::GetType<float>(), nan_bits,
                                   {2});
  const auto nans =
      pluck::CountWhere(context, with_nan, pluck::Comparison::IsNaN());

  const int64_t both[] = {1, 0};
  pluck::GatherReduceOptions options;
  options.reduction = pluck::BagReduction::kMax;
  const auto largest =
      pluck::GatherReduce(context, with_nan, pluck::TensorView(both, {1, 2}),
                          std::nullopt, options);

  // In order, each 1 is lost beside 2^24.
  const float terms[] = {16777216, 1, 1, 1, 1, 1, 1, 1, 1};
  const int64_t ends[] = {0, 9};
  const auto sum = pluck::GatherReduce(context, {terms, {9}}, std::nullopt,
                                       pluck::TensorView(ends, {2}));
  if (!nans.ok() || !largest.ok() || !sum.ok()) return 1;

  uint32_t bits = 0;
  std::memcpy(&bits, largest->data(), sizeof(bits));
  const bool nan_won = (bits & 0x7FFFFFFF) > 0x7F800000;
  const bool is_exact =
      *nans == 1 && nan_won && sum->As<float>()->front() == terms[0];
  std::cout << (is_exact ? "exact\n" : "not exact\n");
  return is_exact ? 0 : 1;
}
