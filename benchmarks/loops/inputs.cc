#include "pluck/benchmarks/loops/inputs.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pluck/base/status.h"
#include "pluck/dispatch/context.h"

namespace pluck::benchmarks {
namespace {

constexpr int64_t kPage = 4096;

void FillWithFloats(float* values, int64_t count) {
  for (int64_t i = 0; i < count; ++i)
    values[i] = static_cast<float>((i * 2654435761 >> 8) % 100);
}

absl::StatusOr<Tensor> AllocateFloats(int64_t bytes) {
  PLUCK_ASSIGN_OR_RETURN(
      Tensor tensor,
      AllocateTensor(Context(), DataType::GetType<float>(), {bytes / 4}));
  FillWithFloats(static_cast<float*>(tensor.data()), bytes / 4);
  return tensor;
}

}  // namespace

absl::StatusOr<Inputs> Inputs::Make(const Ranges& ranges) {
  // Besides the values, a call has a quantised table or a mask's data, and up
  // to a few arrays of 8 bytes for each pick.
  const int64_t arrays =
      std::min(kMostValueBytes, 4 * ranges.width.most * ranges.picks.most) +
      ranges.table_bytes.most / 4 + 64 * std::max(ranges.picks.most, kMiB);
  PLUCK_ASSIGN_OR_RETURN(Tensor table,
                         AllocateFloats(ranges.table_bytes.most + 2 * kPage));
  PLUCK_ASSIGN_OR_RETURN(Tensor room, AllocateFloats(arrays));
  return Inputs(ranges, std::move(table), std::move(room));
}

Inputs::Inputs(const Ranges& ranges, Tensor table, Tensor arrays)
    : ranges_(ranges), table_(std::move(table)), arrays_(std::move(arrays)) {}

void Inputs::Start(std::seed_seq& seed) {
  random_.seed(seed);
  used_ = 0;
  misalignment_ = OneOf({0, 16});
}

int64_t Inputs::Below(int64_t limit) {
  return static_cast<int64_t>(random_() % static_cast<uint64_t>(limit));
}

int64_t Inputs::Within(Range range) {
  const auto least = static_cast<double>(range.least);
  const double share = static_cast<double>(random_() >> 11) * 0x1p-53;
  const double size =
      least * std::pow(static_cast<double>(range.most + 1) / least, share);
  return std::clamp(static_cast<int64_t>(size), range.least, range.most);
}

uint8_t* Inputs::Take(int64_t bytes) {
  // Arrays start at different places in their pages, as they would in a heap.
  used_ += 64 * Below(kPage / 64);
  uint8_t* const start = static_cast<uint8_t*>(arrays_.data()) + used_;
  used_ += (bytes / 64 + 2) * 64;
  return start + misalignment_;
}

float* Inputs::Floats(int64_t count) {
  auto* const values = Array<float>(count);
  FillWithFloats(values, count);
  return values;
}

float* Inputs::Table() const {
  return static_cast<float*>(const_cast<void*>(table_.data())) +
         misalignment_ / 4;
}

IndexSets Inputs::Indices(int64_t picks, int64_t limit, int64_t row_bytes,
                          bool may_be_int32) {
  constexpr const char* kOrders[] = {"uniform", "uniform", "zipf", "sorted"};
  const std::string order = kOrders[Below(4)];
  const bool is_int32 = Below(2) == 0 && may_be_int32;
  const bool is_cold = Below(2) == 0;
  const int64_t variants = std::clamp<int64_t>(
      (is_cold ? 64 * kMiB : kMiB) / std::max<int64_t>(row_bytes, 64) / picks,
      1, std::max<int64_t>(1, kMiB / picks));

  std::vector<int64_t> values(picks * variants);
  for (int64_t& value : values) {
    // Under Zipf's law, the popular rows are spread over the table.
    value = order == "zipf" ? Within({1, limit}) * 2654435761 % limit
                            : Below(limit);
  }
  for (auto set = values.begin(); order == "sorted" && set != values.end();
       set += picks) {
    std::sort(set, set + picks);
  }
  const int64_t width = is_int32 ? 4 : 8;
  uint8_t* const data = Take(picks * variants * width);
  if (is_int32) {
    std::copy(values.begin(), values.end(), reinterpret_cast<int32_t*>(data));
  } else {
    std::copy(values.begin(), values.end(), reinterpret_cast<int64_t*>(data));
  }
  return {
      is_int32 ? DataType::GetType<int32_t>() : DataType::GetType<int64_t>(),
      data, picks * width, variants,
      absl::StrCat(is_int32 ? "int32 " : "int64 ", order,
                   is_cold ? " cold" : " hot")};
}

}  // namespace pluck::benchmarks
