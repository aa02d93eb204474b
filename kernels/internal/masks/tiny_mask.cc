#include "pluck/kernels/internal/masks/tiny_mask.h"

#include <cstring>
#include <type_traits>

#include "pluck/dispatch/access.h"
#include "pluck/kernels/internal/layout/element_kind.h"
#include "pluck/kernels/internal/masks/hit_rule.h"
#include "pluck/kernels/internal/masks/run_scan.h"

namespace pluck::internal {
namespace {

// Calls use(bytes), with a constant if that makes each copy one instruction.
template <typename Use>
void WithRowSize(int64_t bytes, const Use& use) {
  switch (bytes) {
    case 1:
      return use(std::integral_constant<int64_t, 1>());
    case 2:
      return use(std::integral_constant<int64_t, 2>());
    case 4:
      return use(std::integral_constant<int64_t, 4>());
    case 8:
      return use(std::integral_constant<int64_t, 8>());
    default:
      use(bytes);
  }
}

}  // namespace

bool TinyMask::ScanView(const Context& context, const Mask& mask) {
  const TensorView& x = *mask.view;
  size_ = x.size();
  if (size_ * x.type()->BitWidth() >= 8 * TinyBytesOf(context)) return false;
  const auto scan = [&](const HitRule& rule) {
    hits_ = RunSmallScan(TargetOf(context), rule, x, words_);
    words_[(size_ + 63) >> 6] = 0;
    return true;
  };
  if (mask.comparison == nullptr && x.type() == DataType::GetType<bool>()) {
    static constexpr HitRule kOfBools = {ScanLoop::kAnyBit8, {0xFF}};
    return scan(kOfBools);
  }
  HitRule rule;
  return SetHitRule("x", x.type(), mask.comparison, rule).ok() && rule.loop &&
         scan(rule);
}

bool TinyMask::SelectRows(const Context& context, const TensorView& data,
                          const TensorView& mask) {
  // Calls of memcpy soon cost more than a plan.
  constexpr int64_t kMostMemcpys = 64;
  const auto dims = data.shape().GetDims();
  const size_t rank = mask.shape().NumDimensions();
  if (data.size() <= 0 || !data.is_contiguous() ||
      KindOf(data.type()) != ElementKind::kPlain || rank == 0 ||
      rank > dims.size() || !ShapeParts{{dims.data(), rank}}.Is(mask.shape())) {
    return false;
  }
  shape_.before = {&hits_, 1};
  shape_.after = {dims.data() + rank, dims.size() - rank};
  row_bytes_ = data.type()->BitWidth() >> 3;
  for (const int64_t dim : shape_.after) row_bytes_ *= dim;
  return IsLaneWidth(row_bytes_) ||
         (hits_ <= kMostMemcpys &&
          2 * hits_ * row_bytes_ < TinyBytesOf(context));
}

void TinyMask::CopyOut(const void* data, int64_t step, void* out) const {
  WithRowSize(row_bytes_, [&, step](auto bytes) {
    const auto* const from = static_cast<const uint8_t*>(data);
    auto* to = static_cast<uint8_t*>(out);
    ForEachHit(words_, size_, [&](int64_t row) {
      std::memcpy(to, from + row * bytes, bytes);
      to += step;
    });
  });
}

void TinyMask::CopyIn(const void* values, int64_t step, void* data) const {
  WithRowSize(row_bytes_, [&, step](auto bytes) {
    const auto* from = static_cast<const uint8_t*>(values);
    auto* const to = static_cast<uint8_t*>(data);
    ForEachHit(words_, size_, [&](int64_t row) {
      std::memcpy(to + row * bytes, from, bytes);
      from += step;
    });
  });
}

}  // namespace pluck::internal
