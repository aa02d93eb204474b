#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

#include "gtest/gtest.h"
#include "pluck/types/tensor_view.h"

namespace pluck {
namespace {

constexpr int64_t kBytes = 4096;
const uint8_t kBuffer[kBytes] = {};

// How many of the view's elements hold each byte of the buffer.
std::vector<int> Uses(const TensorView& view) {
  std::vector<int> uses(kBytes);
  const auto width = static_cast<int64_t>(view.type()->Size());
  for (int64_t i = 0; i < view.size(); ++i) {
    int64_t at = static_cast<const uint8_t*>(view.data()) - kBuffer;
    if (view.is_contiguous()) at += i * width;
    int64_t rest = i;
    for (size_t k = view.byte_strides().size(); k-- > 0;
         rest /= view.shape()[k]) {
      at += rest % view.shape()[k] * view.byte_strides()[k];
    }
    for (int64_t j = 0; j < width; ++j) ++uses.at(at + j);
  }
  return uses;
}

TensorView DrawView(std::mt19937& random) {
  const auto below = [&](int64_t n) {
    return static_cast<int64_t>(random() % n);
  };
  const MLDataType types[] = {DataType::GetType<uint8_t>(),
                              DataType::GetType<uint16_t>(),
                              DataType::GetType<float>()};
  std::vector<int64_t> dims(below(4)), strides;
  const int64_t unit = 1 + below(4);
  for (int64_t& dim : dims) {
    dim = 1 + below(5);
    strides.push_back(unit * (below(41) - 20));
  }
  if (below(8) == 0) strides.clear();
  return {types[below(3)], kBuffer + kBytes / 2 + below(40), dims, strides};
}

TEST(Overlap, AgreesWithCountingTheBytes) {
  std::mt19937 random(1);
  int shared = 0, interleaved = 0;
  for (int round = 0; round < 4000; ++round) {
    const TensorView a = DrawView(random), b = DrawView(random);
    const std::vector<int> in_a = Uses(a), in_b = Uses(b);
    bool shares = false;
    for (int64_t i = 0; i < kBytes; ++i) shares |= in_a[i] != 0 && in_b[i] != 0;
    ASSERT_EQ(a.Overlaps(b), shares) << round;
    ASSERT_EQ(b.Overlaps(a), shares) << round;
    ASSERT_EQ(a.OverlapsItself(),
              *std::max_element(in_a.begin(), in_a.end()) > 1)
        << round;
    shared += shares ? 1 : 0;
    interleaved += !shares && !a.is_contiguous() && !b.is_contiguous() ? 1 : 0;
  }
  EXPECT_GT(shared, 500);
  EXPECT_GT(interleaved, 500);
}

// These views are never read.
TEST(Overlap, DecidesSlicesOfHugeBuffers) {
  const auto* const cache = reinterpret_cast<const float*>(kBuffer);
  constexpr int64_t kMany = int64_t{1} << 20;
  // Of float cache[kMany][2][kMany][16], the keys and the values.
  const std::vector<int64_t> strides = {128 * kMany, 64, 4};
  const TensorView keys(cache, {kMany, kMany, 8}, strides);
  EXPECT_FALSE(keys.Overlaps({cache + 8, {kMany, kMany, 8}, strides}));
  EXPECT_TRUE(keys.Overlaps({cache + 7, {kMany, kMany, 8}, strides}));
  EXPECT_FALSE(keys.OverlapsItself());
  // Every fourth element, and every sixth from the second.
  EXPECT_FALSE(
      TensorView(cache, {kMany}, {16}).Overlaps({cache + 1, {kMany}, {24}}));
  EXPECT_TRUE(
      TensorView(cache, {kMany}, {16}).Overlaps({cache + 2, {kMany}, {24}}));
  EXPECT_TRUE(TensorView(cache, {kMany, 2}, {4, 0}).OverlapsItself());
}

TEST(Overlap, GivesUpOnStridesThatAreHardToDecide) {
  // Each stride is 1 more than a multiple of 1,000, and there are fewer than
  // 999 steps. So no byte of the view is just before a multiple of 1,000.
  std::vector<int64_t> strides(40);
  for (int64_t i = 0; i < 40; ++i) strides[i] = 1000 * (50 + i) + 1;
  const TensorView hard(kBuffer, std::vector<int64_t>(40, 2), strides);
  const auto inside = reinterpret_cast<uintptr_t>(kBuffer) + 1'399'999;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  EXPECT_TRUE(hard.Overlaps({reinterpret_cast<const uint8_t*>(inside), {1}}));
}

}  // namespace
}  // namespace pluck
