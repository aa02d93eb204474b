#include "pluck/kernels/scans.h"

#include "absl/numeric/int128.h"
#include "pluck/kernels/internal/call/call.h"
#include "pluck/kernels/internal/masks/from_bits.h"
#include "pluck/kernels/internal/masks/scan_state.h"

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
  PLUCK_ASSIGN_OR_RETURN(const ScanState* left, ScanState::Of(a));
  PLUCK_ASSIGN_OR_RETURN(const ScanState* right, ScanState::Of(b));
  call.scanned_shape = &left->shape;
  if (left->shape != right->shape) {
    return Invalid("the scans' shapes ", left->shape, " and ", right->shape,
                   " differ");
  }
  return ScanState::Make(call, left->shape, [&](const Bitmap& out) {
    CombineBits(call.context, operation, left->storage.bitmap(),
                right->storage.bitmap(), out);
  });
}

}  // namespace

absl::StatusOr<NonZeroScan> ScanBits(const Context& context,
                                     absl::Span<const uint8_t> bytes,
                                     int64_t length, int64_t offset) {
  Call call(context, "ScanBits", nullptr);
  const TensorShape shape = {length};
  call.scanned_shape = &shape;
  const absl::Status checked = CheckBits(bytes, length, offset);
  if (!checked.ok()) return call.Finish(checked);
  return call.Finish(ScanState::Make(call, shape, [&](const Bitmap& out) {
    CopyBits(context, bytes.data(), offset, out);
  }));
}

absl::StatusOr<NonZeroScan> ScanAnd(const Context& context,
                                    const NonZeroScan& a,
                                    const NonZeroScan& b) {
  Call call(context, "ScanAnd", nullptr);
  return call.Finish(CombineScans(call, BitOperation::kAnd, a, b));
}

absl::StatusOr<NonZeroScan> ScanOr(const Context& context, const NonZeroScan& a,
                                   const NonZeroScan& b) {
  Call call(context, "ScanOr", nullptr);
  return call.Finish(CombineScans(call, BitOperation::kOr, a, b));
}

absl::StatusOr<NonZeroScan> ScanNot(const Context& context,
                                    const NonZeroScan& a) {
  Call call(context, "ScanNot", nullptr);
  return call.Finish(CombineScans(call, BitOperation::kNot, a, a));
}

}  // namespace pluck
