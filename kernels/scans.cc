#include "pluck/kernels/scans.h"

#include "absl/numeric/int128.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/masks/find_hits.h"
#include "pluck/kernels/internal/masks/from_bits.h"
#include "pluck/kernels/internal/operators.h"

namespace pluck {

namespace {

using namespace internal;  // NOLINT(google-build-using-namespace)

absl::Status CheckBits(absl::Span<const uint8_t> bytes, int64_t length,
                       int64_t offset) {
  if (length < 0 || offset < 0) {
    return Invalid("the length ", length, " and the offset ", offset,
                   " must not be negative");
  }
  if (bytes.data() == nullptr && !bytes.empty())
    return Invalid("the ", bytes.size(), " bytes are at a null pointer");
  if (absl::int128(offset) + length > absl::int128(bytes.size()) * 8) {
    return Invalid(length, " bits from offset ", offset, " do not fit in ",
                   bytes.size(), " bytes");
  }
  return TensorView(DataType::GetType<bool>(), &length, {length}).Validate();
}

absl::StatusOr<NonZeroScan> CombineScans(Call& call, BitOperation operation,
                                         const NonZeroScan& a,
                                         const NonZeroScan& b) {
  const Mask left = MaskOf(a), right = MaskOf(b);
  PLUCK_ASSIGN_OR_RETURN(const TensorShape* const shape, CheckMask("a", left));
  PLUCK_ASSIGN_OR_RETURN(const TensorShape* const other, CheckMask("b", right));
  call.NoteScan(*shape);
  if (*shape != *other)
    return Invalid("the scans' shapes ", *shape, " and ", *other, " differ");
  return ScanAccess::Wrap(MakeScan(call, *shape, [&](const Bitmap& out) {
    CombineBits(call.context, operation, left.scan->storage.bitmap(),
                right.scan->storage.bitmap(), out);
  }));
}

}  // namespace

absl::StatusOr<NonZeroScan> ScanBits(const Context& context,
                                     absl::Span<const uint8_t> bytes,
                                     int64_t length, int64_t offset) {
  Call call(context, "ScanBits", {});
  const TensorShape shape = {length};
  call.NoteScan(shape);
  const absl::Status checked = CheckBits(bytes, length, offset);
  if (!checked.ok()) return call.Finish(checked);
  return ScanAccess::Wrap(
      call.Finish(MakeScan(call, shape, [&](const Bitmap& out) {
        CopyBits(context, bytes.data(), offset, out);
      })));
}

absl::StatusOr<NonZeroScan> ScanAnd(const Context& context,
                                    const NonZeroScan& a,
                                    const NonZeroScan& b) {
  Call call(context, "ScanAnd", {});
  return call.Finish(CombineScans(call, BitOperation::kAnd, a, b));
}

absl::StatusOr<NonZeroScan> ScanOr(const Context& context, const NonZeroScan& a,
                                   const NonZeroScan& b) {
  Call call(context, "ScanOr", {});
  return call.Finish(CombineScans(call, BitOperation::kOr, a, b));
}

absl::StatusOr<NonZeroScan> ScanNot(const Context& context,
                                    const NonZeroScan& a) {
  Call call(context, "ScanNot", {});
  return call.Finish(CombineScans(call, BitOperation::kNot, a, a));
}

}  // namespace pluck
