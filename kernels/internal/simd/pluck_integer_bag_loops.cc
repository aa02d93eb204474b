// Reduces bags of rows of integers.

#define PLUCK_SKIPPED_TARGETS (PLUCK_BYTE_SHUFFLE_TARGETS | HWY_SSE4)
#include "pluck/dispatch/compiled_targets.h"

#include "pluck/kernels/internal/simd/bag_loops.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/internal/simd/pluck_integer_bag_loops.cc"
#include "hwy/foreach_target.h"
#include "kernels/internal/simd/pluck_bags-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pluck::internal::HWY_NAMESPACE {
namespace {

size_t NarrowIntegers(const uint8_t* totals, size_t count, uint8_t* out) {
  size_t i = 0;
  const auto narrow = [&](auto d) HWY_ATTR {
    const hn::Rebind<int32_t, decltype(d)> d32;
    for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
      const auto wide = LoadBytes(d, totals + i * sizeof(int64_t));
      const auto cut = hn::BitCast(
          d32, hn::TruncateTo(
                   hn::RebindToUnsigned<decltype(d32)>(),
                   hn::BitCast(hn::RebindToUnsigned<decltype(d)>(), wide)));
      if (!hn::AllTrue(d, hn::Eq(hn::PromoteTo(d, cut), wide))) return;
      StoreBytes(cut, d32, out + i * sizeof(int32_t));
    }
  };
  narrow(LineTag<int64_t>());
  narrow(hn::CappedTag<int64_t, 1>());
  return i;
}

constexpr BagLoops MakeLoops() {
  BagLoops table = {{}, NarrowIntegers};
  AddLoops<PlainRow<int32_t>>(table, BagElement::kInt32);
  AddLoops<WideRow>(table, BagElement::kWideInt32);
  AddLoops<PlainRow<int64_t>>(table, BagElement::kInt64);
  return table;
}

constexpr BagLoops kLoops = MakeLoops();

}  // namespace
}  // namespace pluck::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pluck::internal {
PLUCK_DEFINE_NAMED_GETTER(BagLoops, GetIntegerBagLoops)
}  // namespace pluck::internal
#endif
