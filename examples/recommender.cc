// The embedding layer of a recommender. Each feature has a table and a bag of
// ids for every sample. The sums go side by side into one [batch, tables *
// width] buffer, which the next layer reads with no copy.

#include <cstdint>
#include <iostream>
#include <vector>

#include "pluck/dispatch/tbb_context.h"
#include "pluck/kernels/gather_reduce.h"

namespace {

constexpr int64_t kBatch = 2;
constexpr int64_t kWidth = 2;

struct Feature {
  std::vector<float> table;  // Rows of kWidth.
  std::vector<int64_t> ids;  // Of all the samples, one after another.
  // Sample i has the ids from offsets[i] up to offsets[i + 1].
  std::vector<int64_t> offsets;
};

template <typename T>
int64_t SizeOf(const std::vector<T>& values) {
  return static_cast<int64_t>(values.size());
}

absl::Status Pool(const pluck::Context& context,
                  const std::vector<Feature>& features, float* pooled) {
  constexpr int64_t kFloatBytes = sizeof(float);
  const int64_t sample_bytes = SizeOf(features) * kWidth * kFloatBytes;
  for (const Feature& feature : features) {
    // This feature's columns of the buffer. Strides count bytes.
    const pluck::MutableTensorView columns(pooled, {kBatch, kWidth},
                                           {sample_bytes, kFloatBytes});
    absl::Status status = pluck::GatherReduceInto(
        context,
        {feature.table.data(), {SizeOf(feature.table) / kWidth, kWidth}},
        pluck::TensorView(feature.ids.data(), {SizeOf(feature.ids)}),
        pluck::TensorView(feature.offsets.data(), {kBatch + 1}), columns);
    if (!status.ok()) return status;
    pooled += kWidth;
  }
  return absl::OkStatus();
}

}  // namespace

int main() {
  const std::vector<Feature> features = {
      {{1, 2, 3, 4, 5, 6}, {0, 2, 1}, {0, 2, 3}},  // The items viewed.
      {{10, 20, 30, 40}, {1}, {0, 0, 1}},          // The items bought.
      {{100, 200, 300, 400}, {0, 1}, {0, 1, 2}},   // The country.
  };
  const size_t columns = features.size() * kWidth;
  std::vector<float> pooled(kBatch * columns);
  const absl::Status status =
      Pool(pluck::TbbContext(), features, pooled.data());
  if (!status.ok()) {
    std::cerr << status << "\n";
    return 1;
  }
  // 6 8 0 0 100 200
  // 3 4 30 40 300 400
  for (size_t i = 0; i < pooled.size(); ++i)
    std::cout << pooled[i] << ((i + 1) % columns == 0 ? "\n" : " ");
}
