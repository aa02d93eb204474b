#include "pluck/benchmarks/loops/row_loops.h"

#include <cstddef>
#include <cstring>

#ifndef PLUCK_LOOP_WIDTHS
#define PLUCK_LOOP_WIDTHS                                                      \
  1, 2, 3, 4, 5, 7, 8, 10, 13, 16, 20, 24, 32, 50, 64, 96, 128, 200, 256, 384, \
      768, 1024
#endif

namespace pluck::benchmarks {
namespace {

template <typename Index, int64_t kWidth>
struct Loops {
  static bool IsOutside(Index index, int64_t rows) {
    return static_cast<uint64_t>(index) >= static_cast<uint64_t>(rows);
  }

  template <typename T>
  static bool Gather(const RowArguments& arguments) {
    const RowArguments a = arguments;
    const T* __restrict table = static_cast<const T*>(a.table);
    const Index* __restrict ids = static_cast<const Index*>(a.indices);
    T* __restrict out = static_cast<T*>(a.values);
    for (int64_t i = 0; i < a.picks; ++i) {
      if (IsOutside(ids[i], a.rows)) return false;
      std::memcpy(out + i * kWidth, table + ids[i] * kWidth,
                  kWidth * sizeof(T));
    }
    return true;
  }

  template <bool kAdds>
  static bool Scatter(const RowArguments& arguments) {
    const RowArguments a = arguments;
    float* __restrict table = static_cast<float*>(a.table);
    const Index* __restrict ids = static_cast<const Index*>(a.indices);
    const float* __restrict updates = static_cast<const float*>(a.values);
    for (int64_t i = 0; i < a.picks; ++i) {
      if (IsOutside(ids[i], a.rows)) return false;
      float* const row = table + ids[i] * kWidth;
      if constexpr (kAdds) {
#pragma omp simd
        for (int64_t k = 0; k < kWidth; ++k) row[k] += updates[i * kWidth + k];
      } else {
        std::memcpy(row, updates + i * kWidth, kWidth * sizeof(float));
      }
    }
    return true;
  }

  template <bool kHasOffsets, bool kHasWeights>
  static bool SumBags(const RowArguments& arguments) {
    const RowArguments a = arguments;
    const float* __restrict table = static_cast<const float*>(a.table);
    const Index* __restrict ids = static_cast<const Index*>(a.indices);
    const Index* __restrict offsets = static_cast<const Index*>(a.offsets);
    float* __restrict out = static_cast<float*>(a.values);
    const int64_t length = a.picks / a.bags;
    for (int64_t bag = 0; bag < a.bags; ++bag) {
      const int64_t begin = kHasOffsets ? offsets[bag] : bag * length;
      const int64_t end = kHasOffsets ? offsets[bag + 1] : begin + length;
      float sum[kWidth] = {};
      for (int64_t i = begin; i < end; ++i) {
        if (IsOutside(ids[i], a.rows)) return false;
        const float* const row = table + ids[i] * kWidth;
        const float weight = kHasWeights ? a.weights[i] : 1;
#pragma omp simd
        for (int64_t k = 0; k < kWidth; ++k) sum[k] += weight * row[k];
      }
      std::memcpy(out + bag * kWidth, sum, sizeof(sum));
    }
    return true;
  }

  static bool Dequantize(const RowArguments& arguments) {
    const RowArguments a = arguments;
    const uint8_t* __restrict table = static_cast<const uint8_t*>(a.table);
    const Index* __restrict ids = static_cast<const Index*>(a.indices);
    float* __restrict out = static_cast<float*>(a.values);
    for (int64_t i = 0; i < a.picks; ++i) {
      if (IsOutside(ids[i], a.rows)) return false;
      const uint8_t* const row = table + ids[i] * (kWidth + 8);
      float scale, bias;
      std::memcpy(&scale, row + kWidth, sizeof(float));
      std::memcpy(&bias, row + kWidth + sizeof(float), sizeof(float));
#pragma omp simd
      for (int64_t k = 0; k < kWidth; ++k)
        out[i * kWidth + k] = static_cast<float>(row[k]) * scale + bias;
    }
    return true;
  }

  static constexpr RowLoops kAll = {Gather<float>,         Gather<uint8_t>,
                                    Scatter<false>,        Scatter<true>,
                                    SumBags<false, false>, SumBags<true, false>,
                                    SumBags<true, true>,   Dequantize};
};

template <int64_t... kWidths>
constexpr LoopsOfWidth kLoopsOf[] = {
    {kWidths, Loops<int32_t, kWidths>::kAll, Loops<int64_t, kWidths>::kAll}...};

}  // namespace

absl::Span<const LoopsOfWidth> EveryWidth() {
  return kLoopsOf<PLUCK_LOOP_WIDTHS>;
}

}  // namespace pluck::benchmarks
