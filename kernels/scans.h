// Scans that are made from the caller's own bits, or by combining other scans.
//
//   auto tall = pluck::ScanWhere(context, heights, {CompareOp::kGreater, 1.9});
//   auto known = pluck::ScanBits(context, validity, heights.size());
//   auto both = pluck::ScanAnd(context, *tall, *known);
//
// Each function allocates one bit for each element.

#ifndef PLUCK_KERNELS_SCANS_H_
#define PLUCK_KERNELS_SCANS_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "pluck/dispatch/context.h"
#include "pluck/kernels/nonzero.h"

namespace pluck {

// A scan of shape [length], from bits in Arrow's order: element i is a hit if
// bit (offset + i) % 8 of byte (offset + i) / 8 is set. It keeps its own copy,
// and reads only the bytes that hold those bits.
absl::StatusOr<NonZeroScan> ScanBits(const Context& context,
                                     absl::Span<const uint8_t> bytes,
                                     int64_t length, int64_t offset = 0);

// ScanAnd keeps the elements that are hits of both scans, and ScanOr the hits
// of either. The scans' shapes must be equal.
absl::StatusOr<NonZeroScan> ScanAnd(const Context& context,
                                    const NonZeroScan& a, const NonZeroScan& b);
absl::StatusOr<NonZeroScan> ScanOr(const Context& context, const NonZeroScan& a,
                                   const NonZeroScan& b);

// The elements that are not hits of `a`.
absl::StatusOr<NonZeroScan> ScanNot(const Context& context,
                                    const NonZeroScan& a);

}  // namespace pluck

#endif  // PLUCK_KERNELS_SCANS_H_
