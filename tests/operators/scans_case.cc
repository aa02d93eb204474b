// Scans: its drawn case and its entry in the registry.

#include "pluck/kernels/compress.h"
#include "pluck/kernels/scans.h"
#include "pluck/tests/operators/compress_reference.h"
#include "pluck/tests/operators/nonzero_reference.h"
#include "pluck/tests/support/case_base.h"
#include "pluck/tests/support/elements.h"

namespace pluck::testing {
namespace {

class ScansCase : public CaseBase {
 public:
  using CaseBase::CaseBase;

  // Combines a scan of the caller's bits with the scan of a tensor.
  void Run() {
    const int64_t length = draw_.Below(draw_.Budget() + 1);
    const int64_t offset = draw_.Below(20);
    const Array given =
        reference::MaskOf(draw_.Mask(DataType::GetType<bool>(), {length}));
    // The other bits of the first and the last byte are arbitrary.
    Array packed =
        draw_.Data(DataType::GetType<uint8_t>(), {(offset + length + 7) / 8});
    for (int64_t i = 0; i < length; ++i) {
      uint8_t& byte = packed.bytes[(offset + i) / 8];
      const int bit = static_cast<int>((offset + i) % 8);
      byte = (byte & ~(1 << bit)) | given.bytes[i] << bit;
    }
    const Placed bits(packed, draw_.Contiguous());
    Array other = draw_.Mask(draw_.Type(false), {length});
    const Placed o = Place(other);
    const bool inverts = draw_.OneIn(2);
    const char op = draw_.OneOf({' ', '&', '|'});
    story_ << "length " << length << " offset " << offset
           << (inverts ? " ~" : " ") << op;

    Array mask = reference::MaskOf(other);
    for (int64_t i = 0; i < length; ++i) {
      const bool a = (given.bytes[i] != 0) != inverts, b = mask.bytes[i] != 0;
      mask.bytes[i] = op == '&' ? a && b : op == '|' ? a || b : a;
    }
    const auto scan = [&](const Context& c) {
      NonZeroScan a =
          *ScanBits(c,
                    {static_cast<const uint8_t*>(bits.view().data()),
                     packed.bytes.size()},
                    length, offset);
      if (inverts) a = *ScanNot(c, a);
      if (op == '&') a = *ScanAnd(c, a, *ScanNonZero(c, o.view()));
      if (op == '|') a = *ScanOr(c, *ScanNonZero(c, o.view()), a);
      return a;
    };
    const Array data = draw_.Data(draw_.LaneType(), {length});
    const Placed d(data);
    Check(
        reference::Compress(data, mask, std::nullopt), TensorShape{kUnknownDim},
        [&](const Context& c) { return Compress(c, d.view(), scan(c)); },
        nullptr);
    takes_strided_outputs_ = false;
    Check(
        reference::NonZero(mask), InferNonZeroShape(mask.dims),
        [&](const Context& c) { return NonZero(c, mask.view()); },
        [&](const Context& c, const auto& out) {
          return scan(c).WriteTo(out);
        });
  }
};

absl::StatusOr<Tensor> CallScans(const Context& c, const TensorView& data,
                                 const TensorView& selector) {
  const auto hits = ScanNonZero(c, selector);
  if (!hits.ok()) return hits.status();
  const auto bits = ScanBits(c,
                             {static_cast<const uint8_t*>(selector.data()),
                              static_cast<size_t>(selector.size())},
                             selector.size());
  if (!bits.ok()) return bits.status();
  auto scan = ScanNot(c, *bits);
  if (scan.ok()) scan = ScanAnd(c, *scan, *hits);
  if (scan.ok()) scan = ScanOr(c, *scan, *bits);
  if (!scan.ok()) return scan.status();
  return Compress(c, data, *scan);
}

const Registration kScans({"Scans", DrawAndCheck<ScansCase>, CallScans});

}  // namespace
}  // namespace pluck::testing
