#include "pluck/kernels/plan/hit_test.h"

#include "absl/numeric/bits.h"
#include "pluck/kernels/plan/checks.h"
#include "pluck/kernels/plan/key_range.h"
#include "pluck/kernels/plan/tasks.h"

namespace pluck::internal {
namespace {

// The bits that make an element non-zero: all but the signs of floats that have
// a negative zero.
uint64_t NonZeroBits(MLDataType type) {
  const uint64_t all =
      ~uint64_t{0} >> (64 - std::min<int64_t>(type->BitWidth(), 64));
  switch (type->element_type()) {
    case ElementType::kComplex64:
      return 0x7FFF'FFFF'7FFF'FFFF;
    case ElementType::kComplex128:
    case ElementType::kDouble:
    case ElementType::kFloat:
    case ElementType::kFloat16:
    case ElementType::kBFloat16:
    case ElementType::kFloat8E4M3FN:
    case ElementType::kFloat8E5M2:
    case ElementType::kFloat4E2M1:
      return all >> 1;
    default:
      return all;
  }
}

}  // namespace

absl::StatusOr<HitTest> PlanHitTest(const Context& context, const char* name,
                                    const TensorView& x,
                                    const Comparison* comparison) {
  PLUCK_RETURN_IF_ERROR(CheckInput(name, x));
  const MLDataType type = x.type();
  const ScanLoops& loops = GetScanLoops(TargetOf(context));
  const int log_bits =
      absl::countr_zero(static_cast<uint64_t>(type->BitWidth()));
  HitTest test;
  if (comparison != nullptr) {
    PLUCK_ASSIGN_OR_RETURN(test.bits, KeyRange(type, *comparison));
    test.loop = loops.range[log_bits - 3];
  } else if (type->element_type() == ElementType::kBytes) {
    return Invalid(name, ": ", DataType::ToString(type),
                   " has no zero to test for");
  } else if (!IsString(type)) {
    test.loop = loops.mask[log_bits - 1];
    // No e8m0 is zero: every one fails to have a bit of the empty mask.
    test.bits.invert = type->element_type() == ElementType::kFloat8E8M0;
    test.bits.mask = test.bits.invert ? 0 : NonZeroBits(type);
  }
  const Tuning& tuning = TuningOf(context);
  if (x.is_contiguous() &&
      x.size() * type->BitWidth() / 8 >= tuning.prefetch_min_bytes)
    test.bits.lookahead = tuning.prefetch_bytes;
  return test;
}

}  // namespace pluck::internal
