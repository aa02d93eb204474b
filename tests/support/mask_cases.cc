#include "pluck/tests/support/mask_cases.h"

#include <algorithm>

#include "pluck/kernels/boolean_mask.h"
#include "pluck/kernels/compress.h"
#include "pluck/kernels/count_along.h"
#include "pluck/kernels/scans.h"
#include "pluck/tests/support/case_base.h"
#include "pluck/tests/support/reference.h"

namespace pluck::testing {
namespace {

class Case : public CaseBase {
 public:
  using CaseBase::CaseBase;

  void BooleanMask() {
    const MLDataType type = draw_.Type(true);
    Array data = draw_.Data(type, draw_.Shape(draw_.Below(5), Budget(type)));
    const int64_t rank =
        draw_.Between(0, static_cast<int64_t>(data.dims.size()));
    Array mask = draw_.Mask(draw_.Type(false),
                            Dims(data.dims.begin(), data.dims.begin() + rank));
    const Placed d = Place(data), m = Place(mask);
    const bool by_scan = draw_.OneIn(2);
    Check(
        reference::BooleanMask(data, mask),
        InferBooleanMaskShape(data.dims, mask.dims),
        [&](const Context& c) {
          return by_scan ? pluck::BooleanMask(c, d.view(),
                                              *ScanNonZero(c, m.view()))
                         : pluck::BooleanMask(c, d.view(), m.view());
        },
        [&](const Context& c, const auto& out) {
          return by_scan ? BooleanMaskInto(c, d.view(),
                                           *ScanNonZero(c, m.view()), out)
                         : BooleanMaskInto(c, d.view(), m.view(), out);
        });
  }

  // The caller's bits, combined with the scan of a tensor.
  void Scans() {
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
    Check(
        reference::NonZero(mask), InferNonZeroShape(mask.dims),
        [&](const Context& c) { return NonZero(c, mask.view()); },
        [&](const Context& c, const auto& out) {
          return scan(c).WriteTo(out);
        });
  }

  void CountAlong() {
    Array x = draw_.Mask(draw_.Type(false),
                         draw_.Shape(draw_.Below(6), draw_.Budget()));
    const Placed in = Place(x);
    const auto rank = static_cast<int64_t>(x.dims.size());
    std::vector<bool> summed(rank);
    Dims axes;
    for (int64_t axis = 0; axis < rank; ++axis) {
      summed[axis] = draw_.OneIn(2);
      if (summed[axis])
        axes.insert(draw_.OneIn(2) ? axes.begin() : axes.end(),
                    Spell(axis, rank));
    }
    const CountOptions options = {draw_.OneIn(2)};
    const bool by_scan = draw_.OneIn(2);
    Check(
        reference::CountAlong(x, summed, options.keep_dims),
        InferCountNonZeroAlongShape(x.dims, axes, options),
        [&](const Context& c) {
          return by_scan ? CountNonZeroAlong(c, *ScanNonZero(c, in.view()),
                                             axes, options)
                         : CountNonZeroAlong(c, in.view(), axes, options);
        },
        [&](const Context& c, const auto& out) {
          return by_scan
                     ? CountNonZeroAlongInto(c, *ScanNonZero(c, in.view()),
                                             axes, out, options)
                     : CountNonZeroAlongInto(c, in.view(), axes, out, options);
        });
  }
};

}  // namespace

std::string CheckMaskCase(Operator op, absl::Span<const uint8_t> bytes,
                          absl::Span<const Context> contexts) {
  Case one(bytes, contexts);
  if (op == Operator::kBooleanMask) one.BooleanMask();
  if (op == Operator::kScans) one.Scans();
  if (op == Operator::kCountAlong) one.CountAlong();
  return one.Outcome();
}

}  // namespace pluck::testing
